"""Scores for each label of each arc."""

from collections.abc import Sequence
from math import log2

import torch
from allennlp.common import Registrable

from negation_parsing.decoding.graph import padded_heads

_EXACT_DISTANCES = 8
_DISTANCE_BUCKETS = 16
_FARTHEST = 128
# Near distances have a bucket each, and far ones two for every doubling.
_BUCKET_OF_SIZE = torch.tensor(
    [
        size
        if size < _EXACT_DISTANCES
        else _EXACT_DISTANCES + int(2 * log2(size / _EXACT_DISTANCES))
        for size in range(_FARTHEST + 1)
    ]
)


class ArcScorer(torch.nn.Module, Registrable):
    """Built with `input_dim` and `num_labels`. Label 0 is the null label: no arc.

    It maps `words` (sentences, words, input_dim) and `heads` (sentences, rows) to logits
    (sentences, rows, words, num_labels). A head of 0 is the root, and words count from 1.
    Scoring only the rows asked for is what keeps a long sentence cheap.
    """

    default_implementation = "biaffine"

    def cell_logits(
        self, words: torch.Tensor, lengths: Sequence[int], rows: list[list[int]]
    ) -> torch.Tensor:
        """The logits (cells, num_labels) of all but padding, by sentence, then head, then word."""
        logits = self(words, torch.from_numpy(padded_heads(rows)).to(words.device))
        is_head = _is_filled([len(heads) for heads in rows], logits.size(1), words.device)
        is_word = _is_filled(lengths, logits.size(2), words.device)
        return logits[is_head.unsqueeze(2) & is_word.unsqueeze(1)]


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
        count, rows, labels = words.size(0), heads.size(1), self.weight.size(0)
        # Plain products, since ONNX Runtime is slow at einsum.
        projected = _with_bias(head) @ self.weight.transpose(0, 1).flatten(1)
        projected = projected.reshape(count, rows * labels, -1).transpose(1, 2)
        logits = (
            (_with_bias(dependent) @ projected).reshape(count, -1, rows, labels).transpose(1, 2)
        )
        if self.by_distance is None:
            return logits
        table = self.by_distance(head).reshape(count, rows, -1, labels)
        positions = torch.arange(1, words.size(1) + 1, device=words.device)
        buckets = _bucket(positions - heads.unsqueeze(2)).unsqueeze(3).expand_as(logits)
        return logits + table.gather(2, buckets) * ~is_root.unsqueeze(3)

    def cell_logits(
        self, words: torch.Tensor, lengths: Sequence[int], rows: list[list[int]]
    ) -> torch.Tensor:
        """As in the base class, but on a CPU skip the padding when every word is a head."""
        all_rows = all(
            heads == list(range(length + 1)) for heads, length in zip(rows, lengths, strict=True)
        )
        # A subclass's `forward` may score in another way.
        is_plain = type(self) is BiaffineArcScorer and self.by_distance is None
        if not (all_rows and is_plain and words.device.type == "cpu"):
            return super().cell_logits(words, lengths, rows)
        roots = self.root.expand(len(rows), 1, -1)
        rooted = torch.cat([roots, words.float()], dim=1)
        row_counts = [length + 1 for length in lengths]
        heads = self.as_head(rooted[_is_filled(row_counts, rooted.size(1), words.device)])
        dependents = self.as_dependent(words[_is_filled(lengths, words.size(1), words.device)])
        labels, size, _ = self.weight.shape
        # Shape: (all words, labels * size)
        projected = _with_bias(dependents) @ self.weight.flatten(0, 1).T
        by_sentence = zip(
            _with_bias(heads).split(row_counts), projected.split(list(lengths)), strict=True
        )
        products = [left @ right.reshape(-1, size).T for left, right in by_sentence]
        return torch.cat([product.reshape(-1, labels) for product in products])


def _is_filled(counts: Sequence[int], width: int, device: torch.device) -> torch.Tensor:
    return torch.arange(width, device=device) < torch.tensor(counts, device=device).unsqueeze(1)


def _with_bias(vectors: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.pad(vectors, (0, 1), value=1.0)


def _bucket(distances: torch.Tensor) -> torch.Tensor:
    buckets = _BUCKET_OF_SIZE.to(distances.device)[distances.abs().clamp(max=_FARTHEST)]
    return _DISTANCE_BUCKETS + distances.sign() * buckets
