"""The loss and the decoding of one phenomenon's graph."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch.nn.utils.rnn import pad_sequence

from negation_parsing.annotation import Negation, Sentence
from negation_parsing.mappings import CUE, ROOT, Graph, Mapping
from negation_parsing.modules.arc_scorer import ArcScorer

_NULL = 0
_IGNORED = -100
# Bounds the memory of decoding, which would otherwise grow with the square of the length.
_CELLS_PER_STEP = 1 << 20


class GraphHead(torch.nn.Module):
    """With `all_rows` false, and a mapping that allows it, only the root and cues are heads."""

    def __init__(self, scorer: ArcScorer, mapping: Mapping, all_rows: bool) -> None:
        super().__init__()
        self.scorer = scorer
        self._mapping = mapping
        self._all_rows = all_rows
        self._label_ids = {label: index for index, label in enumerate(mapping.labels, _NULL + 1)}

    def loss(self, words: torch.Tensor, sentences: Sequence[Sentence]) -> torch.Tensor:
        """Mean cross-entropy against each sentence's `negations`. The root's row always counts."""
        graphs = [self._mapping.encode(sentence) for sentence in sentences]
        rows = [
            [ROOT, *self._heads(len(sentence.tokens), graph, self._all_rows)]
            for sentence, graph in zip(sentences, graphs, strict=True)
        ]
        gold = torch.full((len(rows), max(map(len, rows)), words.size(1)), _IGNORED)
        for labels, sentence, graph, heads in zip(gold, sentences, graphs, rows, strict=True):
            cells = labels.numpy()
            cells[: len(heads), : len(sentence.tokens)] = _NULL
            row_of = {head: row for row, head in enumerate(heads)}
            for (head, dependent), label in graph.items():
                cells[row_of[head], dependent - 1] = self._label_ids[label]
        logits = self._score(words, rows)
        return torch.nn.functional.cross_entropy(
            logits.flatten(0, 2).float(), gold.flatten().to(words.device), ignore_index=_IGNORED
        )

    def predict(
        self, words: torch.Tensor, sentences: Sequence[Sentence]
    ) -> list[tuple[Negation, ...]]:
        """Each sentence's instances. A confidence is the probability of the root's arc to a cue."""
        lengths = [len(sentence.tokens) for sentence in sentences]
        from_root = self._score(words, [[ROOT]] * len(sentences))[:, 0]
        cue_chances = (
            (from_root[..., self._label_ids[CUE]] - from_root[..., _NULL]).sigmoid().tolist()
        )
        graphs: list[Graph] = [
            {(ROOT, token + 1): CUE for token in range(length) if chances[token] > 0.5}
            for chances, length in zip(cue_chances, lengths, strict=True)
        ]
        rows = [self._heads(*pair, all_rows=False) for pair in zip(lengths, graphs, strict=True)]
        step = max(_CELLS_PER_STEP // (words.size(0) * words.size(1)), 1)
        for start in range(0, max(map(len, rows)), step):
            self._add_arcs(words, [heads[start : start + step] for heads in rows], lengths, graphs)
        return [
            tuple(
                replace(one, confidence=round(max(chances[piece.token] for piece in one.cue), 4))
                for one in self._mapping.decode(sentence.tokens, graph)
            )
            for sentence, graph, chances in zip(sentences, graphs, cue_chances, strict=True)
        ]

    def _heads(self, length: int, graph: Graph, all_rows: bool) -> list[int]:
        if all_rows or not self._mapping.only_cues_are_heads:
            return list(range(1, length + 1))
        return sorted(dependent for head, dependent in graph if head == ROOT)

    def _score(self, words: torch.Tensor, rows: list[list[int]]) -> torch.Tensor:
        heads = pad_sequence(
            [torch.tensor(one, dtype=torch.long) for one in rows], batch_first=True
        )
        return self.scorer(words, heads.to(words.device))

    def _add_arcs(
        self, words: torch.Tensor, rows: list[list[int]], lengths: list[int], graphs: list[Graph]
    ) -> None:
        logits = self._score(words, rows)
        logits[..., self._label_ids[CUE]] = -torch.inf
        # A word that is torn between scope and event is surely in the scope: all labels
        # together must outweigh the null label, not the best one alone.
        present = logits.softmax(3)[..., _NULL] < 0.5
        labels = logits[present][:, _NULL + 1 :].argmax(1).tolist()
        for (index, row, token), label in zip(present.nonzero().tolist(), labels, strict=True):
            if row < len(rows[index]) and token < lengths[index]:
                graphs[index][rows[index][row], token + 1] = self._mapping.labels[label]
