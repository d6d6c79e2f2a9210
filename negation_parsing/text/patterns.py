"""Characters and pieces of regular expressions that several modules here share."""

import re
from collections.abc import Iterable
from functools import cache

# These count as spaces: NUL, zero-width spaces and joiners of words, and marks of direction.
INVISIBLE = (
    "\x00\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\ufeff"
)
# How many languages keep their compiled patterns at once.
CACHED_LANGUAGES = 16
LINE_BREAKS = "\r\n\f\v\x85\u2028\u2029"
LETTER = r"[^\W\d_]"
SPACE_IN_LINE = rf"[^\S{LINE_BREAKS}]"

# Latin, Greek, Cyrillic and Armenian lie below this code point.
_END_OF_CASED_ALPHABETS = 0x590
_INVISIBLE = re.compile(f"[{INVISIBLE}]")


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of `words`, in any case. Without words it never matches."""
    return f"(?i:{'|'.join(map(re.escape, sorted(words))) or '(?!)'})"


def escaped(characters: Iterable[str]) -> str:
    """The characters as they must be written between a pattern's square brackets."""
    return "".join(map(re.escape, sorted(characters)))


@cache
def letter_cases(ascii_only: bool) -> tuple[str, str]:
    """Patterns for a capital and for a small letter."""
    if ascii_only:
        return "[A-Z]", "[a-z]"
    letters = list(map(chr, range(_END_OF_CASED_ALPHABETS)))
    capitals, small = filter(str.isupper, letters), filter(str.islower, letters)
    return f"[{''.join(capitals)}]", f"[{''.join(small)}]"


def blank_invisible(text: str) -> str:
    """A copy of the same length, with a space for each invisible character."""
    if text.isascii():
        return text.replace("\x00", " ")
    return _INVISIBLE.sub(" ", text)
