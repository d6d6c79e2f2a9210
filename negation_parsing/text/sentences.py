"""Sentence boundaries: the layout of lines first, then the stops within each block of lines."""

import re
from collections.abc import Iterator
from functools import lru_cache

from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.layout import blocks
from negation_parsing.text.patterns import (
    CACHED_LANGUAGES,
    LETTER,
    LINE_BREAKS,
    SPACE_IN_LINE,
    any_of,
    blank_invisible,
    escaped,
    letter_cases,
)

# How far back from a stop its word, and the word before that, are looked for.
_CONTEXT_CHARACTERS = 40
_FORM_QUESTION_WORDS = 8
_FORM_QUESTION_CHARACTERS = 80

_CLOSER = r"""["'“”‘’«»)\]}]"""
_WORD_CHARACTER = r"""[^\s"'“”‘’«»()\[\]{};:*@?!]"""
_WORD_BOUNDARY = re.compile(r"""["'“”‘’«»()\[\]{};:*@]|--""")
_NEXT_WORD = re.compile(rf"\s*({_WORD_CHARACTER}{{1,{_CONTEXT_CHARACTERS}}}|\S?)")
_NUMBER = re.compile(r"\.?\d[\d,.-]*")
_INITIAL = re.compile(rf"{LETTER}\.")
# The last letter of "don't" is no initial.
_CLITIC_END = re.compile(r"\w['’]\w$")
_NON_SPACE = re.compile(r"\S")
_LINE_BREAK = re.compile(f"[{LINE_BREAKS}]")


def sentence_spans(text: str, language: Language = ENGLISH) -> Iterator[tuple[int, int]]:
    """The offsets of the sentences of `text`, lazily. Only white space lies between them."""
    text = blank_invisible(text)
    stops = _stops(language)
    for start, block_end in blocks(text, language):
        for stop in stops.finditer(text, start, block_end):
            if _ends_sentence(stop, start, language):
                yield from _trimmed(text, start, stop.end())
                start = stop.end()
        yield from _trimmed(text, start, block_end)


@lru_cache(CACHED_LANGUAGES)
def _stops(language: Language) -> re.Pattern[str]:
    """A stop where a sentence may end, with the quotes, brackets and emphasis that it closes."""
    capital, small = letter_cases(language.ascii_capitals)
    capital_word = rf"(?={capital}){any_of(language.capital_words)}\b"
    return re.compile(
        rf"""[.?!{escaped(language.stops)}](?:
          (?<![.?!])
        | (?<={small}{{2}}.)(?={capital}{small}|{capital_word})(?P<unspaced>)
        | (?:{_CLOSER}|[*_])+(?=\s|--|$|[¿¡])
        | \s+(?!«){_CLOSER}+(?=\s|--|$)  # French has a space after its opening quote
        | (?=[\s¿¡])
        )""",
        re.VERBOSE,
    )


@lru_cache(CACHED_LANGUAGES)
def _bare_answer(language: Language) -> re.Pattern[str]:
    return re.compile(rf"{SPACE_IN_LINE}*{any_of(language.answers)}\s*(?:$|[.!;](?!\S))")


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The span without white space at its ends, unless nothing else is in it."""
    if first := _NON_SPACE.search(text, start, end):
        while text[end - 1].isspace():
            end -= 1
        yield first.start(), end


def _ends_sentence(stop: re.Match[str], sentence_start: int, language: Language) -> bool:
    text, position = stop.string, stop.start()
    if text[position] == "?":
        return not _is_answered_question(stop, sentence_start, language)
    if text[position] != ".":
        return True
    before = text[max(position - _CONTEXT_CHARACTERS, sentence_start) : position]
    if not before or before[-1].isspace():
        return True
    *earlier, chunk = before.rsplit(None, 2)
    word = _WORD_BOUNDARY.split(chunk)[-1].lstrip("`&#,_-").lower()
    if stop["unspaced"] is not None:
        return word not in language.abbreviations
    next_word = _NEXT_WORD.match(text, position + 1, stop.endpos)
    assert next_word
    following = next_word[1]
    if chunk.rstrip(".").endswith(("?", "!")):
        return True
    if word.endswith(".") or word.rpartition("-")[2] in language.abbreviations:
        return _is_opener(following, language)
    if word in language.number_abbreviations:
        return not following[:1].isdigit()
    goes_on = following[:1].islower() or following in tuple(";:,.!?")
    if len(word) == 1 and word.isalpha() and not _CLITIC_END.search(chunk):
        if following[:1].isupper():
            is_label = bool(earlier) and earlier[-1].lower() in language.lettered_nouns
            return (is_label or _is_opener(following, language)) and not _INITIAL.match(following)
        return not goes_on
    if following[:1].islower() and not language.stops_before_lower_case:
        return False
    return not (goes_on and _NUMBER.fullmatch(word))


def _is_opener(word: str, language: Language) -> bool:
    return word[:1].isupper() and word.rstrip(",.").lower() in language.openers


def _is_answered_question(stop: re.Match[str], sentence_start: int, language: Language) -> bool:
    """Whether this is a form's question with just its answer after it, as in *Smoker? No.*"""
    if stop[0] != "?" or stop.start() - sentence_start > _FORM_QUESTION_CHARACTERS:
        return False
    question = stop.string[sentence_start : stop.start()].strip()
    if len(question.split()) > _FORM_QUESTION_WORDS or _LINE_BREAK.search(question):
        return False
    return bool(_bare_answer(language).match(stop.string, stop.end(), stop.endpos))
