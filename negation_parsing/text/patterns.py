"""Characters and pieces of regular expressions that several modules here share."""

import re
from collections.abc import Iterable

# These count as spaces: NUL, zero-width spaces and joiners of words, and marks of direction.
INVISIBLE = (
    "\x00\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\ufeff"
)
LINE_BREAKS = "\r\n\f\v\x85\u2028\u2029"
LETTER = r"[^\W\d_]"
SPACE_IN_LINE = rf"[^\S{LINE_BREAKS}]"

_INVISIBLE = re.compile(f"[{INVISIBLE}]")


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of `words`, in any case."""
    return f"(?i:{'|'.join(map(re.escape, sorted(words)))})"


def blank_invisible(text: str) -> str:
    """A copy of the same length, with a space for each invisible character."""
    if text.isascii():
        return text.replace("\x00", " ")
    return _INVISIBLE.sub(" ", text)
