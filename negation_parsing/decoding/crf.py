"""A linear-chain conditional random field (CRF) over a sentence's words, for one cue.

Each word is labelled outside, scope or event, and an event is part of the scope. The cue counts as
scope, since the scope's left and right parts meet there. Scoring whole paths, and not single words,
keeps a scope in one piece (Lafferty, McCallum and Pereira, "Conditional Random Fields").
"""

from collections.abc import Sequence
from enum import IntEnum
from itertools import product
from typing import NamedTuple

import numpy as np

from negation_parsing.annotation import Negation, Part

LABELS = OUTSIDE, SCOPE, EVENT = range(3)
# The score of an impossible step. It is finite, so that a sum over no path has a gradient.
BARRED = -1e4


class State(NamedTuple):
    """A word's label, and whether an event has begun at or before it."""

    label: int
    event_seen: bool


# The start of a sentence is in the first state.
STATES = (
    State(OUTSIDE, event_seen=False),
    State(SCOPE, event_seen=False),
    State(EVENT, event_seen=True),
    State(SCOPE, event_seen=True),
    State(OUTSIDE, event_seen=True),
)
LABEL_OF_STATE = np.array([state.label for state in STATES])


class Score(IntEnum):
    """What the model scores for each word. Trained weights depend on this order."""

    IS_OUTSIDE = OUTSIDE
    IS_SCOPE = SCOPE
    IS_EVENT = EVENT
    FIRST_OF_SCOPE = 3
    JUST_BEFORE_SCOPE = 4
    JUST_AFTER_SCOPE = 5
    LAST_OF_SCOPE = 6
    OPENS_FIRST_EVENT = 7
    OPENS_LATER_EVENT = 8


# A model scores either the labels alone, or the boundaries too.
WORD_SCORES, ALL_SCORES = len(LABELS), len(Score)


def _earned(before: State, after: State) -> tuple[list[Score], list[Score]]:
    """The scores that a step earns from the word it leaves, and from the word it enters."""
    leaving, entering = [], [Score(after.label)]
    if before.label == OUTSIDE and after.label != OUTSIDE:
        leaving.append(Score.JUST_BEFORE_SCOPE)
        entering.append(Score.FIRST_OF_SCOPE)
    if before.label != OUTSIDE and after.label == OUTSIDE:
        leaving.append(Score.LAST_OF_SCOPE)
        entering.append(Score.JUST_AFTER_SCOPE)
    if before.label != EVENT and after.label == EVENT:
        entering.append(Score.OPENS_LATER_EVENT if before.event_seen else Score.OPENS_FIRST_EVENT)
    return leaving, entering


def _transition_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    steps = list(product(STATES, repeat=2))
    on_leaving, on_entering = np.zeros((2, ALL_SCORES, len(steps)), np.float32)
    fixed = np.zeros(len(steps), np.float32)
    for index, (before, after) in enumerate(steps):
        leaving, entering = _earned(before, after)
        on_leaving[leaving, index] = 1
        on_entering[entering, index] = 1
        if after.event_seen != (before.event_seen or after.label == EVENT):
            fixed[index] = BARRED
    return on_leaving, on_entering, fixed


# Two (scores, steps) tables that turn words' scores into steps' scores, and each step's own score.
# The steps are all pairs of states, flattened.
ON_LEAVING, ON_ENTERING, TRANSITIONS = _transition_tables()


def open_labels(tokens: Sequence[str], cue: Part) -> np.ndarray:
    """A (words, labels) mask of the labels allowed. A cue word can be an event only if affixed."""
    allowed = np.ones((len(tokens), len(LABELS)), bool)
    for piece in cue:
        is_affix = piece.text != tokens[piece.token]
        allowed[piece.token] = False, True, is_affix
    return allowed


def gold_labels(tokens: Sequence[str], gold: Negation, events_unknown: bool) -> np.ndarray:
    """A (words, labels) mask of the labels that agree with `gold`.

    An instance with targets marked but no scope says only that its target is in the scope.
    """
    possible = open_labels(tokens, gold.cue)
    if gold.target is not None and not gold.scope:
        possible[[piece.token for piece in gold.target], OUTSIDE] = False
        return possible
    labels = np.full(len(tokens), OUTSIDE)
    labels[[piece.token for piece in (*gold.cue, *gold.scope)]] = SCOPE
    labels[[piece.token for piece in gold.event if possible[piece.token, EVENT]]] = EVENT
    allowed = labels[:, None] == np.array(LABELS)
    if events_unknown:
        allowed[:, EVENT] = (labels != OUTSIDE) & possible[:, EVENT]
    return allowed


def pad_labels(allowed: Sequence[np.ndarray], words: int) -> np.ndarray:
    """Stack masks of labels into (cues, words, labels). Padding allows no label."""
    padded = np.zeros((len(allowed), words, len(LABELS)), bool)
    for row, labels in zip(padded, allowed, strict=True):
        row[: len(labels)] = labels
    return padded


def open_states(allowed: np.ndarray) -> np.ndarray:
    """A (cues, words + 1, states) mask, from padded labels. Padding and the end are outside."""
    cues, words, _ = allowed.shape
    labels = np.zeros((cues, words + 1, len(LABELS)), bool)
    labels[:, :-1] = allowed
    labels[..., OUTSIDE] |= ~labels.any(2)
    return labels[..., LABEL_OF_STATE]


def best_labels(scores: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """(cues, words): the labels on each cue's best path, by Viterbi's algorithm.

    `scores` is (cues, words, scores), and `allowed` is as `pad_labels` gives it.
    """
    cues, words, kinds = scores.shape
    # A word of zeros stands before the first and after the last.
    framed = np.zeros((cues, words + 2, kinds), np.float32)
    framed[:, 1:-1] = scores * allowed.any(2, keepdims=True)
    steps = framed[:, 1:] @ ON_ENTERING[:kinds] + framed[:, :-1] @ ON_LEAVING[:kinds] + TRANSITIONS
    steps = steps.reshape(cues, words + 1, len(STATES), len(STATES))
    # Shape: (words + 1, state before, cues, state after)
    steps = np.where(open_states(allowed)[:, :, None], steps, BARRED).transpose(1, 2, 0, 3)

    best = steps[0, 0]
    totals = np.empty(steps[1:].shape, np.float32)
    for step, total in zip(steps[1:], totals, strict=True):
        np.add(best.T[:, :, None], step, out=total)
        best = np.maximum.reduce(total)

    # For each cue and word: the best state there, given the next word's state.
    pointers = totals.argmax(1).transpose(1, 0, 2).tolist()
    paths = []
    for state, path_pointers in zip(best.argmax(1).tolist(), pointers, strict=True):
        path = []
        for best_before in reversed(path_pointers):
            state = best_before[state]
            path.append(state)
        paths.append(path[::-1])
    return LABEL_OF_STATE[paths]
