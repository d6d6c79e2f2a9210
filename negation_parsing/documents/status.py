"""Whether a stretch of text is negated, uncertain, hypothetical, historical or someone else's."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

from negation_parsing.annotation import FLAGS, NEGATION, Negation, Span
from negation_parsing.text.affixes import HYPHENS

__all__ = ["FLAGS", "Coverage", "Status"]

Range = tuple[int, int]


@dataclass(frozen=True)
class Status:
    """What a text asserts about an entity. A flag that the model does not know is None.

    `evidence` holds, for each flag that is true, the instances that make it so.
    """

    negated: bool | None = None
    uncertain: bool | None = None
    hypothetical: bool | None = None
    historical: bool | None = None
    other_person: bool | None = None
    evidence: Mapping[str, tuple[Negation[Span], ...]] = field(
        default_factory=dict, hash=False, repr=False
    )

    @property
    def cues(self) -> dict[str, list[Span]]:
        """For each flag that is true, the words of the cues behind it."""
        return {
            flag: [span for instance in instances for span in instance.cue]
            for flag, instances in self.evidence.items()
        }

    @property
    def confidence(self) -> dict[str, float | None]:
        """For each flag that is true, the model's confidence in the surest cue behind it."""
        return {flag: _highest_confidence(instances) for flag, instances in self.evidence.items()}

    def to_json(self) -> dict[str, Any]:
        """The keys that `annotate --entities` adds to an entity."""
        cues = {flag: [span._asdict() for span in spans] for flag, spans in self.cues.items()}
        flags = {flag: getattr(self, flag) for flag in FLAGS}
        return {**flags, "cues": cues, "confidence": self.confidence}


def _highest_confidence(instances: Iterable[Negation[Span]]) -> float | None:
    known = [instance.confidence for instance in instances if instance.confidence is not None]
    return max(known, default=None)


def _within(spans: Iterable[Span], start: int, end: int) -> list[Range]:
    """What lies between `start` and `end` of each of the spans that reach there."""
    reaching = (span for span in spans if span.start < end and start < span.end)
    return [(max(span.start, start), min(span.end, end)) for span in reaching]


def _overlaps_any(stretch: Range, ranges: Iterable[Range]) -> bool:
    return any(start < stretch[1] and stretch[0] < end for start, end in ranges)


class _Entry(NamedTuple):
    start: int
    end: int
    instance: int


class Coverage:
    """The scopes or the targets of one phenomenon's instances, indexed for many questions."""

    def __init__(
        self, text: str, phenomenon: str, instances: Sequence[Negation[Span]], by_target: bool
    ) -> None:
        self._text, self._instances, self._by_target = text, instances, by_target
        self._is_negation = phenomenon == NEGATION
        self._entries = sorted(
            _Entry(span.start, span.end, index)
            for index, instance in enumerate(instances)
            for span in (instance.target or () if by_target else instance.scope)
        )
        self._starts = [entry.start for entry in self._entries]
        self._farthest_ends = list(accumulate((entry.end for entry in self._entries), max))

    def covering(self, start: int, end: int) -> list[Negation[Span]]:
        """The instances that cover most of the letters of ``text[start:end]``, cues aside."""
        first, last = bisect_right(self._farthest_ends, start), bisect_left(self._starts, end)
        covered: dict[int, list[Range]] = defaultdict(list)
        for entry in self._entries[first:last]:
            if start < entry.end:
                covered[entry.instance].append((max(entry.start, start), min(entry.end, end)))
        return [
            self._instances[index]
            for index, ranges in sorted(covered.items())
            if self._covers(self._instances[index], ranges, start, end)
        ]

    def _covers(self, instance: Negation[Span], ranges: list[Range], start: int, end: int) -> bool:
        """`ranges` are the parts of the entity that lie in the instance's scope or target."""
        inner_cue = _within(instance.cue, start, end)
        if self._by_target:
            # The *allergy* of *drug allergy* is in its own target, and counts as any word there.
            inner_cue = [cue for cue in inner_cue if not _overlaps_any(cue, ranges)]
        if self._by_target and inner_cue:
            cue_start, cue_end = inner_cue[0]
            opens_entity = not self._letters([(start, cue_start)])
            # *Unstable angina* and *fever without rash* are there, but *no wheeze* is not.
            if self._is_negation and (self._is_prefix(cue_end) or not opens_entity):
                return False
            if opens_entity and cue_end <= ranges[0][0]:
                # The *for* of *negative for flu* goes with the cue.
                inner_cue[0] = cue_start, ranges[0][0]
                inner_cue[1:] = [span for span in inner_cue[1:] if span[0] >= ranges[0][0]]
        return 2 * self._letters(ranges) > self._letters([(start, end)]) - self._letters(inner_cue)

    def _is_prefix(self, cue_end: int) -> bool:
        following = self._text[cue_end : cue_end + 1]
        return following.isalnum() or following in tuple(HYPHENS)

    def _letters(self, ranges: Iterable[Range]) -> int:
        return sum(sum(map(str.isalnum, self._text[start:end])) for start, end in ranges)
