"""The one fault of the published NIS scorer that yields figures rather than an abort."""

from collections.abc import Sequence

from negation_parsing.scoring.parts import Items, Pair


def match(gold: Sequence[Items], system: Sequence[Items]) -> list[Pair]:
    """A system cue takes every gold copy of itself, so precision can exceed 100."""
    return [
        (partner, index)
        for index, cue in enumerate(system)
        if cue not in system[:index]
        for partner, copy in enumerate(gold)
        if copy == cue
    ]
