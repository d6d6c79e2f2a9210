"""Cues, scopes and events as sets of items, and how gold instances pair with a system's."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from negation_parsing.annotation import Part

Item = tuple[int, str]
"""A token's position and the text marked in it: *un* and *unfair* are different items."""
Items = frozenset[Item]
Pair = tuple[int, int]
"""The indices of a gold instance and of its system instance."""

_WORD_CHARACTER = re.compile(r"\w")


class Instance(NamedTuple):
    """A negation as one suite sees it."""

    cue: Items
    scope: Items
    event: Items


def items(part: Part) -> Items:
    return frozenset([piece[:2] for piece in part])


def without_punctuation(part: Items) -> Items:
    return frozenset([item for item in part if _WORD_CHARACTER.search(item[1])])


def positions(part: Items) -> set[int]:
    return {position for position, _ in part}


class FreeParts:
    """Parts that can each be taken once, found by position so that pairing takes linear time."""

    def __init__(self, parts: Sequence[Items]) -> None:
        self._taken: set[int] = set()
        self._at_position: dict[int, deque[int]] = defaultdict(deque)
        for index, part in enumerate(parts):
            for position, _ in part:
                self._at_position[position].append(index)

    def touching(self, part: Items) -> dict[int, int]:
        """For each position of `part` that a free part has too, the first such part's index."""
        first_free = {}
        for position, _ in part:
            indices = self._at_position[position]
            while indices and indices[0] in self._taken:
                indices.popleft()
            if indices:
                first_free[position] = indices[0]
        return first_free

    def take(self, index: int) -> None:
        self._taken.add(index)


def pair_up(gold: Sequence[Items], system: Sequence[Items]) -> list[Pair]:
    """Pair each gold part in turn with the first free system part that shares a position."""
    free = FreeParts(system)
    pairs = []
    for index, part in enumerate(gold):
        if candidates := free.touching(part):
            partner = min(candidates.values())
            free.take(partner)
            pairs.append((index, partner))
    return pairs


def pair_by_cue(gold: Sequence[Instance], system: Sequence[Instance]) -> list[Pair]:
    return pair_up([instance.cue for instance in gold], [instance.cue for instance in system])
