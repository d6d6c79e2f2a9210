"""Placing a brat file's offsets in its text. Tools differ in how they count characters."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from itertools import product

from negation_parsing.corpora.formats.brat.ann_file import Entity
from negation_parsing.corpora.formats.brat.links import Ranges
from negation_parsing.documents.spans import quote_fault
from negation_parsing.errors import InputError

BOM = "\ufeff"
# A line end, or a character such as an emoji, which is two units in UTF-16.
_COUNTED_VARIOUSLY = re.compile(r"(\r\n?|\n)|[\U00010000-\U0010ffff]")


class _Counting:
    """One way to count. A `line_end_width` of None is the line end's length as saved."""

    def __init__(
        self, text: str, bom_width: int, line_end_width: int | None, emoji_width: int
    ) -> None:
        self._text = text
        # Places after which the count and the text run in step again.
        self._counted, self._real = [bom_width], [0]
        for match in _COUNTED_VARIOUSLY.finditer(text):
            width = (line_end_width or len(match[0])) if match[1] else emoji_width
            self._counted.append(self._counted[-1] + match.start() - self._real[-1] + width)
            self._real.append(match.end())

    def ranges(self, entity: Entity) -> Ranges:
        return [(self._place(start), self._place(end)) for start, end in entity.ranges]

    def fault(self, entity: Entity) -> str:
        """Why the entity's offsets do not fit the text, or an empty string."""
        ranges = self.ranges(entity)
        for (start, end), given in zip(ranges, entity.ranges, strict=True):
            if not start < end <= len(self._text):
                length = len(self._text)
                return f"{given[0]}-{given[1]} is not a span of the {length}-character text"
        covered = " ".join(self._text[start:end] for start, end in ranges)
        fault = quote_fault(covered.lstrip(BOM), entity.quote.lstrip(BOM))
        return fault and f"the span {fault}"

    def _place(self, offset: int) -> int:
        index = bisect_right(self._counted, offset) - 1
        return self._real[index] + offset - self._counted[index] if index >= 0 else 0


def place(entities: Mapping[str, Entity], text: str) -> dict[str, Ranges]:
    """Each entity's ranges in `text`, by the first way of counting that fits every quotation."""
    faults_by_counting = []
    for bom_width, line_end_width, emoji_width in product((0, 1), (None, 1, 2), (1, 2)):
        counting = _Counting(text, bom_width, line_end_width, emoji_width)
        faults = [
            InputError(fault, entity.location)
            for entity in entities.values()
            if (fault := counting.fault(entity))
        ]
        if not faults:
            return {key: counting.ranges(entity) for key, entity in entities.items()}
        faults_by_counting.append(faults)
    # The likeliest way is the one that fits the most entities.
    raise min(faults_by_counting, key=len)[0]
