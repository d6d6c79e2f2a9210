"""The hybrid's input: a sentence's pieces, in stretches that the encoder takes in one pass."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from negation_parsing.annotation import Part
from negation_parsing.text.windows import Framing, Window, longest_kept, word_windows

MARKS = BEFORE, AFTER, WORD_CUE, AFFIX_CUE = range(4)


class Stretch(NamedTuple):
    """The pieces of one pass. It reads the sentence's `words`, and tags cues in the `kept` ones.

    `owners` gives each piece's word, counted within the stretch. A special token has -1.
    """

    pieces: list[int]
    owners: np.ndarray
    words: range
    kept: range

    @property
    def window(self) -> slice:
        return slice(self.words.start, self.words.stop)

    @property
    def kept_rows(self) -> slice:
        """The places of the kept words, counted within the stretch."""
        return slice(self.kept.start - self.words.start, self.kept.stop - self.words.start)

    def marks(self, tokens: Sequence[str], cue: Part) -> np.ndarray:
        """For each piece, whether it is in the cue, or else on which side of its start."""
        # A mark for each word, and a spare one at the end.
        word_marks = np.full(len(self.words) + 1, BEFORE)
        word_marks[cue[0].token - self.words.start : -1] = AFTER
        for piece in cue:
            if piece.token in self.words:
                whole = piece.text == tokens[piece.token]
                word_marks[piece.token - self.words.start] = WORD_CUE if whole else AFFIX_CUE
        # A special piece, whose owner is -1, takes the spare mark at the end.
        return word_marks[self.owners]


def cut(words: Sequence[Sequence[int]], framing: Framing) -> list[Stretch]:
    """One stretch, or if the words' pieces are too many, several that overlap by about half."""
    if sum(map(len, words)) <= framing.window:
        return [_stretch(words, framing, Window(range(len(words)), range(len(words))))]
    words = [word[: longest_kept(framing.window)] for word in words]
    windows = word_windows(list(map(len, words)), framing.window)
    return [_stretch(words, framing, window) for window in windows]


def holding(stretches: Sequence[Stretch], cue: Part) -> int:
    """The index of the stretch in which this cue's scope is parsed."""
    return bisect_right(stretches, cue[0].token, key=lambda stretch: stretch.kept.start) - 1


def _stretch(words: Sequence[Sequence[int]], framing: Framing, window: Window) -> Stretch:
    inside = words[window.read.start : window.read.stop]
    owners = [place for place, word in enumerate(inside) for _ in word]
    return Stretch(
        framing.frame(list(chain.from_iterable(inside))),
        np.array([-1] * len(framing.opening) + owners + [-1] * len(framing.closing)),
        window.read,
        window.kept,
    )
