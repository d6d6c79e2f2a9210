"""JSON that any other program can read back: finite numbers, at a bounded depth."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any, TextIO
from uuid import UUID

from negation_parsing.errors import InputError

MAX_DEPTH = 100
TOO_DEEP = f"the JSON is nested too deeply; the limit is {MAX_DEPTH} levels"
# Files that were joined may each have begun with a byte order mark.
_SPACE = re.compile(r"[\s\ufeff]*")


def _float(literal: str) -> float | None:
    """JSON has no NaN, but Python writes one for a missing value."""
    number = float(literal)
    if math.isinf(number):
        raise InputError("a number is too large for JSON; write it as a string")
    return None if math.isnan(number) else number


def _integer(literal: str) -> int:
    try:
        return int(literal)
    except ValueError:
        raise InputError("the JSON holds an overlong number") from None


DECODER = json.JSONDecoder(parse_float=_float, parse_int=_integer, parse_constant=_float)


def syntax_fault(error: json.JSONDecodeError) -> str:
    return f"invalid JSON at column {error.colno}: {error.msg}"


class JsonCursor:
    """Reads the values of a JSON text one by one, and knows the line of each."""

    def __init__(self, text: str, name: str, start: int = 0) -> None:
        self._text, self._name, self._line = text, name, 1
        self.position = 0
        self._move_to(start)

    @property
    def location(self) -> str:
        return f"{self._name}:{self._line}"

    def value(self) -> Any:
        try:
            value, end = DECODER.raw_decode(self._text, self.position)
        except json.JSONDecodeError as error:
            # A line that is cut short shows only at the next record, or at the end of the file.
            unexpected = self._text[error.pos : error.pos + 1]
            is_between_records = error.colno == 1 and unexpected in ("{", "")
            if is_between_records and self._text.startswith("{", self.position):
                raise InputError("invalid JSON: this record is not closed", self.location) from None
            raise InputError(syntax_fault(error), f"{self._name}:{error.lineno}") from None
        except RecursionError:
            raise InputError(TOO_DEEP, self.location) from None
        except InputError as error:
            raise error.at(self.location) from None
        self._move_to(end)
        return value

    def items(self) -> Iterator[int]:
        """Stop at each item of the array just opened, with its number, for `value` to read it."""
        number = 0
        while not self.take("]"):
            if number and not self.take(","):
                raise InputError("invalid JSON: expected ',' or ']' after an item", self.location)
            number += 1
            yield number

    def take(self, mark: str) -> bool:
        is_next = self._text.startswith(mark, self.position)
        if is_next:
            self._move_to(self.position + 1)
        return is_next

    def _move_to(self, position: int) -> None:
        space = _SPACE.match(self._text, position)
        assert space
        self._line += self._text.count("\n", self.position, space.end())
        self.position = space.end()


def check_depth(value: Any) -> None:
    """Refuse what Python can only just parse, since it may then fail to write it."""
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
        if not level:
            return
    raise InputError(TOO_DEEP)


def dump(value: Any) -> str:
    """A table's dates and decimals become strings, and its NaN null."""
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=_as_text)
    except InputError:
        raise
    except ValueError:
        finite = DECODER.decode(json.dumps(value, default=_as_text))
        return json.dumps(finite, ensure_ascii=False)


def write_array(items: Iterable[str], stream: TextIO) -> None:
    """Write lines of JSON as one array, with an item on each line."""
    stream.write("[")
    for number, item in enumerate(items):
        stream.write((",\n" if number else "\n") + item.rstrip())
    stream.write("\n]\n")


def _as_text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal | UUID | timedelta):
        return str(value)
    raise InputError(f"only Parquet output can hold a value of type {type(value).__name__}")
