"""The scopes and events of cues, which the upper half reads one cue at a time."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from negation_parsing.decoding import crf
from negation_parsing.decoding.bilstm.cues import Cue, sentence_around
from negation_parsing.decoding.bilstm.words import Words
from negation_parsing.text.batching import group_by_length

MARKS = PADDING, OTHER_WORD, CUE_WORD, AFFIXED_WORD = range(4)
# A scope lies in its cue's sentence, and within this many words of the cue's first.
_REACH = 80
_WORDS_PER_PASS, _PADDING_PER_PASS = 4096, 128
# The CRF's labels that each mark allows. A cue counts as scope, and only a stem can be an event.
_OPEN_LABELS = np.array([[0, 0, 0], [1, 1, 1], [0, 1, 0], [0, 1, 1]], bool)


class ScopeInput(NamedTuple):
    """`rows` picks each cue's words from the lower half's vectors, and `heads` its own first word.

    `rows` and `marks` have the shape (cues, words).
    """

    rows: np.ndarray
    marks: np.ndarray
    heads: np.ndarray

    @classmethod
    def of(
        cls, cues: Sequence[Cue], windows: Sequence[range], shifts: Sequence[int]
    ) -> "ScopeInput":
        """A cue's shift turns the positions of its words into rows."""
        columns = np.arange(max(map(len, windows)))
        starts, lengths, heads = np.array(
            [
                (window.start + shift, len(window), cue.positions[0] + shift)
                for cue, window, shift in zip(cues, windows, shifts, strict=True)
            ],
            np.int64,
        ).T
        marks = (columns < lengths[:, None]).astype(np.int64)
        rows = (starts[:, None] + columns) * marks
        for number, (cue, window) in enumerate(zip(cues, windows, strict=True)):
            for position in cue.positions:
                if position in window:
                    marks[number, position - window.start] = AFFIXED_WORD if cue.affix else CUE_WORD
        return cls(rows, marks, heads)

    @property
    def open_labels(self) -> np.ndarray:
        return _OPEN_LABELS[self.marks]


def scope_window(words: Words, cue: Cue) -> range:
    first = cue.positions[0]
    sentence = sentence_around(words, first)
    return range(max(sentence.start, first - _REACH), min(sentence.stop, first + _REACH))


def read_scopes(
    score: Callable[[np.ndarray, ScopeInput], np.ndarray],
    words: Words,
    states: np.ndarray,
    offset: int,
    cues: Sequence[Cue],
) -> None:
    """Give the cues their scopes and events. `states` are those of the words from `offset` on."""
    all_windows = [scope_window(words, cue) for cue in cues]
    lengths = list(map(len, all_windows))
    for group in group_by_length(lengths, max_cells=_WORDS_PER_PASS, max_padding=_PADDING_PER_PASS):
        members, windows = [cues[each] for each in group], [all_windows[each] for each in group]
        scope_input = ScopeInput.of(members, windows, [-offset] * len(group))
        labels = crf.best_labels(score(states, scope_input), scope_input.open_labels)
        events = (labels == crf.EVENT).tolist()
        for cue, window, inside, event in zip(
            members, windows, labels.tolist(), events, strict=True
        ):
            cue.scope = list(compress(window, inside))
            cue.event = list(compress(window, event))
