"""Reading a file that is one JSON array of sentences, and knowing the line of each."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from negation_parsing.common.files import read_text, with_plain_line_ends
from negation_parsing.common.json_values import JsonCursor
from negation_parsing.errors import InputError


def objects_in(path: Path, key: str = "") -> Iterator[tuple[dict[str, Any], str]]:
    """Each object with its file and line. The array is the whole file, or the value of `key`."""
    text = with_plain_line_ends(read_text(path))
    whole = JsonCursor(text, str(path))
    whole.value()
    if whole.position < len(text):
        raise InputError("invalid JSON: more follows its end", whole.location)
    opening = re.search(rf'"{key}"\s*:\s*\[' if key else r"\A\s*\[", text)
    if not opening:
        raise InputError("expected a JSON array of sentences", f"{path}:1")
    cursor = JsonCursor(text, str(path), opening.end())
    for _ in cursor.items():
        location, item = cursor.location, cursor.value()
        if not isinstance(item, dict):
            raise InputError("expected a JSON object for each sentence", location)
        yield item, location
