"""The records of JSON Lines, of a JSON array, or of indented objects one after another."""

import json
import re
from collections.abc import Iterable, Iterator

from negation_parsing.common import json_values
from negation_parsing.documents import records
from negation_parsing.errors import InputError
from negation_parsing.inference.input_record import UNDECODED, InputRecord

_OBJECT_START = r"""\{\s*(["'}]|$)"""
_STRING_ITEM = r'"[^"\\]*(\\.[^"\\]*)*"\s*(,|\]?\s*$)'
_JSON_START = re.compile(rf"\s*({_OBJECT_START}|\[\s*({_OBJECT_START}|{_STRING_ITEM}|\]\s*$))")
_SPACE = re.compile(r"\s*")


def starts_like_json(head: str) -> bool:
    return bool(_JSON_START.match(head))


def spans_lines(head: str) -> bool:
    """Whether JSON that begins with `head` is an array or is indented, and so not JSON Lines."""
    return head.lstrip().startswith("[") or head.strip().partition("\n")[0].strip() == "{"


def line_entries(
    lines: Iterable[str], name: str, undecoded: str, first_line: int = 1
) -> Iterator[InputRecord]:
    """`undecoded` is the fault of a line with a bad byte."""
    for number, line in enumerate(lines, first_line):
        location = f"{name}:{number}"
        if UNDECODED.search(line):
            yield InputRecord({}, location, undecoded)
        elif line.strip():
            try:
                yield InputRecord(records.parse_record(line.removeprefix("\ufeff")), location)
            except InputError as error:
                yield InputRecord({}, location, error.cause)


def document_entries(text: str, name: str, undecoded: str) -> Iterator[InputRecord]:
    """An array's items are objects or strings. Nothing after a fault of syntax can be read."""
    cursor = _Cursor(text, name)
    if not cursor.take("["):
        while cursor.position < len(text):
            yield cursor.read_entry("", undecoded)
        return
    items: list[InputRecord] = []
    while not cursor.take("]"):
        if items and not cursor.take(","):
            raise InputError("invalid JSON: expected ',' or ']' after an item", cursor.location)
        items.append(cursor.read_entry(f", item {len(items) + 1}", undecoded))
    # Label Studio leaves a key out of the tasks that have nothing under it.
    keys = {key for item in items for key in item.fields}
    yield from (item._replace(optional_keys=keys) for item in items)
    if cursor.position < len(text):
        raise InputError(
            "more follows the JSON array; JSON Lines has an object on each line", cursor.location
        )


class _Cursor:
    """A place in a JSON text, never on white space."""

    def __init__(self, text: str, name: str) -> None:
        self._text, self._name, self._line = text, name, 1
        self.position = 0
        self._move_to(0)

    @property
    def location(self) -> str:
        return f"{self._name}:{self._line}"

    def take(self, mark: str) -> bool:
        found = self._text.startswith(mark, self.position)
        if found:
            self._move_to(self.position + 1)
        return found

    def read_entry(self, item: str, undecoded: str) -> InputRecord:
        start, location = self.position, self.location + item
        try:
            value, end = json_values.DECODER.raw_decode(self._text, start)
        except json.JSONDecodeError as error:
            is_undecoded = UNDECODED.search(self._text, max(start - 1, 0), error.pos + 8)
            cause = undecoded if is_undecoded else json_values.syntax_fault(error)
            raise InputError(cause, f"{self._name}:{error.lineno}") from None
        except RecursionError:
            raise InputError(json_values.TOO_DEEP, location) from None
        except InputError as error:
            raise error.at(location) from None
        self._move_to(end)
        if UNDECODED.search(self._text, start, end):
            return InputRecord({}, location, undecoded)
        try:
            record = records.check_record({"text": value} if isinstance(value, str) else value)
        except InputError as error:
            return InputRecord({}, location, error.cause)
        return InputRecord(record, location)

    def _move_to(self, position: int) -> None:
        space = _SPACE.match(self._text, position)
        assert space
        self._line += self._text.count("\n", self.position, space.end())
        self.position = space.end()
