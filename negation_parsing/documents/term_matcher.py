"""Where many terms occur in a text, as whole words, in one pass."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from negation_parsing.common.memo import Memo
from negation_parsing.documents.phrase_index import folded
from negation_parsing.text.patterns import INVISIBLE

_APOSTROPHES = "'’‘ʼ´`′＇\x92"
_SOFT_HYPHEN = "\xad"
_LETTER, _ACCENT = r"[^\W_]", "\u0300-\u036f"
_WRAP = r"(?: *\r?\n *)?"
_CLITIC = r"(?i:[sdtm]|ll|ve|re)\b"
# Between two letters, each of these may stand for a space, or for nothing.
_JOINER = re.compile(
    rf"[-\u2010-\u2013\u2212'{INVISIBLE}](?<=[\w{_ACCENT}].)(?!(?<='){_CLITIC})"
    rf"(?:(?<=[-\u2010]){_WRAP})?(?={_LETTER})"
)
_PLAIN = str.maketrans(dict.fromkeys(_APOSTROPHES, "'"))
# No term reaches across a tab or a blank line, so those are tokens too.
_TOKEN = re.compile(
    rf"({_LETTER}+(?:(?:[{_ACCENT}]+|{_SOFT_HYPHEN}+{_WRAP}|(?<=\d)[.,](?=\d)){_LETTER}*)*(?:'{_CLITIC})?"
    rf"|\t|\n[^\S\n]*\n|[^\s'{INVISIBLE}])"
)
# The ring of å and the tilde of ñ make other letters.
_DROPPED = re.compile("[\u0300-\u0302\u0304-\u0309\u030b-\u036f ]|'(?=s$)")
# The hyphens that most likely lie inside a word: at a line's end, and after a prefix.
_PREFIXES = ("non", "pre", "sub", "post", "anti", "peri", "intra", "inter", "extra")
_AFTER_PREFIX = "|".join(rf"(?<=\b{prefix}-)" for prefix in _PREFIXES)
_INNER_HYPHEN = re.compile(rf"-(?<={_LETTER}-)(?:\r?\n|(?i:{_AFTER_PREFIX}))(?={_LETTER})")
_SHORTEST_STEM = 3


class Term(NamedTuple):
    """An abbreviation matches only as it is written, or with an *s*."""

    concept: str
    text: str
    is_abbreviation: bool


class Match(NamedTuple):
    start: int
    end: int
    concept: str


class TermMatcher:
    """`plurals` pairs the ending of a singular with that of its plural, as in ``y|ies``.

    The automaton sees each word without any such ending, and its finds are then checked.
    """

    def __init__(self, terms: Iterable[Term], plurals: Iterable[str]) -> None:
        from ahocorasick_rs import AhoCorasick, Implementation

        self._endings = [pair.partition("|")[::2] for pair in plurals]
        self._letters_of_endings = "s" + "".join(plurals).replace("|", "")
        self._stem_of = Memo(self._stem)
        by_stems: dict[str, list[tuple[Term, Sequence[str]]]] = defaultdict(list)
        for term in terms:
            for words in _wordings(term.text):
                by_stems[self._line(words)].append((term, words))
        self._stems = set("".join(by_stems).split())
        self._candidates = list(by_stems.values())
        self._automaton = AhoCorasick(list(by_stems), implementation=Implementation.ContiguousNFA)

    def matches(self, text: str) -> list[Match]:
        """In text order. Of those that overlap, only the longest, with each concept that it has."""
        apart, *joined = _spellings(text)
        spellings = apart, *(each for each in joined if self._may_add(text, each))
        found = {match for spelling in spellings for match in self._all_matches(spelling)}
        owners: dict[int, tuple[int, int]] = {}
        kept = []
        for match in sorted(found, key=lambda each: (each.start - each.end, each)):
            span, places = (match.start, match.end), range(match.start, match.end)
            if owners.get(match.start) == span or owners.keys().isdisjoint(places):
                owners.update(dict.fromkeys(places, span))
                kept.append(match)
        return sorted(kept)

    def _may_add(self, text: str, spelling: str) -> bool:
        """Whether a term has any of the words that this spelling of the text has joined."""
        if _SOFT_HYPHEN in text:
            return True
        joined = " ".join([chunk for chunk in spelling.split() if _SOFT_HYPHEN in chunk])
        words = (word for word in _TOKEN.findall(joined) if _SOFT_HYPHEN in word)
        return any(self._stem_of[word] in self._stems for word in words)

    def _all_matches(self, text: str) -> Iterator[Match]:
        gaps_and_words = _TOKEN.split(text)
        words = gaps_and_words[1::2]
        line = self._line(words)
        hits = self._automaton.find_matches_as_indexes(line, overlapping=True)
        if not hits:
            return
        edges = list(accumulate(map(len, gaps_and_words)))
        lengths = accumulate(map(len, line.split(" ")[1:]), initial=0)
        places = [length + number for number, length in enumerate(lengths)]
        for number, place, _ in hits:
            first = bisect_left(places, place)
            for term, wanted in self._candidates[number]:
                stop = first + len(wanted)
                if self._agree(term, wanted, words[first:stop]):
                    yield Match(edges[2 * first], edges[2 * stop - 1], term.concept)

    def _agree(self, term: Term, wanted: Sequence[str], words: Sequence[str]) -> bool:
        if term.is_abbreviation:
            return words[0].removeprefix(term.text) in ("", "s", "'s")
        return all(map(self._are_one_word, wanted, words))

    def _are_one_word(self, first: str, second: str) -> bool:
        first, second = _plain_word[first], _plain_word[second]
        if first == second or self._is_plural(second, first):
            return True
        # A short plural is seldom meant as one: *mets* and *aids*.
        return len(second) > _SHORTEST_STEM and self._is_plural(first, second)

    def _is_plural(self, word: str, singular: str) -> bool:
        return len(singular) >= _SHORTEST_STEM and any(
            singular.endswith(one) and word == singular.removesuffix(one) + many
            for one, many in self._endings
        )

    def _line(self, words: Iterable[str]) -> str:
        return f" {' '.join(map(self._stem_of.__getitem__, words))} "

    def _stem(self, word: str) -> str:
        plain = _plain_word[word]
        return plain[0] + plain[1:].rstrip(self._letters_of_endings)


def _wordings(term: str) -> list[Sequence[str]]:
    """The words of each of its spellings. Most terms are plain words, and need no pattern."""
    words = tuple(term.split())
    if term.isascii() and "".join(words).isalnum():
        return [words]
    return [_TOKEN.findall(spelling) for spelling in _spellings(" ".join(words))]


def _spellings(text: str) -> list[str]:
    """Copies of the same length: with hyphenated words apart, joined, and joined where likely."""
    text = text.replace("`", "'") if text.isascii() else text.translate(_PLAIN)
    apart, count = _JOINER.subn(_spaces, text)
    if not count:
        return [text]
    mixed = _JOINER.sub(_spaces, _INNER_HYPHEN.sub(_soft_hyphens, text))
    return list(dict.fromkeys([apart, _JOINER.sub(_soft_hyphens, text), mixed]))


def _spaces(joiner: re.Match[str]) -> str:
    return " " * len(joiner[0])


def _soft_hyphens(joiner: re.Match[str]) -> str:
    return _SOFT_HYPHEN * len(joiner[0])


def _without_case_or_accents(word: str) -> str:
    letters = unicodedata.normalize("NFD", folded(word.strip()))
    return _DROPPED.sub("", letters).encode("utf-8", "replace").decode() or "¶"


_plain_word = Memo(_without_case_or_accents)
