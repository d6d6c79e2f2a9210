"""From a string to sentences of tokens that keep their offsets."""

import re
from collections.abc import Iterator
from itertools import islice

from negation_parsing.annotation import Sentence, Source
from negation_parsing.errors import InputError
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.patterns import INVISIBLE
from negation_parsing.text.segmentation import Segmentation
from negation_parsing.text.sentences import sentence_spans
from negation_parsing.text.tokens import tokenise

MAX_WORD_CHARACTERS = 10_000
MAX_SENTENCE_TOKENS = 10_000

_OVERLONG_WORD = re.compile(rf"(?<!\S)\S{{{MAX_WORD_CHARACTERS + 1}}}")
_CHUNK = re.compile(rf"[^\s{INVISIBLE}]+")


def segment(
    text: str, split: bool = True, *, bounded: bool = True, language: Language = ENGLISH
) -> Segmentation:
    """The tokens and sentences of a text. Without `split`, the text is one sentence.

    If `bounded`, a sentence with more words than a model may read is refused before it is built.
    """
    if len(text) > MAX_WORD_CHARACTERS and (overlong := _OVERLONG_WORD.search(text)):
        raise InputError(
            f"the text has more than {MAX_WORD_CHARACTERS:,} characters without a space, "
            f"from character {overlong.start()}"
        )

    def tokenised() -> Iterator[tuple[list[str], list[int]]]:
        for start, end in sentence_spans(text, language) if split else [(0, len(text))]:
            if bounded and end - start > MAX_SENTENCE_TOKENS:
                _check_word_count(text, start, end)
            yield tokenise(text[start:end], start, language=language)

    return Segmentation.of(tokenised())


def sentences_of(
    source: Source, split: bool = True, *, bounded: bool = True, language: Language = ENGLISH
) -> Iterator[Sentence]:
    """The unlabelled sentences of a text, as `segment` finds them."""
    return segment(source.text, split, bounded=bounded, language=language).sentences(source)


def _check_word_count(text: str, start: int, end: int) -> None:
    """Refuse an endless sentence before time and memory go into its tokens."""
    words = _CHUNK.finditer(text, start, end)
    if next(islice(words, MAX_SENTENCE_TOKENS, None), None):
        raise InputError(
            f"the sentence from character {start} has more than {MAX_SENTENCE_TOKENS:,} "
            f"tokens, and the limit is {MAX_SENTENCE_TOKENS:,}; break it with blank lines"
        )


def check_length(sentence: Sentence) -> None:
    """Refuse a sentence past the limits of a model's input."""
    if len(sentence.tokens) > MAX_SENTENCE_TOKENS:
        raise InputError(
            f"the sentence from character {sentence.offsets[0]} has {len(sentence.tokens):,} "
            f"tokens, and the limit is {MAX_SENTENCE_TOKENS:,}; break it with blank lines",
            sentence.location,
        )
    if max(map(len, sentence.tokens), default=0) > MAX_WORD_CHARACTERS:
        raise InputError(
            f"a token has more than {MAX_WORD_CHARACTERS:,} characters", sentence.location
        )
