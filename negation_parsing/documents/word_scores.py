"""How likely each word of a text is to have each flag, and the score of a span from those."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from negation_parsing.annotation import FLAG_OF

DEFAULT_THRESHOLD = 0.5
# Probabilities are kept as whole numbers of these parts, which JSON holds exactly.
PARTS = 10_000
_STORED_TYPES = {"starts": "<u4", "ends": "<u4", "parts": "<u2"}


@dataclass(frozen=True)
class WordScores:
    """Word `i` is ``text[starts[i]:ends[i]]``, and `parts` has the shape (words, phenomena).

    A word is in a target of a phenomenon just if its probability is above that one's threshold.
    """

    starts: np.ndarray
    ends: np.ndarray
    parts: np.ndarray
    thresholds: Mapping[str, float]

    def of_span(
        self, text: str, start: int, end: int, flags: Mapping[str, bool]
    ) -> dict[str, float]:
        """The probability that the span has each flag, on the side that `flags` says.

        Most of a span's letters decide its flag, so this is the median over its letters.
        """
        first, stop = self.ends.searchsorted(start, "right"), self.starts.searchsorted(end)
        bounds = zip(self.starts[first:stop].tolist(), self.ends[first:stop].tolist(), strict=True)
        letters = [sum(map(str.isalnum, text[max(a, start) : min(b, end)])) for a, b in bounds]
        columns = (self.parts[first:stop].T / PARTS).tolist()
        return {
            flag: _median(column, letters, threshold, flags[flag])
            for (name, threshold), column in zip(self.thresholds.items(), columns, strict=True)
            if (flag := FLAG_OF.get(name, name)) in flags
        }

    def to_json(self) -> dict[str, Any]:
        arrays = {
            name: base64.b64encode(getattr(self, name).astype(kind).tobytes()).decode()
            for name, kind in _STORED_TYPES.items()
        }
        return {**arrays, "thresholds": self.thresholds}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "WordScores":
        starts, ends, parts = (
            np.frombuffer(base64.b64decode(stored[name]), kind)
            for name, kind in _STORED_TYPES.items()
        )
        return cls(starts, ends, parts.reshape(-1, len(stored["thresholds"])), stored["thresholds"])


def _median(scores: Sequence[float], letters: Sequence[int], threshold: float, flag: bool) -> float:
    """A cue inside the span can turn its flag. The nearest score that agrees then stands in."""
    if len(scores) == 1 and letters[0] and (scores[0] > threshold) == flag:
        return scores[0]
    ranked = sorted(zip(scores, letters, strict=True), reverse=True)
    agreeing = [score for score, _ in ranked if (score > threshold) == flag]
    half, seen = sum(letters) / 2, 0
    for score, count in ranked:
        seen += count
        if seen > half:
            return min(agreeing, key=lambda other: abs(other - score), default=0.0)
    return 0.0
