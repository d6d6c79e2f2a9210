"""Whether a stretch of text is negated, uncertain, hypothetical, historical or someone else's."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

from negation_parsing.annotation import FLAGS
from negation_parsing.spans import Span, SpanNegation
from negation_parsing.text.affixes import HYPHENS

__all__ = ["FLAGS", "Coverage", "Status"]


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
    evidence: Mapping[str, tuple[SpanNegation, ...]] = field(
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


def _highest_confidence(instances: Iterable[SpanNegation]) -> float | None:
    known = [instance.confidence for instance in instances if instance.confidence is not None]
    return max(known, default=None)


def _overlaps(span: Span, start: int, end: int) -> bool:
    return span.start < end and start < span.end


class _Entry(NamedTuple):
    start: int
    end: int
    instance: int


class Coverage:
    """The scopes or the targets of one phenomenon's instances, indexed for many questions."""

    def __init__(self, text: str, instances: Sequence[SpanNegation], by_target: bool) -> None:
        self._text, self._instances, self._by_target = text, instances, by_target
        self._entries = sorted(
            _Entry(span.start, span.end, index)
            for index, instance in enumerate(instances)
            for span in (instance.target or () if by_target else instance.scope)
        )
        self._starts = [entry.start for entry in self._entries]
        self._farthest_ends = list(accumulate((entry.end for entry in self._entries), max))

    def covering(self, start: int, end: int) -> list[SpanNegation]:
        """The instances that cover most of the letters of ``text[start:end]``, cues aside."""
        first, last = bisect_right(self._farthest_ends, start), bisect_left(self._starts, end)
        covered: dict[int, int] = {}
        for entry in self._entries[first:last]:
            letters = self._letters(max(entry.start, start), min(entry.end, end))
            covered[entry.instance] = covered.get(entry.instance, 0) + letters
        found = []
        for index, letters in sorted(covered.items()):
            instance = self._instances[index]
            inner_cue = [span for span in self._marker(instance) if _overlaps(span, start, end)]
            if self._by_target and self._belongs_to_entity(inner_cue, start):
                continue
            of_cue = sum(
                self._letters(max(span.start, start), min(span.end, end)) for span in inner_cue
            )
            if 2 * letters > self._letters(start, end) - of_cue:
                found.append(instance)
        return found

    def _marker(self, instance: SpanNegation) -> list[Span]:
        """The cue, less any of it that is in its own target: the *allergy* of *drug allergy*."""
        target = instance.target or () if self._by_target else ()
        return [
            span
            for span in instance.cue
            if not any(_overlaps(part, span.start, span.end) for part in target)
        ]

    def _belongs_to_entity(self, inner_cue: list[Span], start: int) -> bool:
        """*Unstable angina* and *fever without rash* are there, but *no wheeze* is not."""
        if not inner_cue:
            return False
        cue = inner_cue[0]
        following = self._text[cue.end : cue.end + 1]
        is_prefix = following.isalnum() or following in tuple(HYPHENS)
        return is_prefix or self._letters(start, cue.start) > 0

    def _letters(self, start: int, end: int) -> int:
        return sum(map(str.isalnum, self._text[start:end]))
