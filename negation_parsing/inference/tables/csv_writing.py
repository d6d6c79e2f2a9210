"""Answers as CSV that a spreadsheet opens, with users' text as text."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from negation_parsing.common import json_values
from negation_parsing.documents.records import ANNOTATION_KEYS, ERROR, Record, free_name, key_like
from negation_parsing.errors import InputError
from negation_parsing.inference.answers import Answer, BadRecord
from negation_parsing.inference.tables import rows
from negation_parsing.inference.tables.layout import Layout
from negation_parsing.inference.tables.spool import spooled

NUMBER = "record"
# Repeating a long document in each of its rows would make the table grow with its square.
_MAX_REPEATED_CHARACTERS = 2000
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@－＝＋＠]")
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?")


def write_csv(answers: Iterable[Answer], stream: TextIO, layout: Layout, delimiter: str) -> None:
    """A record's number and its own keys, and then an instance or an entity."""
    given: dict[str, None] = {}
    added = dict.fromkeys(rows.ENTITY_COLUMNS if layout.entities else rows.INSTANCE_COLUMNS)

    def split() -> Iterator[tuple[Record, list[Record]]]:
        for answer in answers:
            try:
                fields, found = _fields_and_rows(answer, layout)
            except InputError as error:
                raise error.at(answer.given.location) from None
            given.update(dict.fromkeys(fields))
            for row in found:
                added.update(dict.fromkeys(row))
            yield fields, found

    with spooled(split()) as records:
        if layout.errors:
            added.pop(ERROR, None)
            added[ERROR] = None
        writer = csv.writer(stream, delimiter=delimiter)
        writer.writerow(map(cell, _header([*given], [*added])))
        for number, (fields, found) in enumerate(records, 1):
            cells = [cell(fields.get(name)) for name in given]
            for row in found or [{}]:
                writer.writerow([number, *cells, *(cell(row.get(name)) for name in added)])
                cells = [text if len(text) <= _MAX_REPEATED_CHARACTERS else "" for text in cells]


def cell(value: Any) -> str:
    """An apostrophe goes before text that a spreadsheet would run as a formula."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, bytes | dict | list | tuple):
        value = json_values.dump(value)
    # Some readers stop at a NUL, and others drop it and so uncover a formula.
    text = str(value).replace("\0", " ").encode("utf-8", "backslashreplace").decode("utf-8")
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def is_our_header(names: Sequence[str]) -> bool:
    ours = (rows.INSTANCE_COLUMNS, rows.ENTITY_COLUMNS)
    return NUMBER in names[:1] and any({*columns} <= {*names} for columns in ours)


def _fields_and_rows(answer: Answer, layout: Layout) -> tuple[Record, list[Record]]:
    result = answer.result
    fields = {key: value for key, value in result.fields.items() if key not in ANNOTATION_KEYS}
    if isinstance(result, BadRecord):
        return fields, [{ERROR: str(result.error)}]
    # Otherwise it would repeat the text's own column.
    if not layout.text_column or layout.text_column.lower() == "text":
        fields["text"] = result.text
    if layout.entities:
        fields.pop(key_like(layout.entities, fields), None)
        return fields, rows.entity_rows(result)
    return fields, rows.instance_rows(result)


def _header(given: list[str], added: list[str]) -> list[str]:
    """A user's column that has the name of one of ours is renamed."""
    ours = {NUMBER, *added}
    taken = dict.fromkeys([*ours, *given])
    renamed = [free_name(name, taken) if name in ours else name for name in given]
    return [NUMBER, *renamed, *added]
