"""From a string to sentences of tokens that keep their offsets."""

import re
from collections.abc import Iterator

from negation_parsing.annotation import Sentence, Source
from negation_parsing.errors import InputError
from negation_parsing.text.sentences import sentence_spans
from negation_parsing.text.tokens import token_spans

MAX_WORD_CHARACTERS = 10_000
MAX_SENTENCE_TOKENS = 10_000

_OVERLONG_WORD = re.compile(rf"(?<!\S)\S{{{MAX_WORD_CHARACTERS + 1}}}")


def sentences_of(source: Source, split: bool = True) -> Iterator[Sentence]:
    """The unlabelled sentences of a text, lazily. Without `split`, the text is one sentence."""
    text = source.text
    if overlong := _OVERLONG_WORD.search(text):
        raise InputError(
            f"the text has more than {MAX_WORD_CHARACTERS:,} characters without a space, "
            f"from character {overlong.start()}"
        )
    for start, end in sentence_spans(text) if split else [(0, len(text))]:
        if spans := token_spans(text, start, end):
            yield Sentence(
                tuple(text[first:last] for first, last in spans),
                annotated=(),
                source=source,
                starts=tuple(first for first, _ in spans),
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
