"""From the hybrid's scores to negations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from negation_parsing import cue_tags
from negation_parsing.annotation import Negation, Sentence
from negation_parsing.cues import around_cue
from negation_parsing.hybrid import chain
from negation_parsing.hybrid.stretches import Stretch, holding
from negation_parsing.mappings import Affixes

# Bounds the memory of a sentence with very many cues.
_CUES_PER_STEP = 64


class MarkedCue(NamedTuple):
    """A cue's stretch, by its index in the batch, the marks of its pieces, and its head word."""

    stretch: int
    marks: np.ndarray
    head: int

    @classmethod
    def of(cls, index: int, stretch: Stretch, tokens: Sequence[str], one: Negation) -> "MarkedCue":
        return cls(
            index, stretch.marks(tokens, one.cue), one.cue[0].token - stretch.words.start + 1
        )


class Scores(Protocol):
    """A batch of stretches that has been through the encoder's lower layers."""

    def cues(self) -> Sequence[np.ndarray]:
        """For each stretch, the logits of the cue tags, of shape (words or more, tags)."""

    def arcs(self, cues: Sequence[MarkedCue]) -> Sequence[np.ndarray]:
        """For each cue, its arcs, of shape (words or more, scores)."""


def annotate(
    scores: Scores,
    sentences: Sequence[Sentence],
    stretches: Sequence[Sequence[Stretch]],
    phenomenon: str,
    affixes: Affixes,
    gold_cues: bool,
) -> list[Sentence]:
    """`stretches` has those of each sentence, and `scores` was made from them all, in order."""
    if gold_cues:
        cues = [[Negation(one.cue) for one in own.instances(phenomenon)] for own in sentences]
    else:
        logits = iter(scores.cues())
        cues = [
            cue_tags.from_logits(
                sentence.tokens, np.concatenate([_kept(one, next(logits)) for one in own]), affixes
            )
            for sentence, own in zip(sentences, stretches, strict=True)
        ]
    flat = [one for own in stretches for one in own]
    placed = place(sentences, stretches, cues)
    found = []
    for start in range(0, len(placed), _CUES_PER_STEP):
        some = placed[start : start + _CUES_PER_STEP]
        arcs = scores.arcs([MarkedCue.of(i, flat[i], own.tokens, one) for i, own, one in some])
        found += [
            _complete(one, own.tokens, flat[i], row, affixes)
            for (i, own, one), row in zip(some, arcs, strict=True)
        ]
    in_order = iter(found)
    return [
        sentence.with_annotation({phenomenon: [next(in_order) for _ in own]})
        for sentence, own in zip(sentences, cues, strict=True)
    ]


def place(
    sentences: Sequence[Sentence],
    stretches: Sequence[Sequence[Stretch]],
    cues: Sequence[Sequence[Negation]],
) -> list[tuple[int, Sentence, Negation]]:
    """Each cue, after the index of its stretch in the batch and its sentence."""
    placed, first = [], 0
    for sentence, own, own_cues in zip(sentences, stretches, cues, strict=True):
        placed += [(first + holding(own, one.cue), sentence, one) for one in own_cues]
        first += len(own)
    return placed


def _kept(stretch: Stretch, rows: np.ndarray) -> np.ndarray:
    return rows[stretch.kept.start - stretch.words.start : stretch.kept.stop - stretch.words.start]


def _complete(
    given: Negation, tokens: Sequence[str], stretch: Stretch, arcs: np.ndarray, affixes: Affixes
) -> Negation:
    allowed = chain.open_labels(tokens, given.cue)[stretch.window]
    labels = chain.best_labels(arcs[: len(allowed)], allowed)
    scope, event = (
        (np.flatnonzero(labels == label) + stretch.words.start).tolist()
        for label in (chain.SCOPE, chain.EVENT)
    )
    whole = around_cue(tokens, given.cue, scope, event, affixes)
    return replace(whole, confidence=given.confidence)
