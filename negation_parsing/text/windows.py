"""Overlapping windows over a sequence that is too long for an encoder.

A model that only needs vectors may cut anywhere. The hybrid parses inside a window, so its
windows hold whole words.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple


class Window(NamedTuple):
    """The positions that the encoder reads in one pass, and those whose vectors are kept."""

    read: range
    kept: range


class Row(NamedTuple):
    """What the encoder reads in one go, and the span of that whose vectors are used."""

    pieces: list[int]
    start: int
    stop: int


class Framing(NamedTuple):
    """An encoder's special pieces, and how many others fit between `opening` and `closing`."""

    opening: list[int]
    closing: list[int]
    window: int
    padding: int
    unknown: int

    @property
    def longest(self) -> int:
        """The length of a full row."""
        return len(self.opening) + self.window + len(self.closing)

    def frame(self, pieces: list[int]) -> list[int]:
        return self.opening + pieces + self.closing

    def rows(self, pieces: list[int]) -> list[Row]:
        return [
            Row(
                self.frame(pieces[read.start : read.stop]),
                len(self.opening) + kept.start - read.start,
                len(self.opening) + kept.stop - read.start,
            )
            for read, kept in windows(len(pieces), self.window)
        ]


def windows(length: int, size: int) -> list[Window]:
    """Windows whose kept ranges tile ``range(length)``, with a quarter window of context."""
    if length <= size:
        return [Window(range(length), range(length))]
    margin = _margin(size)
    tiles = []
    position = 0
    while position < length:
        start = min(max(position - margin, 0), length - size)
        end = length if start + size == length else start + size - margin
        tiles.append(Window(range(start, start + size), range(position, end)))
        position = end
    return tiles


def word_windows(word_sizes: Sequence[int], size: int) -> list[Window]:
    """Windows of whole words, given the pieces in each. None may pass `longest_kept(size)`."""
    margin = _margin(size)
    offsets = list(accumulate(word_sizes, initial=0))
    bounds = [0]
    while bounds[-1] < len(word_sizes):
        bounds.append(bisect_right(offsets, offsets[bounds[-1]] + longest_kept(size)) - 1)
    tiles = []
    for start, stop in pairwise(bounds):
        read_start = bisect_left(offsets, offsets[start] - margin)
        read_stop = bisect_right(offsets, offsets[stop] + margin) - 1
        tiles.append(Window(range(read_start, read_stop), range(start, stop)))
    return tiles


def longest_kept(size: int) -> int:
    """The pieces of a window that are left when it has context on both sides."""
    return size - 2 * _margin(size)


def _margin(size: int) -> int:
    return size // 4
