"""Reading a file that is one JSON array of sentences, and knowing the line of each."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from negation_parsing.common.files import read_text, with_plain_line_ends
from negation_parsing.common.json_values import DECODER, TOO_DEEP, syntax_fault
from negation_parsing.errors import InputError

_SEPARATOR = re.compile(r"[\s,]*")


def objects_in(path: Path, key: str = "") -> Iterator[tuple[dict[str, Any], str]]:
    """Each object with its file and line. The array is the whole file, or the value of `key`."""
    text = with_plain_line_ends(read_text(path))
    _check_syntax(text, path)
    opening = re.search(rf'"{key}"\s*:\s*\[' if key else r"\A\s*\[", text)
    if not opening:
        raise InputError("expected a JSON array of sentences", f"{path}:1")
    line, counted_to, position = 1, 0, opening.end()
    while True:
        if separator := _SEPARATOR.match(text, position):
            position = separator.end()
        if text[position] == "]":
            return
        line += text.count("\n", counted_to, position)
        counted_to = position
        item, position = DECODER.raw_decode(text, position)
        if not isinstance(item, dict):
            raise InputError("expected a JSON object for each sentence", f"{path}:{line}")
        yield item, f"{path}:{line}"


def _check_syntax(text: str, path: Path) -> None:
    try:
        DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(syntax_fault(error), f"{path}:{error.lineno}") from None
    except RecursionError:
        raise InputError(TOO_DEEP, str(path)) from None
    except InputError as error:
        raise error.at(str(path)) from None
