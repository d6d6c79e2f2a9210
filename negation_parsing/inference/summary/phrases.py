"""What an instance is about, as phrases that can be counted across texts."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from negation_parsing.annotation import Negation, Span
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.patterns import CACHED_LANGUAGES, any_of

_EDGE_MARKS = " .,;:!?\"'“”‘’*-–—/"
_PLAIN_MARKS = str.maketrans("’", "'", "()[]")
# A line that ends sooner was ended on purpose, as in a list, and was not wrapped.
_WRAPPED_LINE_CHARACTERS = 40


def phrases_of(instance: Negation[Span], text: str, language: Language = ENGLISH) -> list[str]:
    """Each item of the target or, from a model that marks none, the event or else the scope."""
    if instance.target is None:
        items = [" ".join(span.text for span in instance.event or instance.scope)]
    else:
        lines = (line for span in instance.target for line in _list_lines(span, text))
        items = [item for line in lines for item in _between_items(language).split(line)]
    phrases = (_leading_words(language).sub("", folded(item)) for item in items)
    return [phrase for phrase in dict.fromkeys(phrases) if any(map(str.isalnum, phrase))]


def denies_only_its_stem(instance: Negation[Span]) -> bool:
    """As the *un* of *unremarkable* does, which names no finding. *Pain-free* names one."""
    about = instance.target or instance.event
    if len(about) != 1 or not about[0].text.isalpha():
        return False
    return any(
        cue.end == about[0].start or cue.start == about[0].end
        for cue in instance.cue
        if cue.text.isalpha()
    )


@lru_cache(CACHED_LANGUAGES)
def _between_items(language: Language) -> re.Pattern[str]:
    """A slash parts n/v/d, but not 120/80, and a comma does not part 1,000."""
    conjunction = any_of([*language.conjunctions, "&"])
    return re.compile(
        rf"[;•]|,(?!\d{{3}}\b)|(?<!\S){conjunction}(?!\S)|(?<=[^\W\d])/(?=[^\W\d])|\n\s*[-*]\s"
    )


@lru_cache(CACHED_LANGUAGES)
def _leading_words(language: Language) -> re.Pattern[str]:
    return re.compile(rf"^(\d+[.)] )?({any_of(language.determiners)} )?")


def folded(text: str) -> str:
    """One spelling for texts that differ in letter case, spacing, brackets or outer punctuation."""
    words = unicodedata.normalize("NFC", text).lower().translate(_PLAIN_MARKS).split()
    return " ".join(words).strip(_EDGE_MARKS)


def _list_lines(span: Span, text: str) -> Iterator[str]:
    start = span.start
    for line_end in re.finditer("\n", span.text):
        end = span.start + line_end.start()
        before = text[max(end - _WRAPPED_LINE_CHARACTERS, 0) : end]
        if "\n" in before or end < _WRAPPED_LINE_CHARACTERS:
            yield text[start:end]
            start = end
    yield text[start : span.end]
