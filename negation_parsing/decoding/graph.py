"""From arc scores to negations. It uses NumPy alone, so the parser and its export share it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from negation_parsing.annotation import NEGATION, Negation, Sentence
from negation_parsing.decoding.cues import around_cue
from negation_parsing.mappings import CUE, MULTIWORD, ROOT, Graph, Mapping

NULL = 0
# Bounds the memory of decoding, which would otherwise grow with the square of the length.
_CELLS_PER_STEP = 1 << 20

Score = Callable[[list[int], np.ndarray], np.ndarray]
"""For some of the sentences, by index, and their (sentences, rows) heads: the logits, of shape
(sentences, rows, words, labels)."""


def as_negation(sentence: Sentence, phenomenon: str) -> Sentence:
    """The sentence with that phenomenon's instances as its negations, which mappings work on."""
    if phenomenon != NEGATION:
        sentence = replace(sentence, events_unknown=False)
    return sentence.with_annotation({NEGATION: sentence.instances(phenomenon)})


def padded_heads(rows: Sequence[Sequence[int]]) -> np.ndarray:
    heads = np.full((len(rows), max(map(len, rows))), ROOT, np.int64)
    for padded, row in zip(heads, rows, strict=True):
        padded[: len(row)] = row
    return heads


def cue_rows(graph: Graph) -> list[int]:
    return sorted(dependent for head, dependent in graph if head == ROOT)


class GraphDecoder:
    """Asks for the root's row first, and then only for the rows that the mapping can reach."""

    def __init__(self, mapping: Mapping, attach_orphans: bool = False) -> None:
        self.mapping = mapping
        self.attach_orphans = attach_orphans
        self.label_ids = {label: index for index, label in enumerate(mapping.labels, NULL + 1)}

    def annotate(
        self, scores: dict[str, Score], sentences: Sequence[Sentence], gold_cues: bool
    ) -> list[Sentence]:
        """The sentences, labelled with each phenomenon of `scores`."""
        found = {
            name: self._resolve(score, [as_negation(sentence, name) for sentence in sentences])
            if gold_cues
            else self._predict(score, sentences)
            for name, score in scores.items()
        }
        return [
            sentence.with_annotation({name: found[name][index] for name in found})
            for index, sentence in enumerate(sentences)
        ]

    def _predict(self, score: Score, sentences: Sequence[Sentence]) -> list[list[Negation]]:
        """A confidence is the probability of the root's arc to a cue."""
        from_root = score(list(range(len(sentences))), padded_heads([[ROOT]] * len(sentences)))
        margins = from_root[:, 0, :, self.label_ids[CUE]] - from_root[:, 0, :, NULL]
        graphs: list[Graph] = [{} for _ in sentences]
        for index, token in np.argwhere(margins > 0).tolist():
            if token < len(sentences[index].tokens):
                graphs[index][ROOT, token + 1] = CUE
        decoded = self._decode(score, sentences, graphs, (CUE,))
        return [
            [_with_confidence(negation, of_words) for negation in negations]
            for negations, of_words in zip(decoded, margins, strict=True)
        ]

    def _resolve(self, score: Score, sentences: Sequence[Sentence]) -> list[list[Negation]]:
        """For each cue of each sentence's `negations`, the scope and event that the model finds."""
        graphs: list[Graph] = [{} for _ in sentences]
        for sentence, graph in zip(sentences, graphs, strict=True):
            for given in sentence.negations:
                head, *others = sorted({piece.token + 1 for piece in given.cue})
                graph[ROOT, head] = CUE
                graph.update({(head, other): MULTIWORD for other in others})
        decoded = self._decode(score, sentences, graphs, (CUE, MULTIWORD))
        return [self._on_given_cues(*pair) for pair in zip(sentences, decoded, strict=True)]

    def _on_given_cues(self, sentence: Sentence, decoded: Sequence[Negation]) -> list[Negation]:
        by_head = {found.cue[0].token: found for found in decoded}
        resolved = []
        for given in sentence.negations:
            found = by_head.get(given.cue[0].token, Negation(()))
            scope, event = ([piece.token for piece in part] for part in (found.scope, found.event))
            resolved.append(
                around_cue(sentence.tokens, given.cue, scope, event, self.mapping.affixes)
            )
        return resolved

    def _rows(self, length: int, cues: Graph) -> list[int]:
        if self.mapping.only_cues_are_heads and not self.attach_orphans:
            return cue_rows(cues)
        if not cues and (self.mapping.only_cues_are_heads or self.mapping.arcs_hang_from_cues):
            return []
        return list(range(1, length + 1))

    def _decode(
        self,
        score: Score,
        sentences: Sequence[Sentence],
        graphs: list[Graph],
        settled: Sequence[str],
    ) -> list[tuple[Negation, ...]]:
        """Completes `graphs`, which already hold all their arcs with the `settled` labels."""
        lengths = [len(sentence.tokens) for sentence in sentences]
        rows = [self._rows(*pair) for pair in zip(lengths, graphs, strict=True)]
        barred = [self.label_ids[label] for label in settled if label in self.label_ids]
        step = max(_CELLS_PER_STEP // (len(lengths) * max(lengths)), 1)
        for start in range(0, max(map(len, rows)), step):
            indices = [index for index, heads in enumerate(rows) if len(heads) > start]
            some = [rows[index][start : start + step] for index in indices]
            logits = score(indices, padded_heads(some))
            logits[..., barred] = -np.inf
            for place, row, token, label in _arcs(logits):
                if row < len(some[place]) and token < lengths[indices[place]]:
                    arc = some[place][row], token + 1
                    graphs[indices[place]].setdefault(arc, self.mapping.labels[label])
        if self.attach_orphans:
            graphs = list(map(self.mapping.attach_orphans, lengths, graphs))
        return list(map(self.mapping.decode, (sentence.tokens for sentence in sentences), graphs))


def _arcs(logits: np.ndarray) -> list[list[int]]:
    """The place in `logits` of each arc, and its index among the mapping's labels."""
    labelled = logits[..., NULL + 1 :]
    # A word that is torn between scope and event is surely in the scope: all labels
    # together must outweigh the null label, not the best one alone.
    present = np.logaddexp.reduce(labelled, axis=3) > logits[..., NULL]
    return np.column_stack([*present.nonzero(), labelled[present].argmax(1)]).tolist()


def _with_confidence(negation: Negation, margins: np.ndarray) -> Negation:
    """`margins` says, for each word, by how much the cue label's logit passes the null label's."""
    margin = float(margins[[piece.token for piece in negation.cue]].max())
    # The logistic function, in a form that cannot overflow.
    probability = float(np.exp(-np.logaddexp(0, -margin)))
    return replace(negation, confidence=round(probability, 4))
