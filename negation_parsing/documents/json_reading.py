"""The records of JSON Lines, of a JSON array, or of indented objects one after another."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Literal

from negation_parsing.common import json_values
from negation_parsing.documents import records
from negation_parsing.documents.input_record import UNDECODED, InputRecord, require_decoded
from negation_parsing.errors import InputError

_OBJECT_START = r"""\{\s*(["'}]|$)"""
_STRING_ITEM = r'"[^"\\]*(\\.[^"\\]*)*"\s*(,|\]?\s*$)'
_JSON_START = re.compile(rf"\s*({_OBJECT_START}|\[\s*({_OBJECT_START}|{_STRING_ITEM}|\]\s*$))")


def starts_like_json(lines: Iterable[str]) -> bool:
    """Whether these lines begin an object, or an array of objects or strings."""
    filled = filter(str.strip, lines)
    head = next(filled, "")
    return bool(_JSON_START.match(head + next(filled, "") if head.strip() == "[" else head))


def spans_lines(lines: Iterable[str]) -> bool:
    """Whether this JSON is an array or has an object over several lines, and so is no JSON Lines.

    After a whole first line no more is read, since a pipe may be waiting for its answer.
    """
    filled = filter(str.strip, lines)
    first = next(filled, "").strip()
    if first.startswith("[") or first == "{":
        return True
    if _state(first) != "unfinished":
        return False
    # Two further records cannot both continue a line of JSON Lines that was cut short.
    return _state("".join([first, *islice(filled, 2)]).rstrip()) != "invalid"


def _state(text: str) -> Literal["whole", "unfinished", "invalid"]:
    try:
        json_values.DECODER.raw_decode(text)
    except json.JSONDecodeError as error:
        return "unfinished" if text and error.pos == len(text) else "invalid"
    except (InputError, RecursionError):
        return "invalid"
    return "whole"


def json_lines_records(
    lines: Iterable[str], name: str, undecoded: str, first_line: int = 1
) -> Iterator[InputRecord]:
    """A record for each line that is not blank. `undecoded` is the fault of a bad byte."""
    for number, line in enumerate(lines, first_line):
        location = f"{name}:{number}"
        if UNDECODED.search(line):
            yield InputRecord({}, location, undecoded)
        elif line.strip():
            try:
                yield from _records_in(records.parse_record(line.removeprefix("\ufeff")), location)
            except InputError as error:
                yield InputRecord({}, location, error.cause)


def json_records(text: str, name: str, undecoded: str) -> Iterator[InputRecord]:
    """The items of an array, which are objects or strings, or else objects one after another."""
    cursor = json_values.JsonCursor(text, name)

    def read(location: str) -> list[InputRecord]:
        start = cursor.position
        try:
            value = cursor.value()
        except InputError:
            require_decoded(text, name, undecoded)
            raise
        if UNDECODED.search(text, start, cursor.position):
            return [InputRecord({}, location, undecoded)]
        try:
            fields = records.check_record({"text": value} if isinstance(value, str) else value)
            return _records_in(fields, location)
        except InputError as error:
            return [InputRecord({}, location, error.cause)]

    if not cursor.take("["):
        while cursor.position < len(text):
            yield from read(cursor.location)
        return
    items = [
        each for number in cursor.items() for each in read(f"{cursor.location}, item {number}")
    ]
    # Label Studio leaves a key out of the tasks that have nothing under it.
    keys = {key for item in items for key in item.fields}
    yield from (item._replace(optional_keys=keys) for item in items)
    if cursor.position < len(text):
        raise InputError(
            "more follows the JSON array; JSON Lines has an object on each line", cursor.location
        )


def _records_in(fields: records.Record, location: str) -> list[InputRecord]:
    """The object itself, or each document if it is MedCATtrainer's export."""
    projects: Any = fields.get("projects")
    has_projects = _are_objects(projects) and projects and "text" not in fields
    if not has_projects or not all(_are_objects(each.get("documents")) for each in projects):
        return [InputRecord(fields, location)]
    return [
        InputRecord(document, f"{location}, project {project}, document {number}", source=fields)
        for project, listed in enumerate(projects, 1)
        for number, document in enumerate(listed["documents"], 1)
    ]


def _are_objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
