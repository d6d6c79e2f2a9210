"""Span groups that stay right when a later component merges or splits tokens."""

from collections.abc import Iterator, Sequence
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from negation_parsing import annotation


def covering(doc: Doc, start: int, end: int, label: str = "", identifier: str = "") -> Span:
    """The tokens that hold these characters."""
    tokens = doc.char_span(start, end, alignment_mode="expand")
    return Span(doc, tokens.start, tokens.end, label=label, span_id=identifier)


class AlignedGroup(SpanGroup):
    """spaCy's own groups keep the numbers of tokens, which `Doc.retokenize` leaves stale.

    `spans` each come with their id.
    """

    def __init__(
        self, doc: Doc, name: str, label: str, spans: Sequence[tuple[annotation.Span, str]]
    ) -> None:
        self._label, self._spans, self._token_count = label, spans, len(doc)
        super().__init__(doc, name=name, spans=self._covering(doc))

    def __getitem__(self, index: int) -> Span:
        self._align()
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[Span]:
        return (self[index] for index in range(len(self)))

    def to_bytes(self) -> bytes:
        self._align()
        return super().to_bytes()

    def copy(self, doc: Any = None) -> SpanGroup:
        self._align()
        return super().copy(doc)

    def _covering(self, doc: Doc) -> list[Span]:
        return [covering(doc, *span[:2], self._label, name) for span, name in self._spans]

    def _align(self) -> None:
        """A group to which someone has added spans is theirs."""
        if self._token_count != len(self.doc) and len(self) == len(self._spans):
            self._token_count = len(self.doc)
            for index, span in enumerate(self._covering(self.doc)):
                self[index] = span
