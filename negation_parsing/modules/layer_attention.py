"""A learned mix of an encoder's layers."""

from collections.abc import Sequence

import torch


class LayerAttention(torch.nn.Module):
    """A scalar mix with layer dropout, after Kondratyuk and Straka, "75 Languages, 1 Model"."""

    def __init__(self, layers: int, dropout: float) -> None:
        super().__init__()
        self.weights = torch.nn.Parameter(torch.zeros(layers))
        self.scale = torch.nn.Parameter(torch.ones(()))
        self.dropout = dropout

    def forward(self, layers: Sequence[torch.Tensor]) -> torch.Tensor:
        weights: torch.Tensor = self.weights
        if self.training and self.dropout:
            dropped = torch.rand_like(weights) < self.dropout
            if not dropped.all():
                weights = weights.masked_fill(dropped, -torch.inf)
        shares = self.scale * weights.softmax(0)
        mixed = shares[0] * layers[0]
        for share, layer in zip(shares[1:], layers[1:], strict=True):
            mixed = mixed + share * layer
        return mixed
