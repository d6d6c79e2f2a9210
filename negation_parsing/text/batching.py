"""Grouping sentences by length, so that a batch needs little padding."""

import math
from collections.abc import Iterator, Sequence


def group_by_length(
    lengths: Sequence[float],
    *,
    max_size: float = math.inf,
    max_cells: float = math.inf,
    max_padding: float = math.inf,
    longest_first: bool = False,
) -> Iterator[list[int]]:
    """The indices of `lengths`, sorted by length and cut into groups. Ties keep their order.

    A group has at most `max_size` members. Padded to its longest, it has at most `max_cells`
    cells, and at most `max_padding` of those are padding. A member that is too long stands alone.
    """
    group: list[int] = []
    width = filled = 0.0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=longest_first):
        length = lengths[index]
        cells = (len(group) + 1) * max(width, length)
        padding = cells - filled - length
        if group and (len(group) >= max_size or cells > max_cells or padding > max_padding):
            yield group
            group, width, filled = [], 0, 0
        group.append(index)
        width = max(width, length)
        filled += length
    if group:
        yield group
