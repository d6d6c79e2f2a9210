"""The BiLSTM's layers. A word's vector does not depend on its context, so an export caches it."""

from collections.abc import Sequence
from itertools import accumulate, chain

import torch
from torch.nn import LSTM, Embedding, EmbeddingBag, LayerNorm, Linear, Module, ReLU, Sequential
from torch.nn.functional import embedding_bag

from negation_parsing.decoding import crf, cue_tags
from negation_parsing.decoding.bilstm.scopes import MARKS, PADDING
from negation_parsing.decoding.bilstm.words import GAPS, HASHED_ROWS, Features

# For each phenomenon, a word has these three logits, and then one for each cue tag.
FLAGGED, EVIDENCE_FOLLOWS, HEADING, FIRST_TAG = range(4)
_LOGITS = FIRST_TAG + len(cue_tags.TAGS)


class WordVectors(Module):
    """Frozen piece embeddings, projected and corrected, plus hashed prefixes, suffixes and shape.

    The pieces of a word are summed, and divided by the root of their number.
    """

    def __init__(self, pretrained: torch.Tensor, size: int) -> None:
        super().__init__()
        self.pretrained: torch.Tensor
        self.register_buffer("pretrained", pretrained)
        self.projection = Linear(pretrained.size(1), size, bias=False)
        self.corrections = EmbeddingBag(len(pretrained), size, mode="sum")
        self.hashed = EmbeddingBag(HASHED_ROWS, size, mode="sum")
        torch.nn.init.zeros_(self.corrections.weight)
        torch.nn.init.zeros_(self.hashed.weight)

    def forward(self, features: Sequence[Features]) -> torch.Tensor:
        pieces, hashed = zip(*features, strict=True)
        as_ids = self.hashed.weight.new_zeros((), dtype=torch.long).new_tensor
        ids = as_ids(list(chain.from_iterable(pieces)))
        offsets = as_ids(list(accumulate(map(len, pieces[:-1]), initial=0)))
        summed = self.projection(embedding_bag(ids, self.pretrained, offsets, mode="sum"))
        summed = summed + self.corrections(ids, offsets)
        roots = as_ids(list(map(len, pieces))).clamp(min=1).sqrt().unsqueeze(1)
        return summed / roots + self.hashed(as_ids(hashed))

    def table(self) -> torch.Tensor:
        """A row for each piece, and then the hashed rows."""
        pieces = self.projection(self.pretrained) + self.corrections.weight
        return torch.cat([pieces, self.hashed.weight])


def _bilstm(size: int, hidden: int) -> LSTM:
    """With no backward bias, a state stays zero across zeros, so padding changes nothing.

    Otherwise, the padding in training would tell a short text from a long one.
    """
    lstm = LSTM(size, hidden, bidirectional=True)
    for name in "bias_ih_l0_reverse", "bias_hh_l0_reverse":
        torch.nn.init.zeros_(lstm.get_parameter(name)).requires_grad_(False)
    return lstm


def _head(size: int, hidden: int, outputs: int) -> Module:
    return Sequential(Linear(size, hidden), ReLU(), Linear(hidden, outputs))


class LowerHalf(Module):
    """Reads the whole document, and scores each word's flags and cue tags."""

    def __init__(self, size: int, layers: int, phenomena: int, dropout: float) -> None:
        super().__init__()
        self.gaps = Embedding(len(GAPS), size)
        torch.nn.init.normal_(self.gaps.weight, std=0.3)
        self.input_norm = LayerNorm(size)
        self.lstms = torch.nn.ModuleList(_bilstm(size, size // 2) for _ in range(layers))
        self.norms = torch.nn.ModuleList(LayerNorm(size) for _ in range(layers))
        self.dropout = torch.nn.Dropout(dropout)
        self.head = _head(size, size, phenomena * _LOGITS)
        self._phenomena = phenomena

    def forward(
        self, vectors: torch.Tensor, gaps: torch.Tensor, is_word: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """From (words, documents, size): the states, and (words, documents, phenomena, logits)."""
        states = self.dropout(self.input_norm(vectors + self.gaps(gaps)))
        for lstm, norm in zip(self.lstms, self.norms, strict=True):
            if is_word is not None:
                states = states * is_word.unsqueeze(2)
            states = norm(states + lstm(states)[0])
        logits = self.head(states).float()
        return states, logits.view(-1, vectors.size(1), self._phenomena, _LOGITS)


class Reader(Module):
    """The lower half on one document, with its logits as the arrays of `Readings`."""

    def __init__(self, lower: LowerHalf, temperature: float) -> None:
        super().__init__()
        self.lower, self._temperature = lower, temperature

    def forward(self, vectors: torch.Tensor, gaps: torch.Tensor) -> tuple[torch.Tensor, ...]:
        states, logits = self.lower(vectors.unsqueeze(1), gaps.unsqueeze(1))
        logits = logits.flatten(0, 1)
        # Shape: (logits, words, phenomena), so that each kind of logit lies in one block.
        logits = logits.permute(2, 0, 1)
        chances = (logits[:FIRST_TAG] / self._temperature).sigmoid()
        tag_logits = logits[FIRST_TAG:]
        cue_odds = (tag_logits[: cue_tags.NO_CUE] - tag_logits[cue_tags.NO_CUE]).exp().sum(0)
        return (
            states.flatten(0, 1),
            chances[FLAGGED],
            1 - 1 / (1 + cue_odds),
            chances[EVIDENCE_FOLLOWS],
            chances[HEADING],
            tag_logits[: cue_tags.NO_CUE].argmax(0).to(torch.uint8),
        )


class UpperHalf(Module):
    """Reads a cue's sentence again, with the cue marked, and gives the CRF's scores."""

    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.marks = Embedding(len(MARKS), size)
        self.cue = Linear(size, size)
        self.lstm = _bilstm(size, hidden)
        self.head = _head(2 * hidden + size, 64, crf.ALL_SCORES)

    def forward(
        self, states: torch.Tensor, rows: torch.Tensor, marks: torch.Tensor, heads: torch.Tensor
    ) -> torch.Tensor:
        """The last three arguments are a `ScopeInput`. The result is (cues, words, scores)."""
        rows, marks = rows.t(), marks.t()
        # Shape: (words, cues, size)
        marked = torch.embedding(states, rows) + self.marks(marks) + self.cue(states[heads])
        marked = marked * (marks != PADDING).unsqueeze(2)
        both = torch.cat([self.lstm(marked)[0], marked], 2)
        return self.head(both).float().transpose(0, 1)
