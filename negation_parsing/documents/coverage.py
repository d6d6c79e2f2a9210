"""Which instances' scopes or targets cover a span of the text."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from negation_parsing.annotation import NEGATION, Negation, Span
from negation_parsing.text.affixes import HYPHENS

Range = tuple[int, int]


def _within(spans: Iterable[Span], start: int, end: int) -> list[Range]:
    """What lies between `start` and `end` of each of the spans that reach there."""
    reaching = (span for span in spans if span.start < end and start < span.end)
    return [(max(span.start, start), min(span.end, end)) for span in reaching]


def _overlaps_any(span: Range, ranges: Iterable[Range]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in ranges)


class _CoveredSpan(NamedTuple):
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
        self._spans = sorted(
            _CoveredSpan(span.start, span.end, index)
            for index, instance in enumerate(instances)
            for span in (instance.target or () if by_target else instance.scope)
        )
        self._starts = [span.start for span in self._spans]
        self._farthest_ends = list(accumulate((span.end for span in self._spans), max))

    def covering(self, start: int, end: int) -> list[int]:
        """The indices of the instances that cover most of the span's letters, cues aside."""
        first, last = bisect_right(self._farthest_ends, start), bisect_left(self._starts, end)
        if first >= last:
            return []
        covered: dict[int, list[Range]] = defaultdict(list)
        for span in self._spans[first:last]:
            if start < span.end:
                covered[span.instance].append((max(span.start, start), min(span.end, end)))
        return [
            index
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
            if self._is_negation and (self._is_prefix(cue_start, cue_end) or not opens_entity):
                return False
            if opens_entity and cue_end <= ranges[0][0]:
                # The *for* of *negative for flu* goes with the cue.
                inner_cue[0] = cue_start, ranges[0][0]
                inner_cue[1:] = [span for span in inner_cue[1:] if span[0] >= ranges[0][0]]
        covered, cue_letters = self._letters(ranges), self._letters(inner_cue)
        letters = self._letters([(start, end)])
        return covered > (letters - cue_letters) / 2

    def _is_prefix(self, cue_start: int, cue_end: int) -> bool:
        """Whether the cue is joined to the next word, or is the *non* of *non tender*."""
        following = self._text[cue_end : cue_end + 1]
        is_non = self._text[cue_start:cue_end].lower() == "non"
        return is_non or following.isalnum() or following in tuple(HYPHENS)

    def _letters(self, ranges: Iterable[Range]) -> int:
        return sum(sum(map(str.isalnum, self._text[start:end])) for start, end in ranges)
