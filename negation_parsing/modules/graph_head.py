"""The loss and the decoding of one phenomenon's graph."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from allennlp.common.checks import ConfigurationError
from torch.nn.functional import cross_entropy, one_hot
from torch.nn.utils.rnn import pad_sequence

from negation_parsing.annotation import Negation, Sentence
from negation_parsing.cues import around_cue
from negation_parsing.mappings import CUE, EVENT, MULTIWORD, ROOT, Graph, Mapping
from negation_parsing.modules.arc_scorer import ArcScorer

_NULL = 0
_IGNORED = -100
# Bounds the memory of decoding, which would otherwise grow with the square of the length.
_CELLS_PER_STEP = 1 << 20


def scored_cells(
    scorer: ArcScorer,
    words: torch.Tensor,
    lengths: Sequence[int],
    rows: list[list[int]],
    graphs: Sequence[dict[tuple[int, int], int]],
) -> tuple[torch.Tensor, torch.Tensor]:
    """The logits and gold label of each arc that a head in `rows` could have. Labels are ids."""
    gold = _cell_labels(words, lengths, rows, graphs)
    logits = _score(scorer, words, rows)
    return logits[gold != _IGNORED].float(), gold[gold != _IGNORED]


def _cell_labels(
    words: torch.Tensor,
    lengths: Sequence[int],
    rows: list[list[int]],
    graphs: Sequence[dict[tuple[int, int], int]],
) -> torch.Tensor:
    gold = torch.full((len(rows), max(map(len, rows)), words.size(1)), _IGNORED)
    for labels, length, graph, heads in zip(gold, lengths, graphs, rows, strict=True):
        cells = labels.numpy()
        cells[: len(heads), :length] = _NULL
        row_of = {head: row for row, head in enumerate(heads)}
        for (head, dependent), label in graph.items():
            cells[row_of[head], dependent - 1] = label
    return gold.to(words.device)


def _score(scorer: ArcScorer, words: torch.Tensor, rows: list[list[int]]) -> torch.Tensor:
    heads = pad_sequence([torch.tensor(one, dtype=torch.long) for one in rows], batch_first=True)
    return scorer(words, heads.to(words.device))


class GraphHead(torch.nn.Module):
    """With `all_rows` false, it trains only the rows that the mapping's decoding can reach."""

    def __init__(
        self, scorer: ArcScorer, mapping: Mapping, all_rows: bool, attach_orphans: bool = False
    ) -> None:
        super().__init__()
        if attach_orphans and not all_rows:
            raise ConfigurationError(
                "attach_orphans needs a model trained with all_rows, since it reads the arcs of "
                "words that no cue reaches"
            )
        self.scorer = scorer
        self._mapping = mapping
        self._all_rows = all_rows
        self._attach_orphans = attach_orphans
        self._label_ids = {label: index for index, label in enumerate(mapping.labels, _NULL + 1)}

    def loss(self, words: torch.Tensor, sentences: Sequence[Sentence]) -> torch.Tensor:
        """Mean cross-entropy against each sentence's `negations`. The root's row always counts."""
        graphs = [self._mapping.encode(sentence) for sentence in sentences]
        lengths = [len(sentence.tokens) for sentence in sentences]
        rows = [[ROOT, *self._trained_rows(*pair)] for pair in zip(lengths, graphs, strict=True)]
        gold = [{arc: self._label_ids[label] for arc, label in one.items()} for one in graphs]
        logits, labels = scored_cells(self.scorer, words, lengths, rows, gold)
        if EVENT not in self._label_ids or not any(one.events_unknown for one in sentences):
            return cross_entropy(logits, labels)
        # Where an unmarked event could be, the gold label and the event's count as one.
        events = list(map(self._possible_events, sentences, rows))
        cells = _cell_labels(words, lengths, rows, events)
        right = one_hot(labels, logits.size(1)).bool()
        right[cells[cells != _IGNORED] != _NULL, self._label_ids[EVENT]] = True
        return -logits.log_softmax(1).masked_fill(~right, -torch.inf).logsumexp(1).mean()

    def _possible_events(self, sentence: Sentence, rows: list[int]) -> dict[tuple[int, int], int]:
        if not sentence.events_unknown:
            return {}
        everywhere = tuple(replace(one, event=one.scope) for one in sentence.negations)
        graph = self._mapping.encode(replace(sentence, negations=everywhere))
        heads = set(rows)
        arcs = (arc for arc, label in graph.items() if label == EVENT and arc[0] in heads)
        return dict.fromkeys(arcs, self._label_ids[EVENT])

    def predict(
        self, words: torch.Tensor, sentences: Sequence[Sentence]
    ) -> list[tuple[Negation, ...]]:
        """Each sentence's instances. A confidence is the probability of the root's arc to a cue."""
        from_root = _score(self.scorer, words, [[ROOT]] * len(sentences))[:, 0]
        cue_chances = (
            (from_root[..., self._label_ids[CUE]] - from_root[..., _NULL]).sigmoid().tolist()
        )
        graphs: list[Graph] = [
            {(ROOT, token + 1): CUE for token in range(len(one.tokens)) if chances[token] > 0.5}
            for chances, one in zip(cue_chances, sentences, strict=True)
        ]
        return [
            tuple(
                replace(one, confidence=round(max(chances[piece.token] for piece in one.cue), 4))
                for one in found
            )
            for found, chances in zip(
                self._decode(words, sentences, graphs, (CUE,)), cue_chances, strict=True
            )
        ]

    def resolve(self, words: torch.Tensor, sentences: Sequence[Sentence]) -> list[list[Negation]]:
        """For each cue of each sentence's `negations`, the scope and event that the model finds."""
        graphs: list[Graph] = [{} for _ in sentences]
        for sentence, graph in zip(sentences, graphs, strict=True):
            for one in sentence.negations:
                head, *others = sorted({piece.token + 1 for piece in one.cue})
                graph[ROOT, head] = CUE
                graph.update({(head, other): MULTIWORD for other in others})
        decoded = self._decode(words, sentences, graphs, (CUE, MULTIWORD))
        return [self._on_given_cues(*pair) for pair in zip(sentences, decoded, strict=True)]

    def _on_given_cues(self, sentence: Sentence, decoded: Sequence[Negation]) -> list[Negation]:
        by_head = {one.cue[0].token: one for one in decoded}
        resolved = []
        for given in sentence.negations:
            found = by_head.get(given.cue[0].token, Negation(()))
            scope, event = ([p.token for p in part] for part in (found.scope, found.event))
            resolved.append(
                around_cue(sentence.tokens, given.cue, scope, event, self._mapping.affixes)
            )
        return resolved

    def _trained_rows(self, length: int, graph: Graph) -> Sequence[int]:
        if not self._all_rows and self._mapping.only_cues_are_heads:
            return _cues(graph)
        if not self._all_rows and self._mapping.arcs_hang_from_cues:
            return sorted({token for arc in graph for token in arc} - {ROOT})
        return range(1, length + 1)

    def _decoded_rows(self, length: int, cues: Graph) -> list[int]:
        if self._mapping.only_cues_are_heads and not self._attach_orphans:
            return _cues(cues)
        if not cues and (self._mapping.only_cues_are_heads or self._mapping.arcs_hang_from_cues):
            return []
        return list(range(1, length + 1))

    def _decode(
        self,
        words: torch.Tensor,
        sentences: Sequence[Sentence],
        graphs: list[Graph],
        settled: Sequence[str],
    ) -> list[tuple[Negation, ...]]:
        """Completes `graphs`, which already hold all their arcs with the `settled` labels."""
        lengths = [len(sentence.tokens) for sentence in sentences]
        rows = [self._decoded_rows(*pair) for pair in zip(lengths, graphs, strict=True)]
        barred = [self._label_ids[label] for label in settled if label in self._label_ids]
        step = max(_CELLS_PER_STEP // (words.size(0) * words.size(1)), 1)
        for start in range(0, max(map(len, rows)), step):
            some = [heads[start : start + step] for heads in rows]
            logits = _score(self.scorer, words, some)
            logits[..., barred] = -torch.inf
            self._add_arcs(logits, some, lengths, graphs)
        if self._attach_orphans:
            graphs = list(map(self._mapping.attach_orphans, lengths, graphs))
        return list(map(self._mapping.decode, (one.tokens for one in sentences), graphs))

    def _add_arcs(
        self, logits: torch.Tensor, rows: list[list[int]], lengths: list[int], graphs: list[Graph]
    ) -> None:
        # A word that is torn between scope and event is surely in the scope: all labels
        # together must outweigh the null label, not the best one alone.
        present = logits.softmax(3)[..., _NULL] < 0.5
        labels = logits[present][:, _NULL + 1 :].argmax(1).tolist()
        for (index, row, token), label in zip(present.nonzero().tolist(), labels, strict=True):
            if row < len(rows[index]) and token < lengths[index]:
                graphs[index].setdefault((rows[index][row], token + 1), self._mapping.labels[label])


def _cues(graph: Graph) -> list[int]:
    return sorted(dependent for head, dependent in graph if head == ROOT)
