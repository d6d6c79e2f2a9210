"""The concepts that a user asks about, each with its synonyms."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from negation_parsing.documents.term_matcher import Match, Term, TermMatcher
from negation_parsing.errors import InputError
from negation_parsing.text.language import Language

TermList = Iterable[str] | Mapping[str, Iterable[str]]

# Past this many concepts, files leave out those that are not mentioned.
LONG_LIST = 500
_LONGEST_ABBREVIATION, _LONGEST_TERM = 4, 1000
_HAS_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
# A concept called 7 or C1 is not looked for by its name.
_HAS_WORD = re.compile(r"[^\W\d_]{2}")
_PLAIN_WORDS = re.compile(r"[^\W\d_]{6}|[^\W\d_]{5}.+[^\W\d_]{5}")


class Terms:
    """A list of terms, or a dictionary from each concept to its synonyms, ready for many texts.

    A concept's own name counts as one of its terms.
    """

    def __init__(self, terms: TermList) -> None:
        self.synonyms = _by_concept(terms)
        self._matchers: dict[frozenset[str], TermMatcher] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Terms, (self.synonyms,)

    @property
    def is_long(self) -> bool:
        return len(self.synonyms) > LONG_LIST

    def matches(self, text: str, language: Language) -> list[Match]:
        if language.plurals not in self._matchers:
            self._matchers[language.plurals] = TermMatcher(self._terms(), language.plurals)
        return self._matchers[language.plurals].matches(text)

    def _terms(self) -> list[Term]:
        pairs = [(concept, text) for concept, listed in self.synonyms.items() for text in listed]
        longest = _LONGEST_ABBREVIATION
        listing = " ".join(text for _, text in pairs)
        if listing.isupper() and _PLAIN_WORDS.search(listing):
            # In a list that is all in capitals, PAIN and RASH are plain words.
            longest -= 1
        return [
            Term(concept, text, len(text) <= longest and text.isupper() and text.isalpha())
            for concept, text in pairs
        ]


# What `compiled` was given last, and what it made of that.
_latest: list[tuple[Any, Terms]] = []


def compiled(terms: Terms | TermList) -> Terms:
    """A loop that gives the same list for each text pays for it once."""
    if isinstance(terms, Terms):
        return terms
    copy: Any
    if isinstance(terms, Mapping):
        copy = {concept: _listed(listed) for concept, listed in terms.items()}
    else:
        copy = _listed(terms)
    for given, ready in _latest:
        if given == copy and list(given) == list(copy):
            return ready
    ready = Terms(copy)
    _latest[:] = [(copy, ready)]
    return ready


def check_term(term: object) -> str:
    if not isinstance(term, str):
        raise InputError(f"a term must be a string, not {type(term).__name__}")
    if not _HAS_LETTER_OR_DIGIT.search(term):
        raise InputError("a term needs a letter or a digit")
    if len(term) > _LONGEST_TERM:
        raise InputError(f"a term can have up to {_LONGEST_TERM:,} characters")
    return term.strip()


def _listed(terms: Any) -> list[Any]:
    if type(terms) is list:
        return terms.copy()
    if isinstance(terms, str):
        return [terms]
    if not isinstance(terms, Iterable) or hasattr(terms, "columns"):
        raise InputError(f"expected a list of terms, not {type(terms).__name__}")
    return list(terms)


def _by_concept(terms: TermList) -> dict[str, list[str]]:
    if not isinstance(terms, Mapping):
        synonyms = {term: [checked] for term in _listed(terms) if (checked := check_term(term))}
    else:
        synonyms = {}
        for concept, given in terms.items():
            if not isinstance(concept, str):
                raise InputError(f"a concept must be a string, not {type(concept).__name__}")
            listed = list(map(check_term, _listed(given)))
            if concept not in listed and (_HAS_WORD.search(concept) or not listed):
                listed.append(check_term(concept))
            synonyms[concept] = list(dict.fromkeys(listed)) if len(listed) > 1 else listed
    if not synonyms:
        raise InputError("the list of terms is empty")
    return synonyms
