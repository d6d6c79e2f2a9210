"""What a model answers for one text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from negation_parsing import records
from negation_parsing.annotation import NEGATION, SPECULATION, Sentence, Source
from negation_parsing.errors import InputError
from negation_parsing.spans import Span, SpanNegation, attach_spans


@dataclass(frozen=True)
class Document:
    """A text with its negations in cue order. Every offset indexes `text`.

    `phenomena` are those that the model knows; the list of any other is empty. `fields` holds
    the other keys of a record, such as its id.
    """

    text: str
    negations: tuple[SpanNegation, ...] = ()
    speculations: tuple[SpanNegation, ...] = ()
    phenomena: tuple[str, ...] = (NEGATION,)
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def is_negated(self, start: int | str, end: int | None = None) -> bool:
        """Whether ``text[start:end]``, or any occurrence of a phrase, is in a negation's scope."""
        return self._is_covered(NEGATION, start, end)

    def is_speculated(self, start: int | str, end: int | None = None) -> bool:
        """Like `is_negated`, for speculation."""
        return self._is_covered(SPECULATION, start, end)

    def to_json(self) -> records.Record:
        """The record that `negation-parsing annotate` writes."""
        return records.to_record(Source(self.text, self.fields), self._instances)

    def to_sentences(self) -> list[Sentence]:
        """The labelled sentences, which `write_corpus` and `score` take."""
        sentences = list(records.read_source({**self.fields, "text": self.text})[1])
        return attach_spans(sentences, self._instances) if sentences else []

    def __str__(self) -> str:
        """A line for each instance, as ``[He was] {un}[<happy>].``, and each sentence with none."""
        from negation_parsing.reports.terminal import marked_lines

        return "\n".join(line for one in self.to_sentences() for line in marked_lines(one))

    def _repr_html_(self) -> str:
        from negation_parsing.reports import notebook_html

        return notebook_html(self.to_sentences())

    @property
    def _instances(self) -> dict[str, tuple[SpanNegation, ...]]:
        both = {NEGATION: self.negations, SPECULATION: self.speculations}
        return {name: both[name] for name in self.phenomena}

    def _is_covered(self, phenomenon: str, start: int | str, end: int | None) -> bool:
        if phenomenon not in self.phenomena:
            raise InputError(f"this model does not mark {phenomenon}")
        if isinstance(start, str):
            words = r"\s+".join(map(re.escape, start.split()))
            found = re.finditer(rf"(?<!\w){words}(?!\w)", self.text, re.IGNORECASE)
            places = [one.span() for one in found if one[0]]
            if not places:
                raise InputError(f"the text does not have the words {start!r}")
        elif end is not None and 0 <= start <= end <= len(self.text):
            places = [(start, end)]
        else:
            raise InputError(
                f"{start}-{end} is not a stretch of the {len(self.text)}-character text"
            )
        spans = [Span(*place, self.text[slice(*place)]) for place in places]
        return any(in_scope(self._instances[phenomenon], spans))


def in_scope(instances: Iterable[SpanNegation], spans: Sequence[Span]) -> list[bool]:
    """For spans in text order that do not overlap: whether one scope holds most of each."""
    starts, ends = [span.start for span in spans], [span.end for span in spans]
    answers = [False] * len(spans)
    for one in instances:
        if one.scope:
            first, last = one.scope[0].start, one.scope[-1].end
            for index in range(bisect_right(ends, first), bisect_left(starts, last)):
                span = spans[index]
                beside_cue = _letters(span, [span]) - _letters(span, one.cue)
                answers[index] |= 2 * _letters(span, one.scope) > beside_cue
    return answers


def _letters(span: Span, part: Iterable[Span]) -> int:
    """How many letters and digits of `span` lie in `part`."""
    return sum(
        character.isalnum()
        for start, end, _ in part
        if end > span.start
        for character in span.text[max(start - span.start, 0) : end - span.start]
    )
