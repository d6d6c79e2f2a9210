"""Scores for each label of each arc."""

import torch
from allennlp.common import Registrable

_EXACT_DISTANCES = 8
_DISTANCE_BUCKETS = 16


class ArcScorer(torch.nn.Module, Registrable):
    """Built with `input_dim` and `num_labels`. Label 0 is the null label: no arc.

    It maps `words` (sentences, words, input_dim) and `heads` (sentences, rows) to logits
    (sentences, rows, words, num_labels). A head of 0 is the root, and words count from 1.
    Scoring only the rows asked for is what keeps a long sentence cheap.
    """

    default_implementation = "biaffine"


@ArcScorer.register("biaffine")
class BiaffineArcScorer(ArcScorer):
    """Dozat and Manning's unfactorized scorer ("Simpler but More Accurate Semantic Dependency
    Parsing"): one biaffine product decides both whether there is an arc and its label.

    # Parameters

    hidden_dim : the size of a word's head vector and of its dependent vector.
    dropout : dropout on those two.
    use_distance : let each head also score the signed distance to its dependent.
    """

    def __init__(
        self,
        input_dim: int,
        num_labels: int,
        hidden_dim: int = 256,
        dropout: float = 0.33,
        use_distance: bool = False,
    ) -> None:
        super().__init__()
        self.root = torch.nn.Parameter(torch.randn(input_dim))
        self.as_head, self.as_dependent = (
            torch.nn.Sequential(
                torch.nn.Linear(input_dim, hidden_dim), torch.nn.ReLU(), torch.nn.Dropout(dropout)
            )
            for _ in range(2)
        )
        self.weight = torch.nn.Parameter(torch.zeros(num_labels, hidden_dim + 1, hidden_dim + 1))
        self.by_distance = None
        if use_distance:
            self.by_distance = torch.nn.Linear(hidden_dim, (2 * _DISTANCE_BUCKETS + 1) * num_labels)
            torch.nn.init.zeros_(self.by_distance.weight)

    def forward(self, words: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        sentences = torch.arange(words.size(0), device=words.device).unsqueeze(1)
        is_root = (heads == 0).unsqueeze(2)
        head = self.as_head(torch.where(is_root, self.root, words[sentences, heads - 1].float()))
        dependent = self.as_dependent(words)
        # Shape: (sentences, rows, labels, hidden_dim + 1)
        projected = torch.einsum("bhi,lij->bhlj", _with_bias(head), self.weight)
        logits = torch.einsum("bhlj,bdj->bhdl", projected, _with_bias(dependent))
        if self.by_distance is None:
            return logits
        table = self.by_distance(head).unflatten(2, (-1, logits.size(3)))
        positions = torch.arange(1, words.size(1) + 1, device=words.device)
        buckets = _bucket(positions - heads.unsqueeze(2)).unsqueeze(3).expand_as(logits)
        return logits + table.gather(2, buckets) * ~is_root.unsqueeze(3)


def _with_bias(vectors: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.pad(vectors, (0, 1), value=1.0)


def _bucket(distances: torch.Tensor) -> torch.Tensor:
    """Near distances have a bucket each, and far ones two for every doubling."""
    size = distances.abs()
    far = _EXACT_DISTANCES + (2 * torch.log2(size.clamp(min=1) / _EXACT_DISTANCES)).long()
    buckets = torch.where(size < _EXACT_DISTANCES, size, far).clamp(max=_DISTANCE_BUCKETS)
    return _DISTANCE_BUCKETS + distances.sign() * buckets
