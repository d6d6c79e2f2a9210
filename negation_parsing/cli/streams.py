"""The standard streams, which may be closed, full, or a terminal that obeys escape codes."""

import io
import os
import re
import sys
from typing import Any, NoReturn

from negation_parsing.errors import InputError

# All control characters but the tab and the line feed.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def spell_out_controls(text: str) -> str:
    r"""`text` with its control characters spelled out, as ``\x1b``, so that none takes effect."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def prepare() -> None:
    """Write UTF-8, and make the use of a closed stream, which Python sets to None, an error."""
    if sys.stdin is None:
        sys.stdin = io.TextIOWrapper(_Closed("standard input"), "utf-8")
    if sys.stdout is None:
        sys.stdout = io.TextIOWrapper(_Closed("standard output"), "utf-8", write_through=True)
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def drop_unwritable_output() -> None:
    """Python would otherwise try it again at exit, and print the exception."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Closed(io.RawIOBase):
    def __init__(self, name: str) -> None:
        self.name = name

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> NoReturn:
        raise InputError("this is closed; name a file to read", self.name)

    def write(self, data: Any) -> NoReturn:
        raise InputError("this is closed, so the result has nowhere to go", self.name)
