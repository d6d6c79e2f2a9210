"""The scorer and the loss of one phenomenon's graph."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch.nn.functional import cross_entropy, one_hot

from negation_parsing.annotation import Sentence
from negation_parsing.decoding.graph import NULL, GraphDecoder, Score, cue_rows
from negation_parsing.mappings import EVENT, ROOT, Graph
from negation_parsing.modules.arc_scorer import ArcScorer

_IGNORED = -100


def scored_cells(
    scorer: ArcScorer,
    words: torch.Tensor,
    lengths: Sequence[int],
    rows: list[list[int]],
    graphs: Sequence[dict[tuple[int, int], int]],
) -> tuple[torch.Tensor, torch.Tensor]:
    """The logits and gold label of each arc that a head in `rows` could have. Labels are ids."""
    gold = _cell_labels(words, lengths, rows, graphs)
    return scorer.cell_logits(words, lengths, rows).float(), gold[gold != _IGNORED]


def _cell_labels(
    words: torch.Tensor,
    lengths: Sequence[int],
    rows: list[list[int]],
    graphs: Sequence[dict[tuple[int, int], int]],
) -> torch.Tensor:
    gold = torch.full((len(rows), max(map(len, rows)), words.size(1)), _IGNORED)
    for labels, length, graph, heads in zip(gold, lengths, graphs, rows, strict=True):
        cells = labels.numpy()
        cells[: len(heads), :length] = NULL
        row_of = {head: row for row, head in enumerate(heads)}
        for (head, dependent), label in graph.items():
            cells[row_of[head], dependent - 1] = label
    return gold.to(words.device)


class GraphHead(torch.nn.Module):
    """With `all_rows` false, it trains only the rows that the mapping's decoding can reach."""

    def __init__(self, scorer: ArcScorer, decoder: GraphDecoder, all_rows: bool) -> None:
        super().__init__()
        self.scorer = scorer
        self._mapping = decoder.mapping
        self._label_ids = decoder.label_ids
        self._all_rows = all_rows

    def loss(self, words: torch.Tensor, sentences: Sequence[Sentence]) -> torch.Tensor:
        """Mean cross-entropy against each sentence's `negations`. The root's row always counts."""
        graphs = [self._mapping.encode(sentence) for sentence in sentences]
        lengths = [len(sentence.tokens) for sentence in sentences]
        rows = [[ROOT, *self._trained_rows(*pair)] for pair in zip(lengths, graphs, strict=True)]
        gold = [{arc: self._label_ids[label] for arc, label in graph.items()} for graph in graphs]
        logits, labels = scored_cells(self.scorer, words, lengths, rows, gold)
        if EVENT not in self._label_ids or not any(
            sentence.events_unknown for sentence in sentences
        ):
            return cross_entropy(logits, labels)
        # Where an unmarked event could be, the gold label and the event's count as one.
        events = list(map(self._possible_events, sentences, rows))
        cells = _cell_labels(words, lengths, rows, events)
        right = one_hot(labels, logits.size(1)).bool()
        right[cells[cells != _IGNORED] != NULL, self._label_ids[EVENT]] = True
        return -logits.log_softmax(1).masked_fill(~right, -torch.inf).logsumexp(1).mean()

    def _possible_events(self, sentence: Sentence, rows: list[int]) -> dict[tuple[int, int], int]:
        if not sentence.events_unknown:
            return {}
        everywhere = tuple(replace(gold, event=gold.scope) for gold in sentence.negations)
        graph = self._mapping.encode(sentence.with_negations(everywhere))
        heads = set(rows)
        arcs = (arc for arc, label in graph.items() if label == EVENT and arc[0] in heads)
        return dict.fromkeys(arcs, self._label_ids[EVENT])

    def scores(self, words: torch.Tensor) -> Score:
        """What the decoder asks for the logits of these words."""

        def score(indices: list[int], heads: np.ndarray) -> np.ndarray:
            logits = self.scorer(words[indices], torch.from_numpy(heads).to(words.device))
            return logits.detach().float().cpu().numpy()

        return score

    def _trained_rows(self, length: int, graph: Graph) -> Sequence[int]:
        if not self._all_rows and self._mapping.only_cues_are_heads:
            return cue_rows(graph)
        if not self._all_rows and self._mapping.arcs_hang_from_cues:
            return sorted({token for arc in graph for token in arc} - {ROOT})
        return range(1, length + 1)
