"""The record that is written for a text: its answer, or the error in its place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from negation_parsing.documents.document import Document
from negation_parsing.documents.records import Record, without_phenomena
from negation_parsing.errors import InputError
from negation_parsing.inference.entities import with_flags
from negation_parsing.inference.streaming import Backend, Failure, language_of
from negation_parsing.inference.tables.layout import ERROR, Layout
from negation_parsing.text.languages import ENGLISH


@dataclass(frozen=True)
class BadRecord:
    """What stands in a `Document`'s place with ``on_error="record"``.

    It has no `negations`, so that a text that was not read never passes for one without any.
    """

    error: InputError
    fields: Mapping[str, Any]

    @classmethod
    def of(cls, failure: Failure, phenomena: Sequence[str]) -> "BadRecord":
        return cls(failure.error, without_phenomena(failure.fields, phenomena))

    def to_json(self) -> Record:
        """The record that `negation-parsing annotate --on-error record` writes."""
        return {**self.fields, ERROR: str(self.error)}


def layout_for(backend: Backend, errors: bool, entities: str | None, column: str | None) -> Layout:
    marks_targets = getattr(backend, "marks_targets", False)
    language = language_of(backend)
    if language != ENGLISH:
        # A graph file lists these, and the model may have learned more than its language has.
        language = replace(language, affixes=getattr(backend, "affixes", language.affixes))
    return Layout(backend.phenomena, marks_targets, errors, entities, column, language)


def record_of(answer: Document | Failure, layout: Layout) -> Record:
    if isinstance(answer, Failure):
        if not layout.errors:
            raise answer.error
        return BadRecord.of(answer, layout.phenomena).to_json()
    record = answer.to_json()
    if layout.entities:
        record[layout.entities] = with_flags(answer, layout.entities)
    return record
