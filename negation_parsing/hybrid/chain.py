"""A cue's arcs as one chain over the words, so that a scope is chosen whole.

Each word is outside, in the scope, or in the event, which is thereby part of the scope. The cue
counts as scope, since the scope's left and right parts meet there.
"""

from collections.abc import Sequence

import numpy as np

from negation_parsing.annotation import Negation, Part

OUTSIDE, SCOPE, EVENT = range(3)
# A state is a word's label, and whether an event has gone before.
LABEL_OF_STATE = np.array([OUTSIDE, SCOPE, EVENT, SCOPE, OUTSIDE])
# Finite, so that a sum over no path has a gradient.
BARRED = -1e4

_source, _target = np.indices((len(LABEL_OF_STATE),) * 2)
_was, _is = LABEL_OF_STATE[_source], LABEL_OF_STATE[_target]
_opens, _closes = (_was == OUTSIDE) & (_is != OUTSIDE), (_was != OUTSIDE) & (_is == OUTSIDE)
_never = np.zeros_like(_opens)
# For each of an arc's scores: the steps onto its word, and the steps off it, that earn the score.
_EARNED_BY = [
    *((_is == label, _never) for label in (OUTSIDE, SCOPE, EVENT)),
    (_opens, _never),
    (_never, _opens),
    (_closes, _never),
    (_never, _closes),
    ((_source < 2) & (_is == EVENT), _never),
    ((_source > 2) & (_is == EVENT), _never),
]
WORD_SCORES, ALL_SCORES = 3, len(_EARNED_BY)
ONTO, OFF = np.array(_EARNED_BY, np.float32).reshape(ALL_SCORES, 2, -1).swapaxes(0, 1)
_possible = (_is == EVENT) | ((_source < 2) == (_target < 2))
STEPS = np.where(_possible, 0, BARRED).astype(np.float32).flatten()


def open_labels(tokens: Sequence[str], cue: Part) -> np.ndarray:
    """(words, labels): those open to each word. Of cue words, only an affixed one is an event."""
    allowed = np.ones((len(tokens), WORD_SCORES), bool)
    for piece in cue:
        allowed[piece.token] = False, True, piece.text != tokens[piece.token]
    return allowed


def gold_labels(tokens: Sequence[str], gold: Negation, events_unknown: bool) -> np.ndarray:
    """(words, labels): those that agree with `gold`."""
    labels = np.full(len(tokens), OUTSIDE)
    labels[[piece.token for piece in (*gold.cue, *gold.scope)]] = SCOPE
    possible = open_labels(tokens, gold.cue)
    labels[[piece.token for piece in gold.event if possible[piece.token, EVENT]]] = EVENT
    allowed = labels[:, None] == np.arange(WORD_SCORES)
    if events_unknown:
        allowed[:, EVENT] = (labels != OUTSIDE) & possible[:, EVENT]
    return allowed


def best_labels(arcs: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """The labels of the best chain, by Viterbi's algorithm. `arcs` is (words, scores)."""
    states, scores = len(LABEL_OF_STATE), arcs.shape[1]
    framed = np.pad(arcs, ((1, 1), (0, 0)))
    steps = framed[1:] @ ONTO[:scores] + framed[:-1] @ OFF[:scores] + STEPS
    open_states = np.vstack([allowed[:, LABEL_OF_STATE], LABEL_OF_STATE == OUTSIDE])
    steps = np.where(open_states[:, None], steps.reshape(-1, states, states), BARRED)
    best = steps[0, 0]
    sources = []
    for step in steps[1:]:
        totals = best[:, None] + step
        sources.append(totals.argmax(0))
        best = totals.max(0)
    path = [best.argmax()]
    for source in reversed(sources):
        path.append(source[path[-1]])
    return LABEL_OF_STATE[path[:0:-1]]
