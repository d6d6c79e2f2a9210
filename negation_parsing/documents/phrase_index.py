"""Where a phrase occurs in a text, as whole words, however either of them is typeset."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache

from negation_parsing.text.patterns import INVISIBLE

# A combining accent and a soft hyphen belong to their word, though not to the `\w` of `re`.
_WORD_OR_MARK = re.compile(
    rf"\w(?:[\w\u0300-\u036f\u3099\u309a]|\xad(?:\r?\n)?(?=\w))*|[^\s\xad{INVISIBLE}]"
)
_PLAIN = str.maketrans(
    dict.fromkeys("’‘ʼ´`′＇\x91\x92", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\xad\r\n", "")
)


class PhraseIndex:
    """Reads the text once, so that a search tries only the places of the phrase's first word."""

    def __init__(self, text: str) -> None:
        self._text, self._spans = text, _word_spans(text)
        self._words = [folded(text[start:end]) for start, end in self._spans]
        self._positions: defaultdict[str, list[int]] = defaultdict(list)
        for position, word in enumerate(self._words):
            self._positions[word].append(position)

    def find(self, phrase: str) -> list[tuple[int, int]]:
        words = [folded(phrase[start:end]) for start, end in _word_spans(phrase)]
        firsts = self._positions.get(words[0], ()) if words else ()
        places = (
            (self._spans[first][0], self._spans[first + len(words) - 1][1])
            for first in firsts
            if self._words[first : first + len(words)] == words
        )
        return [(start, end) for start, end in places if self._stands_apart(start, end)]

    def _stands_apart(self, start: int, end: int) -> bool:
        """A phrase that begins or ends with a mark must not be joined to a word there."""
        neighbours = self._text[max(start - 1, 0) : start] + self._text[end : end + 1]
        return not any(character.isalnum() and character != "ʼ" for character in neighbours)


def _word_spans(text: str) -> list[tuple[int, int]]:
    # To `re`, the modifier letter apostrophe is a letter.
    return [match.span() for match in _WORD_OR_MARK.finditer(text.replace("ʼ", "'"))]


@lru_cache(1 << 14)
def folded(word: str) -> str:
    """One spelling for all letter cases, ligatures and encodings of accents and punctuation."""
    plain = unicodedata.normalize("NFKC", word.translate(_PLAIN))
    # Going through capitals joins the Turkish dotless i with i; the dotted one keeps a dot.
    return plain.upper().casefold().replace("\u0307", "")
