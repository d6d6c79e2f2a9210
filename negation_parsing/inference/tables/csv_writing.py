"""Answers as CSV that a spreadsheet opens, with users' text as text."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from negation_parsing.common import json_values
from negation_parsing.common.files import atomic_output
from negation_parsing.documents.records import ANNOTATION_KEYS, ERROR, Record, free_name, key_like
from negation_parsing.errors import InputError
from negation_parsing.inference.answers import Answer, BadRecord
from negation_parsing.inference.tables import rows
from negation_parsing.inference.tables.columns import AnswerColumns
from negation_parsing.inference.tables.spool import spooled

NUMBER = "record"
# Repeating a long document in each of its rows would make the table grow with its square.
_MAX_REPEATED_CHARACTERS = 2000
# Excel's limit, in UTF-16 units.
_MAX_CELL_UNITS = 32_767
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@－＝＋＠]")
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?")


@contextmanager
def csv_output(name: str) -> Iterator[TextIO]:
    with atomic_output(name) as stream:
        # Without a byte order mark, Excel takes a file to be in the system's old encoding.
        if name != "-":
            stream.write("\ufeff")
        yield stream


def write_csv(
    answers: Iterable[Answer], stream: TextIO, columns: AnswerColumns, delimiter: str
) -> None:
    """Write a row for each instance or entity, after its record's number and own keys."""
    given: dict[str, None] = {}
    added = dict.fromkeys(rows.ENTITY_COLUMNS if columns.entities else rows.INSTANCE_COLUMNS)

    def split() -> Iterator[tuple[Record, list[Record]]]:
        for answer in answers:
            try:
                fields, own_rows = _fields_and_rows(answer, columns)
            except InputError as error:
                raise error.at(answer.given.location) from None
            given.update(dict.fromkeys(fields))
            for row in own_rows:
                added.update(dict.fromkeys(row))
            yield fields, own_rows

    with spooled(split()) as records:
        writer = csv.writer(stream, delimiter=delimiter)
        if columns.errors:
            added.pop(ERROR, None)
            added[ERROR] = None
        writer.writerow(map(cell, header_of([*given], [*added])))
        for number, (fields, own_rows) in enumerate(records, 1):
            cells = [cell(fields.get(name)) for name in given]
            for row in own_rows or [{}]:
                writer.writerow([number, *cells, *(cell(row.get(name)) for name in added)])
                cells = [text if len(text) <= _MAX_REPEATED_CHARACTERS else "" for text in cells]


def cell(value: Any) -> str:
    """`value` as text that a spreadsheet can hold, and will not run as a formula."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, bytes | dict | list | tuple):
        value = json_values.dump(value)
    # Some readers stop at a NUL, and others drop it and so uncover a formula.
    text = str(value).replace("\0", " ").encode("utf-8", "backslashreplace").decode("utf-8")
    if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text):
        text = f"'{text}"
    if len(units := text.encode("utf-16-le")) <= 2 * _MAX_CELL_UNITS:
        return text
    notice = f" [cut here, of {len(text):,} characters; JSON Lines and Parquet hold them all]"
    return units[: 2 * (_MAX_CELL_UNITS - len(notice))].decode("utf-16-le", "ignore") + notice


def is_our_header(names: Sequence[str]) -> bool:
    ours = (rows.INSTANCE_COLUMNS, rows.ENTITY_COLUMNS)
    return NUMBER in names[:1] and any({*columns} <= {*names} for columns in ours)


def _fields_and_rows(answer: Answer, columns: AnswerColumns) -> tuple[Record, list[Record]]:
    result = answer.result
    record = columns.record(answer)
    fields = {key: value for key, value in record.items() if key not in ANNOTATION_KEYS}
    if isinstance(result, BadRecord):
        return fields, [{ERROR: fields.pop(ERROR)}]
    if key_like(columns.text_column or "text", fields) in fields.keys() - {"text"}:
        del fields["text"]  # It would repeat the text's own column.
    if columns.entities:
        fields.pop(key_like(columns.entities, fields), None)
        return fields, rows.entity_rows(result, result.entities)
    return fields, rows.instance_rows(result)


def header_of(given: list[str], added: list[str]) -> list[str]:
    """A user's column that has the name of one of ours is renamed."""
    ours = {NUMBER, *added}
    taken = dict.fromkeys([*ours, *given])
    renamed = [free_name(name, taken) if name in ours else name for name in given]
    return [NUMBER, *renamed, *added]
