"""Overlapping windows over a sequence that is too long for an encoder."""

from typing import NamedTuple


class Window(NamedTuple):
    """The encoder reads `read`, and its vectors are used for `kept`."""

    read: range
    kept: range


class Row(NamedTuple):
    """What the encoder reads in one go, and the stretch of that whose vectors are used."""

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

    def rows(self, pieces: list[int]) -> list[Row]:
        return [
            Row(
                self.opening + pieces[read.start : read.stop] + self.closing,
                len(self.opening) + kept.start - read.start,
                len(self.opening) + kept.stop - read.start,
            )
            for read, kept in windows(len(pieces), self.window)
        ]


def windows(length: int, size: int) -> list[Window]:
    """Windows whose kept ranges tile ``range(length)``, with a quarter window of context."""
    if length <= size:
        return [Window(range(length), range(length))]
    margin = size // 4
    found = []
    position = 0
    while position < length:
        start = min(max(position - margin, 0), length - size)
        end = length if start + size == length else start + size - margin
        found.append(Window(range(start, start + size), range(position, end)))
        position = end
    return found
