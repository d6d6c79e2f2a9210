"""Where a phrase occurs in a text, as whole words and in any letter case or spacing."""

import re
import unicodedata
from collections import defaultdict

# A combining accent belongs to its word, though it is no word character to `re`.
_IN_WORD = r"[\w\u0300-\u036f]"
_WORD_OR_MARK = re.compile(rf"{_IN_WORD}+|\S")


class PhraseIndex:
    """Reads the text once, so that a search tries only the places of the phrase's first word."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts: defaultdict[str, list[int]] = defaultdict(list)
        for word in _WORD_OR_MARK.finditer(text):
            self._starts[_caseless(word[0])].append(word.start())

    def find(self, phrase: str) -> list[tuple[int, int]]:
        words = r"\s+".join(map(_in_any_normal_form, phrase.split()))
        pattern = re.compile(rf"(?<!{_IN_WORD}){words}(?!{_IN_WORD})", re.IGNORECASE)
        first_words = filter(None, map(_WORD_OR_MARK.search, _normal_forms(phrase)))
        keys = {_caseless(word[0]) for word in first_words}
        starts = sorted(start for key in keys for start in self._starts.get(key, ()))
        return [match.span() for start in starts if (match := pattern.match(self._text, start))]


def _caseless(word: str) -> str:
    """As to `re`, the Turkish dotted and dotless i are the letter i."""
    return word.upper().casefold().replace("\u0307", "")


def _normal_forms(text: str) -> set[str]:
    return {text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)}


def _in_any_normal_form(word: str) -> str:
    """A pattern for `word`, whether its accents are characters of their own or not."""
    return f"(?:{'|'.join(map(re.escape, sorted(_normal_forms(word))))})"
