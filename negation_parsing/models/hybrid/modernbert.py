"""The halves of ModernBERT (Warner et al., "Smarter, Better, Faster, Longer").

Its layers are run from their parts, so nothing is imported that an older transformers lacks.
"""

from collections.abc import Sequence
from typing import Any

import torch

from negation_parsing.models.hybrid.halves import Halves, Padding, attend, passes
from negation_parsing.modules.word_encoder import TransformerWordEncoder

# ModernBERT does not normalise between layers, and halfway up the base model a word's vector has
# a deviation of about this. The hybrid's marks and cue tagger expect 1, as in BERT.
_DEVIATION_HALFWAY = 4.0


@Halves.register("modernbert")
class ModernBertHalves(Halves):
    def __init__(self, encoder: TransformerWordEncoder, lower_layers: int | None) -> None:
        super().__init__(encoder, lower_layers)
        self._transformer = encoder.transformer
        layers = list(encoder.transformer.layers)
        self._lower_layers, self._upper_layers = layers[: self.split], layers[self.split :]

    def lower(self, ids: torch.Tensor, sizes: Sequence[int]) -> torch.Tensor:
        embedded = self._transformer.embeddings(input_ids=ids)
        return _run_packed(self._lower_layers, embedded, sizes) / _DEVIATION_HALFWAY

    def upper(self, vectors: torch.Tensor, sizes: Sequence[int]) -> torch.Tensor:
        hidden = _run_packed(self._upper_layers, vectors * _DEVIATION_HALFWAY, sizes)
        return self._transformer.final_norm(hidden)

    def padded_halves(self) -> tuple[torch.nn.Module, torch.nn.Module]:
        embeddings, final_norm = self._transformer.embeddings, self._transformer.final_norm
        return (
            _PaddedLayers(embeddings, self._lower_layers, _Scale(1 / _DEVIATION_HALFWAY)),
            _PaddedLayers(_Scale(_DEVIATION_HALFWAY), self._upper_layers, final_norm),
        )


class _Scale(torch.nn.Module):
    def __init__(self, factor: float) -> None:
        super().__init__()
        self._factor = factor

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        return vectors * self._factor


class _PaddedLayers(torch.nn.Module):
    """Some of the layers, between `before` and `after`."""

    def __init__(self, before: torch.nn.Module, layers: list[Any], after: torch.nn.Module) -> None:
        super().__init__()
        self.before, self.layers, self.after = before, torch.nn.ModuleList(layers), after

    def forward(self, given: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.after(_run(list(self.layers), self.before(given), mask > 0, None))


def _run_packed(layers: list[Any], packed: torch.Tensor, sizes: Sequence[int]) -> torch.Tensor:
    outputs = [_run(layers, part, padding.real, padding) for part, padding in passes(packed, sizes)]
    return torch.cat(outputs).float()


def _run(
    layers: list[Any], hidden: torch.Tensor, real: torch.Tensor, padding: Padding | None
) -> torch.Tensor:
    """`hidden` is packed if it has a `padding`, and padded if not."""
    positions = torch.arange(real.size(1), device=real.device)
    # Global layers are all alike in what they see and how they rotate, and so are local ones.
    views: dict[tuple[int, int], tuple[torch.Tensor, torch.Tensor, torch.Tensor]] = {}
    for layer in layers:
        attention = layer.attn
        if attention.local_attention not in views:
            views[attention.local_attention] = _view(attention, positions, real)
        projected = attention.Wqkv(layer.attn_norm(hidden))
        padded = padding.pad(projected) if padding else projected
        context = _attend(attention, padded.float(), *views[attention.local_attention])
        context = padding.pack(context) if padding else context
        hidden = hidden + attention.out_drop(attention.Wo(context))
        hidden = hidden + layer.mlp(layer.mlp_norm(hidden))
    return hidden


def _view(
    attention: Any, positions: torch.Tensor, real: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The pieces that each piece can see, and the cosines and sines that rotate each position."""
    visible = real[:, None, None, :]
    reach, _ = attention.local_attention
    if reach >= 0:
        visible = visible & ((positions[:, None] - positions).abs() <= reach)
    angles = positions[:, None] * attention.rotary_emb.inv_freq
    angles = torch.cat([angles, angles], 1)
    return visible, angles.cos(), angles.sin()


def _attend(
    attention: Any,
    projected: torch.Tensor,
    visible: torch.Tensor,
    cosines: torch.Tensor,
    sines: torch.Tensor,
) -> torch.Tensor:
    def rotated(vectors: torch.Tensor) -> torch.Tensor:
        half = attention.head_dim // 2
        turned = torch.cat([-vectors[..., half:], vectors[..., :half]], 3)
        return vectors * cosines + turned * sines

    rows, width, _ = projected.shape
    # Shape: (3, rows, heads, width, head size)
    by_head = projected.view(rows, width, 3, attention.num_heads, -1).permute(2, 0, 3, 1, 4)
    query, key, value = by_head.unbind(0)
    dropout = attention.attention_dropout if attention.training else 0.0
    return attend(rotated(query), rotated(key), value, visible, attention.head_dim, dropout)
