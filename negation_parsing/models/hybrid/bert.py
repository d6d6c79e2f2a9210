"""The halves of an encoder of BERT's kind, which run on unpadded pieces."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError

from negation_parsing.models.hybrid.halves import Halves, Padding, attend, is_piece, passes
from negation_parsing.modules.word_encoder import TransformerWordEncoder


@Halves.register("bert", "roberta", "xlm-roberta", "camembert")
class BertHalves(Halves):
    def __init__(self, encoder: TransformerWordEncoder, lower_layers: int | None) -> None:
        super().__init__(encoder, lower_layers)
        layers = list(encoder.transformer.encoder.layer)
        self._lower_layers, self._upper_layers = layers[: self.split], layers[self.split :]

    @classmethod
    def check_variant(cls, config: Any) -> None:
        if config.position_embedding_type != "absolute":
            raise ConfigurationError("the hybrid's encoder must have absolute positions")

    def lower(self, ids: torch.Tensor, sizes: Sequence[int]) -> torch.Tensor:
        real = is_piece(sizes, ids.device)
        padded = ids.new_full(real.shape, self.encoder.framing.padding).masked_scatter(real, ids)
        embedded = self.encoder.transformer.embeddings(input_ids=padded)[real]
        return through(self._lower_layers, embedded, sizes)

    def upper(self, vectors: torch.Tensor, sizes: Sequence[int]) -> torch.Tensor:
        return through(self._upper_layers, vectors, sizes)

    def padded_halves(self) -> tuple[torch.nn.Module, torch.nn.Module]:
        return (
            PaddedLayers(self.encoder.transformer.embeddings, self._lower_layers),
            PaddedLayers(torch.nn.Identity(), self._upper_layers),
        )


class PaddedLayers(torch.nn.Module):
    """Some of a transformer's layers, after `entry`."""

    def __init__(self, entry: torch.nn.Module, layers: list[torch.nn.Module]) -> None:
        super().__init__()
        self.entry, self.layers = entry, torch.nn.ModuleList(layers)

    def forward(self, given: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        hidden = self.entry(given)
        # ONNX Runtime fuses attention only if it finds the mask in this form.
        added = (1.0 - mask[:, None, None, :].to(hidden.dtype)) * -10000.0
        for layer in self.layers:
            hidden = layer(hidden, added)[0]
        return hidden


def through(layers: Sequence[Any], packed: torch.Tensor, sizes: Sequence[int]) -> torch.Tensor:
    return torch.cat([_pass(layers, *part) for part in passes(packed, sizes)])


def _pass(layers: Sequence[Any], hidden: torch.Tensor, padding: Padding) -> torch.Tensor:
    """Run the layers on unpadded pieces. Only attention needs a padded batch."""
    for layer in layers:
        context = _attend(layer.attention.self, hidden, padding)
        hidden = layer.feed_forward_chunk(layer.attention.output(context, hidden))
    return hidden.float()


def _attend(attention: Any, hidden: torch.Tensor, padding: Padding) -> torch.Tensor:
    def by_head(projection: torch.nn.Module) -> torch.Tensor:
        padded = padding.pad(projection(hidden))
        heads = padded.view(*padding.real.shape, attention.num_attention_heads, -1)
        return heads.transpose(1, 2).float()

    query, key, value = map(by_head, (attention.query, attention.key, attention.value))
    dropout = attention.dropout.p if attention.training else 0.0
    visible = padding.real[:, None, None]
    return padding.pack(attend(query, key, value, visible, attention.attention_head_size, dropout))
