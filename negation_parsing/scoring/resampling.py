"""The bootstrap, over per-sentence counts: no sentence is scored twice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from negation_parsing.errors import InputError
from negation_parsing.scoring.figures import Tally

SAMPLES = 1000
SEED = 12345

_SEEDS = range(2**32)
_TAILS = (2.5, 97.5)
# Far below any printed digit, and far above the error of a few divisions.
_TIE = 1e-12


@dataclass(frozen=True)
class Bootstrap:
    samples: int = SAMPLES
    seed: int = SEED

    def __post_init__(self) -> None:
        if self.samples < 1:
            raise InputError(f"the number of samples must be at least 1, not {self.samples}")
        if self.seed not in _SEEDS:
            raise InputError(f"the seed must be from 0 to {_SEEDS[-1]}, not {self.seed}")

    def totals(self, tallies: Sequence[Tally]) -> Iterator[list[list[float]]]:
        """For each sample, every system's counts summed over the same drawn sentences."""
        import numpy as np

        # Few sentences differ in their counts, so weighting the distinct ones is much less work.
        distinct: dict[tuple[tuple[float, ...], ...], int] = {}
        sentences = zip(*(tally.sentences for tally in tallies), strict=True)
        kinds = np.array([distinct.setdefault(counts, len(distinct)) for counts in sentences])
        counts = np.array(list(distinct), dtype=float)  # (distinct, systems, counts)
        # Unlike its successor, this generator gives the same numbers in every NumPy release.
        random = np.random.RandomState(self.seed)
        for _ in range(self.samples):
            drawn = kinds[random.randint(len(kinds), size=len(kinds), dtype=np.int64)]
            weights = np.bincount(drawn, minlength=len(distinct)).astype(float)
            yield np.einsum("d,dsc->sc", weights, counts).tolist()


def interval(samples: Sequence[float]) -> list[float]:
    """The ends of the interval that holds the middle 95% of `samples`."""
    import numpy as np

    return np.percentile(samples, _TAILS).tolist()


def p_value(observed: float, differences: Sequence[float]) -> float:
    """The two-sided p: the share of samples as far from `observed` as that is from zero."""
    as_far = sum(abs(resampled - observed) >= abs(observed) - _TIE for resampled in differences)
    return (as_far + 1) / (len(differences) + 1)
