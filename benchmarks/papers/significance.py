"""Differences between experiments of several seeds, and how sure they are."""

import statistics
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from negation_parsing.scoring.figures import Tally
from negation_parsing.scoring.resampling import SEED, Bootstrap, interval, p_value

# Scores are printed to this precision.
_LEAST_DEVIATION = 0.01


class Spread(NamedTuple):
    """A standard deviation over seeds, and its degrees of freedom."""

    deviation: float
    freedom: int


class Difference(NamedTuple):
    value: float
    interval: list[float]
    p: float


def pooled_spread(scores: Sequence[Sequence[float]]) -> Spread:
    several = [seeds for seeds in scores if len(seeds) > 1]
    freedom = sum(len(seeds) - 1 for seeds in several)
    squares = sum(statistics.variance(seeds) * (len(seeds) - 1) for seeds in several)
    return Spread((squares / max(freedom, 1)) ** 0.5, freedom)


def difference(
    these: Sequence[Sequence[Tally]],
    those: Sequence[Sequence[Tally]],
    figure: Callable[[Sequence[Any]], float],
    seeds: Spread,
) -> Difference:
    """The mean `figure` of `these` experiments minus that of `those`, each as its seeds' counts.

    The interval joins a paired bootstrap over sentences with the variation between seeds.
    """
    tallies: list[Tally] = []
    weights: list[float] = []
    for sign, side in (1, these), (-1, those):
        for runs in side:
            tallies += runs
            weights += [sign / len(side) / len(runs)] * len(runs)

    def gap(totals: Sequence[Any]) -> float:
        return float(np.dot(weights, list(map(figure, totals))))

    samples = np.array([gap(totals) for totals in Bootstrap().totals(tallies)])
    seed_noise = np.random.RandomState(SEED).standard_t(seeds.freedom, len(samples))
    sampled = (samples + seed_noise * seeds.deviation * np.linalg.norm(weights)).tolist()
    value = gap([tally.total for tally in tallies])
    return Difference(value, interval(sampled), p_value(value, sampled))


def steadiness(these: Spread, those: Spread) -> tuple[float, list[float]]:
    """How many times wider `those` spread than `these`, with an F interval."""
    ratio = those.deviation / max(these.deviation, _LEAST_DEVIATION)
    ends = stats.f.ppf([0.975, 0.025], those.freedom, these.freedom)
    return ratio, (ratio / ends**0.5).tolist()
