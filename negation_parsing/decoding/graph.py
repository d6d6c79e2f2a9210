"""From arc scores to negations. It uses NumPy alone, so the parser and its export share it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from negation_parsing.annotation import NEGATION, Negation, Sentence
from negation_parsing.decoding.cues import around_cue
from negation_parsing.mappings import CUE, MULTIWORD, ROOT, Graph, Mapping

# The index of the label that means no arc. The mapping's labels follow it.
NULL = 0
# Bounds the memory of decoding, which would otherwise grow with the square of the length.
_CELLS_PER_STEP = 1 << 20

Score = Callable[[list[int], np.ndarray], np.ndarray]
"""Scores the arcs from chosen heads to every word. Each head is one row of the arc matrix.

It takes the indices of some sentences in the batch, and their heads, of shape (sentences, rows).
It returns logits of shape (sentences, rows, words, labels).
"""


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
    """The words that hang from the root, which are the first words of cues. They count from 1."""
    return sorted(dependent for head, dependent in graph if head == ROOT)


class GraphDecoder:
    """Scores the root's arcs to find the cues, and then only those of words that can be heads."""

    def __init__(self, mapping: Mapping, attach_orphans: bool = False) -> None:
        self.mapping = mapping
        self.attach_orphans = attach_orphans
        self.label_ids = {label: index for index, label in enumerate(mapping.labels, NULL + 1)}

    def annotate(
        self, scores: dict[str, Score], sentences: Sequence[Sentence], gold_cues: bool
    ) -> list[Sentence]:
        """The sentences, labelled with each phenomenon of `scores`."""
        instances = {}
        for name, score in scores.items():
            if gold_cues:
                with_cues = [as_negation(sentence, name) for sentence in sentences]
                instances[name] = self._resolve(score, with_cues)
            else:
                instances[name] = self._predict(score, sentences)
        return [
            sentence.with_annotation({name: instances[name][index] for name in instances})
            for index, sentence in enumerate(sentences)
        ]

    def _predict(self, score: Score, sentences: Sequence[Sentence]) -> list[list[Negation]]:
        """Each sentence's instances. A confidence is the probability of the root's arc to a cue."""
        from_root = score(list(range(len(sentences))), padded_heads([[ROOT]] * len(sentences)))
        # Shape: (sentences, words). A word is a cue where its margin is positive.
        margins = from_root[:, 0, :, self.label_ids[CUE]] - from_root[:, 0, :, NULL]
        graphs: list[Graph] = [{} for _ in sentences]
        for index, token in np.argwhere(margins > 0).tolist():
            if token < len(sentences[index].tokens):
                graphs[index][ROOT, token + 1] = CUE
        decoded = self._decode(score, sentences, graphs, (CUE,))
        return [
            [_with_confidence(negation, word_margins) for negation in negations]
            for negations, word_margins in zip(decoded, margins, strict=True)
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
        """The sentence's own cues, each with the scope and event decoded for its first word."""
        by_head = {negation.cue[0].token: negation for negation in decoded}
        resolved = []
        for given in sentence.negations:
            predicted = by_head.get(given.cue[0].token, Negation(()))
            scope = [piece.token for piece in predicted.scope]
            event = [piece.token for piece in predicted.event]
            resolved.append(
                around_cue(sentence.tokens, given.cue, scope, event, self.mapping.affixes)
            )
        return resolved

    def _possible_heads(self, length: int, cues: Graph) -> list[int]:
        """The words of a sentence whose arcs need scoring, given the arcs of its cues."""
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
        heads = list(map(self._possible_heads, lengths, graphs))
        barred = [self.label_ids[label] for label in settled if label in self.label_ids]
        step = max(_CELLS_PER_STEP // (len(lengths) * max(lengths)), 1)
        for start in range(0, max(map(len, heads)), step):
            unfinished = [index for index in range(len(heads)) if len(heads[index]) > start]
            step_heads = [heads[index][start : start + step] for index in unfinished]
            logits = score(unfinished, padded_heads(step_heads))
            logits[..., barred] = -np.inf
            for place, row, token, label in _arcs(logits):
                index = unfinished[place]
                is_padding = row >= len(step_heads[place]) or token >= lengths[index]
                if not is_padding:
                    arc = step_heads[place][row], token + 1
                    graphs[index].setdefault(arc, self.mapping.labels[label])
        if self.attach_orphans:
            graphs = list(map(self.mapping.attach_orphans, lengths, graphs))
        return list(map(self.mapping.decode, (sentence.tokens for sentence in sentences), graphs))


def _arcs(logits: np.ndarray) -> list[list[int]]:
    """For each arc: its sentence, row and word in `logits`, and its label in the mapping."""
    labelled = logits[..., NULL + 1 :]
    # An arc is present if its labels together are likelier than no arc. Asking that of the best
    # label alone would lose a word whose probability is split between scope and event.
    present = np.logaddexp.reduce(labelled, axis=3) > logits[..., NULL]
    return np.column_stack([*present.nonzero(), labelled[present].argmax(1)]).tolist()


def _with_confidence(negation: Negation, margins: np.ndarray) -> Negation:
    """Add a confidence, from each word's margin of the cue label's logit over the null label's."""
    margin = float(margins[[piece.token for piece in negation.cue]].max())
    # The logistic function, in a form that cannot overflow.
    probability = float(np.exp(-np.logaddexp(0, -margin)))
    return replace(negation, confidence=round(probability, 4))
