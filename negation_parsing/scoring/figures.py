"""From counts that add to the figures that are printed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

Counts = tuple[int, ...]
Figures = dict[str, Any]
"""Nested tables. An int is a count and a float is a score, a fraction until `as_printed`."""
Address = tuple[str, ...]
"""The keys that lead to one figure."""


class Tally(NamedTuple):
    """One system's counts in one suite, and whatever the user should know about them."""

    sentences: Sequence[tuple[float, ...]]
    total: tuple[float, ...]
    notes: Sequence[str] = ()


def add_up(sentences: Iterable[Counts]) -> Counts:
    # Most sentences have no negation, and so the same counts.
    distinct = Counter(sentences)
    scaled = (
        counts if times == 1 else [times * count for count in counts]
        for counts, times in distinct.items()
    )
    return tuple(map(sum, zip(*scaled, strict=True)))


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def f1(precision: float, recall: float) -> float:
    return ratio(2 * precision * recall, precision + recall)


def scores(precision: float, recall: float) -> Figures:
    return {"precision": precision, "recall": recall, "f1": f1(precision, recall)}


def as_printed(figures: Any, decimals: int) -> Any:
    """`figures` with every score as a rounded percentage."""
    if isinstance(figures, dict):
        return {key: as_printed(value, decimals) for key, value in figures.items()}
    if isinstance(figures, list):
        return [as_printed(value, decimals) for value in figures]
    # Adding zero keeps a tiny negative difference from printing as -0.0.
    return round(figures * 100, decimals) + 0.0 if isinstance(figures, float) else figures


def scores_in(figures: Figures, above: Address = ()) -> dict[Address, float]:
    """The scores alone, in one flat dictionary."""
    by_address: dict[Address, float] = {}
    for key, value in figures.items():
        if isinstance(value, dict):
            by_address |= scores_in(value, (*above, key))
        elif isinstance(value, float):
            by_address[(*above, key)] = value
    return by_address


def figure_at(figures: Figures, address: Address) -> Any:
    return reduce(getitem, address, figures)


def nested(flat: Mapping[Address, Any]) -> Figures:
    """The inverse of `scores_in`."""
    figures: Figures = {}
    for (*above, key), value in flat.items():
        table = figures
        for name in above:
            table = table.setdefault(name, {})
        table[key] = value
    return figures
