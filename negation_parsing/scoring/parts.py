"""Cues, scopes and events as sets of items, and how gold instances pair with a system's."""

import re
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


def overlap(first: Items, second: Items) -> bool:
    """Whether two parts share a position, whatever text they mark there."""
    return not positions(first).isdisjoint(positions(second))


def pair_up(gold: Sequence[Items], system: Sequence[Items]) -> list[Pair]:
    """Each gold part in turn takes the first free system part that overlaps it."""
    free = list(range(len(system)))
    pairs = []
    for index, part in enumerate(gold):
        for candidate in free:
            if overlap(part, system[candidate]):
                free.remove(candidate)
                pairs.append((index, candidate))
                break
    return pairs


def pair_by_cue(gold: Sequence[Instance], system: Sequence[Instance]) -> list[Pair]:
    return pair_up([one.cue for one in gold], [one.cue for one in system])
