"""The one way from a text to its answer, behind every front end."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from negation_parsing.documents.document import Document
from negation_parsing.documents.entities import read_entities
from negation_parsing.documents.input_record import InputRecord
from negation_parsing.documents.records import (
    ERROR,
    UNREAD_KEY,
    Record,
    set_aside,
    without_phenomena,
)
from negation_parsing.documents.terms import Terms
from negation_parsing.errors import InputError
from negation_parsing.inference.entities import add_flags
from negation_parsing.inference.findings import making_room, with_findings
from negation_parsing.inference.model_interface import DocumentModel
from negation_parsing.text import segment

_BLANK = Document("", segment(""))


@dataclass(frozen=True)
class BadRecord:
    """What stands in a `Document`'s place with ``on_error="record"``.

    It has no `negations`, so that a text that was not read never passes for one without any.
    """

    error: InputError
    fields: Mapping[str, Any]

    def to_json(self) -> Record:
        """The record that `negation-parsing annotate --on-error record` writes."""
        return {**set_aside(self.fields, [ERROR]), ERROR: str(self.error)}


class Answer(NamedTuple):
    given: InputRecord
    result: Document | BadRecord


def answer(
    model: DocumentModel,
    records: Iterable[InputRecord],
    *,
    text_column: str | None = None,
    entities: str | None = None,
    terms: Terms | None = None,
    on_error: str = "stop",
) -> Iterator[Answer]:
    """An answer for each record, lazily and in order. The options are those of `annotate`.

    A bad record raises its `InputError` once all before it are answered, or with
    ``on_error="record"`` gets a `BadRecord`.
    """
    waiting: deque[tuple[InputRecord, InputError | None]] = deque()

    def documents() -> Iterator[Document]:
        for given in records:
            try:
                document, fault = _read(given, model, text_column, entities), None
            except InputError as error:
                # A blank document keeps the record's place in the model's batches.
                document, fault = _BLANK, error
            waiting.append((given, fault))
            yield document
            if fault and on_error == "stop":
                return

    for annotated in model.annotate_documents(documents()):
        given, fault = waiting.popleft()
        result = fault or annotated
        if isinstance(result, Document):
            result = _flagged(result, terms)
        if isinstance(result, Document):
            yield Answer(given, result)
        elif on_error == "stop":
            raise result.at(given.location)
        else:
            fields = without_phenomena(given.fields, model.phenomena)
            fields = making_room(fields) if terms else fields
            yield Answer(given, BadRecord(result.at(given.location), fields))


def _flagged(document: Document, terms: Terms | None) -> Document | InputError:
    try:
        add_flags(document, document.entities)
        return with_findings(document, terms)
    except InputError as error:
        return error


def counting_unanswered(answers: Iterable[Answer], counts: Counter[str]) -> Iterator[Answer]:
    """Count the bad records under ``error``, and the texts that were not read by their reason."""
    for each in answers:
        if isinstance(each.result, BadRecord):
            counts[ERROR] += 1
        elif each.result.unread_because:
            counts[each.result.unread_because] += 1
        yield each


def _read(
    given: InputRecord, model: DocumentModel, text_column: str | None, entities: str | None
) -> Document:
    document = given.document(model.language, text_column)
    if UNREAD_KEY in document.fields:
        # That was an earlier model's reason.
        fields = {key: value for key, value in document.fields.items() if key != UNREAD_KEY}
        document = replace(document, fields=fields)
    if not entities:
        return document
    fields, listed = read_entities(document.fields, entities, document.text, given.optional_keys)
    return replace(document, fields=fields, entities=listed)
