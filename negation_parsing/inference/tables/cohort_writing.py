"""Verdicts as CSV: a row for each record, a column for each concept, and the text last."""

import csv
from collections.abc import Iterable, Iterator
from typing import TextIO

from negation_parsing.documents.records import ANNOTATION_KEYS, ERROR, Record, free_name, key_like
from negation_parsing.documents.verdicts import FINDINGS
from negation_parsing.inference.answers import Answer, BadRecord
from negation_parsing.inference.tables.columns import AnswerColumns
from negation_parsing.inference.tables.csv_writing import NUMBER, cell, header_of
from negation_parsing.inference.tables.rows import Verdicts, concept_columns
from negation_parsing.inference.tables.spool import spooled

_NO_VERDICTS = Verdicts({}, "")


def write_cohort(
    answers: Iterable[Answer], stream: TextIO, columns: AnswerColumns, delimiter: str
) -> None:
    assert columns.terms
    given: dict[str, None] = {}
    mentioned: set[str] = set()

    def split() -> Iterator[tuple[Record, Verdicts, str]]:
        for answer in answers:
            fields = _own_fields(answer, columns)
            if isinstance(answer.result, BadRecord):
                verdicts, error = _NO_VERDICTS, fields.pop(ERROR)
            else:
                verdicts, error = Verdicts.of(answer.result), ""
            given.update(dict.fromkeys(fields))
            mentioned.update(verdicts.listed)
            yield fields, verdicts, error

    with spooled(split()) as records:
        errors = [ERROR] if columns.errors else []
        concepts = concept_columns(columns.terms, mentioned, [NUMBER, *errors])
        text_key = key_like(columns.text_column or "text", given)
        first = [key for key in given if key != text_key]
        last = [key for key in given if key == text_key]
        ours = [*concepts.values(), *errors]
        names = header_of(first + last, ours)[1 : 1 + len(given)]
        writer = csv.writer(stream, delimiter=delimiter)
        writer.writerow(map(cell, [NUMBER, *names[: len(first)], *ours, *names[len(first) :]]))
        for number, (fields, verdicts, error) in enumerate(records, 1):
            before, after = ([cell(fields.get(key)) for key in keys] for keys in (first, last))
            own_error = [cell(error)] if errors else []
            writer.writerow([number, *before, *verdicts.row(concepts), *own_error, *after])


def _own_fields(answer: Answer, columns: AnswerColumns) -> Record:
    """Here the verdicts are columns, so a user's own ``findings`` can keep that name."""
    record, displaced = columns.record(answer), free_name(FINDINGS, answer.given.fields)
    fields = {
        FINDINGS if key == displaced else key: value
        for key, value in record.items()
        if key not in (*ANNOTATION_KEYS, FINDINGS)
    }
    others = [key for key in fields if key != "text"]
    if key_like(columns.text_column or "text", others) in others:
        fields.pop("text", None)  # It would repeat the text's own column.
    return fields
