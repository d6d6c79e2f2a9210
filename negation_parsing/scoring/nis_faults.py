"""The one fault of the published NIS scorer that yields figures rather than an abort."""

from collections.abc import Sequence

from negation_parsing.scoring.nis import indices_by_cue
from negation_parsing.scoring.parts import Items, Pair


def match(gold: Sequence[Items], system: Sequence[Items]) -> list[Pair]:
    """Pair a system cue with every gold copy of itself, so that precision can exceed 100."""
    free = indices_by_cue(gold)
    return [(partner, index) for index, cue in enumerate(system) for partner in free.pop(cue, ())]
