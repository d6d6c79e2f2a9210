"""The suites behind one interface: count each sentence, then turn sums into figures."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from negation_parsing.annotation import Negation
from negation_parsing.corpora import Corpus
from negation_parsing.errors import InputError
from negation_parsing.scoring import (
    extended,
    extended_faults,
    flat,
    nis,
    nis_faults,
    official,
    official_faults,
    targets,
)
from negation_parsing.scoring.figures import Counts, Figures, Tally, add_up
from negation_parsing.scoring.inputs import Annotated, Inputs

SUITES = ("extended", "official", "nis", "flat")
# The table and row to quote, where a result has room for one figure.
HEADLINES = {
    "extended": ("scope_level_a", "full_negation_no_punct"),
    "official": ("rows", "full_negation"),
    "nis": ("normalized", "scope"),
    "flat": ("spans", "scope"),
}

_Instances = Sequence[Negation]


class Suite(NamedTuple):
    name: str
    as_published: bool
    tally: Callable[[Corpus, Corpus, str], Tally]
    """Takes gold, the system and the phenomenon."""
    figures: Callable[[Sequence[Any]], Figures]
    decimals: int

    @property
    def settings(self) -> dict[str, object]:
        """The suite's part of a signature."""
        return {"suite": self.name, "as-published": "yes" if self.as_published else "no"}

    def tally_each(
        self, inputs: Inputs, systems: Sequence[Annotated]
    ) -> tuple[list[str], list[Tally]]:
        """The systems' names and tallies. Their notes join those of `inputs`."""
        names, tallies = [], []
        several = len(systems) > 1
        for system in inputs.systems(*systems):
            tally = self.tally(inputs.gold, system, inputs.phenomenon)
            inputs.notes += [f"{system.name}: {note}" if several else note for note in tally.notes]
            names.append(system.name)
            tallies.append(tally)
        return names, tallies


def suite_by_name(name: str, as_published: bool) -> Suite:
    if name == "extended":
        tally = partial(_extended, extended_faults.count if as_published else extended.count)
        return Suite(name, as_published, tally, _extended_figures, extended.DECIMALS)
    if name == "official":
        return Suite(name, True, official_faults.tally, official_faults.figures, official.DECIMALS)
    if name == "nis":
        tally = partial(_nis, nis_faults.match if as_published else nis.match)
        return Suite(name, as_published, tally, nis.figures, nis.DECIMALS)
    if name == "flat":
        return Suite(name, True, flat.tally, flat.figures, flat.DECIMALS)
    raise InputError(f"unknown suite {name!r}; choose from {', '.join(SUITES)}")


def _extended(
    count: Callable[[_Instances, _Instances], Counts], gold: Corpus, system: Corpus, phenomenon: str
) -> Tally:
    sentences = [count(*sides) for sides in _side_by_side(gold, system, phenomenon)]
    in_gold, in_system = (targets.are_marked(side, phenomenon) for side in (gold, system))
    notes = []
    if in_gold:
        sides = _side_by_side(gold, system, phenomenon)
        sentences = [
            counts + targets.count(*pair) for counts, pair in zip(sentences, sides, strict=True)
        ]
        if not in_system:
            notes.append("the system marks no targets, so it misses all of gold's")
    elif in_system:
        notes.append("gold marks no targets, so the system's are not scored")
    return Tally(sentences, add_up(sentences), notes)


def _extended_figures(counts: Sequence[int]) -> Figures:
    """Any counts beyond the suite's own are those of targets."""
    target_counts = counts[len(extended.NO_NEGATION) :]
    return extended.figures(counts) | (targets.figures(target_counts) if target_counts else {})


def _nis(match: nis.Matcher, gold: Corpus, system: Corpus, phenomenon: str) -> Tally:
    return nis.tally(_side_by_side(gold, system, phenomenon), match)


def _side_by_side(
    gold: Corpus, system: Corpus, phenomenon: str
) -> Iterator[tuple[_Instances, _Instances]]:
    for expected, predicted in zip(gold, system, strict=True):
        yield expected.instances(phenomenon), predicted.instances(phenomenon)
