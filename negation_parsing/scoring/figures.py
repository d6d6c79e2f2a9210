"""From counts that add to the figures that are printed."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

Counts = tuple[int, ...]
Figures = dict[str, Any]
"""Nested tables. An int is a count and a float is a score, a fraction until `as_printed`."""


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
    # Adding zero keeps a tiny negative difference from printing as -0.0.
    return round(figures * 100, decimals) + 0.0 if isinstance(figures, float) else figures
