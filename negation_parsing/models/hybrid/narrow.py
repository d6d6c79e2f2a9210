"""An upper half of new, narrow layers. It runs once for each cue, so its cost counts the most."""

from collections.abc import Sequence

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from transformers.models.bert.modeling_bert import BertConfig, BertLayer

from negation_parsing.models.hybrid.bert import BertHalves, PaddedLayers, through
from negation_parsing.models.hybrid.halves import Halves


class NarrowUpper(torch.nn.Module, FromParams):
    """Transformer layers that start from random weights, and so need much training data.

    # Parameters

    size : of a piece's vector in these layers.
    layers, heads, feed_forward : how many layers, attention heads and feed-forward units.
    """

    def __init__(
        self, input_dim: int, size: int, layers: int, heads: int, feed_forward: int
    ) -> None:
        super().__init__()
        if min(size, layers, heads, feed_forward) < 1 or size % heads:
            raise ConfigurationError(
                "narrow_upper needs positive sizes, and heads that divide size"
            )
        self.size = size
        self.narrowing = torch.nn.Sequential(
            torch.nn.Linear(input_dim, size), torch.nn.LayerNorm(size)
        )
        config = BertConfig(
            hidden_size=size,
            num_attention_heads=heads,
            intermediate_size=feed_forward,
            hidden_act="relu",
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        self.layers = torch.nn.ModuleList(BertLayer(config) for _ in range(layers))


class NarrowHalves(Halves):
    """The lower half of `wide`, narrowed at its end, and `narrow` in place of its upper half."""

    def __init__(self, wide: Halves, narrow: NarrowUpper) -> None:
        if not isinstance(wide, BertHalves):
            raise ConfigurationError("narrow_upper needs an encoder of BERT's kind")
        self.encoder, self._wide, self._narrow = wide.encoder, wide, narrow

    def lower(self, ids: torch.Tensor, sizes: Sequence[int]) -> torch.Tensor:
        return self._narrow.narrowing(self._wide.lower(ids, sizes)).float()

    def upper(self, vectors: torch.Tensor, sizes: Sequence[int]) -> torch.Tensor:
        return through(list(self._narrow.layers), vectors, sizes)

    def padded_halves(self) -> tuple[torch.nn.Module, torch.nn.Module]:
        lower, _ = self._wide.padded_halves()
        upper = PaddedLayers(torch.nn.Identity(), list(self._narrow.layers))
        return _Narrowed(lower, self._narrow.narrowing), upper


class _Narrowed(torch.nn.Module):
    def __init__(self, lower: torch.nn.Module, narrowing: torch.nn.Module) -> None:
        super().__init__()
        self.lower, self.narrowing = lower, narrowing

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.narrowing(self.lower(ids, mask))
