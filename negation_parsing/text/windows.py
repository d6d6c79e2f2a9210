"""Overlapping windows over a sequence that is too long for an encoder."""

from typing import NamedTuple


class Window(NamedTuple):
    """The encoder reads `read`, and its vectors are used for `kept`."""

    read: range
    kept: range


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
