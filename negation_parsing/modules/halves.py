"""A transformer in two halves, so that a cue can be marked between them."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from torch.nn.utils.rnn import pad_sequence

from negation_parsing.hybrid.stretches import Stretch
from negation_parsing.modules.word_encoder import TransformerWordEncoder, WordEncoder

# Bounds the memory of attention on a very long sentence.
_CELLS_PER_PASS = 1 << 21
_MODEL_TYPES = ("bert", "roberta", "xlm-roberta", "camembert")


class Halves:
    """Runs `encoder`'s lower `lower_layers` layers, or the rest. It holds no weights of its own."""

    def __init__(self, encoder: WordEncoder, lower_layers: int | None) -> None:
        if (
            not isinstance(encoder, TransformerWordEncoder)
            or encoder.transformer.config.model_type not in _MODEL_TYPES
        ):
            raise ConfigurationError(f"the hybrid's encoder must be {' or '.join(_MODEL_TYPES)}")
        if encoder.transformer.config.position_embedding_type != "absolute":
            raise ConfigurationError("the hybrid's encoder must have absolute positions")
        if encoder.mix or encoder.pooling != "mean":
            raise ConfigurationError("the hybrid needs layer_attention: false and pooling: mean")
        layers = list(encoder.transformer.encoder.layer)
        split = len(layers) // 2 if lower_layers is None else lower_layers
        if not 0 < split < len(layers):
            raise ConfigurationError(f"lower_layers must be from 1 to {len(layers) - 1}")
        self.encoder = encoder
        self.lower_layers, self.upper_layers = layers[:split], layers[split:]

    def lower(self, stretches: Sequence[Stretch]) -> list[torch.Tensor]:
        """Each stretch's (pieces, dimension) vectors."""
        transformer = self.encoder.transformer
        ids = pad_sequence(
            [torch.tensor(one.pieces) for one in stretches],
            batch_first=True,
            padding_value=self.encoder.framing.padding,
        )
        embedded = transformer.embeddings(input_ids=ids.to(transformer.device))
        rows = [row[: len(one.pieces)] for row, one in zip(embedded, stretches, strict=True)]
        return _through(self.lower_layers, rows)

    def upper(self, vectors: Sequence[torch.Tensor]) -> list[torch.Tensor]:
        return _through(self.upper_layers, vectors)

    def words(self, vectors: Sequence[torch.Tensor], stretches: Sequence[Stretch]) -> torch.Tensor:
        """(stretches, words, dimension): the mean of each word's pieces."""
        means = []
        for own, stretch in zip(vectors, stretches, strict=True):
            places = torch.as_tensor(stretch.owners + 1, device=own.device)
            sums = own.new_zeros(len(stretch.words) + 1, own.size(1)).index_add(0, places, own)
            means.append((sums / torch.bincount(places).unsqueeze(1))[1:])
        return self.encoder.dropout(pad_sequence(means, batch_first=True))


def _through(layers: Sequence[Any], vectors: Sequence[torch.Tensor]) -> list[torch.Tensor]:
    step = max(_CELLS_PER_PASS // max(map(len, vectors)) ** 2, 1)
    passes = (vectors[first : first + step] for first in range(0, len(vectors), step))
    return [one for some in passes for one in _pass(layers, some)]


def _pass(layers: Sequence[Any], vectors: Sequence[torch.Tensor]) -> list[torch.Tensor]:
    """What the layers compute, but with padding in attention alone, where little time goes."""
    sizes = [len(one) for one in vectors]
    hidden = torch.cat(list(vectors))
    real = (torch.arange(max(sizes)) < torch.tensor(sizes).unsqueeze(1)).to(hidden.device)
    places = real.flatten().nonzero().flatten()
    for layer in layers:
        context = _attend(layer.attention.self, hidden, real, places)
        hidden = layer.feed_forward_chunk(layer.attention.output(context, hidden))
    return list(hidden.float().split(sizes))


def _attend(
    attention: Any, hidden: torch.Tensor, real: torch.Tensor, places: torch.Tensor
) -> torch.Tensor:
    def by_head(packed: torch.Tensor) -> torch.Tensor:
        padded = packed.new_zeros(real.numel(), packed.size(1)).index_copy(0, places, packed)
        return padded.view(*real.shape, attention.num_attention_heads, -1).transpose(1, 2).float()

    query, key, value = (
        by_head(part(hidden)) for part in (attention.query, attention.key, attention.value)
    )
    # On a CPU, products this small are slower in bfloat16.
    with torch.autocast(hidden.device.type, enabled=False):
        scores = query @ key.transpose(2, 3) * attention.attention_head_size**-0.5
        weights = scores.masked_fill(~real[:, None, None], -torch.inf).softmax(3)
        context = attention.dropout(weights) @ value
    return context.transpose(1, 2).reshape(real.numel(), -1).index_select(0, places)
