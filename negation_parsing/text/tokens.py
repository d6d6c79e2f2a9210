"""Penn Treebank tokens, as the training corpora have them, with offsets."""

import re
from functools import cache
from typing import Any

# NLTK reads a same-length copy of the text. It would rewrite straight double quotes, but only
# splits off a guillemet, and it finds contractions only at a straight apostrophe.
_SAME_LENGTH_COPY = str.maketrans(
    {
        **dict.fromkeys('"“”„«', "»"),
        **dict.fromkeys("’‘ʼ´＇\x91\x92", "'"),
        **dict.fromkeys("\u200b\ufeff\x00", " "),
    }
)
BARE_CONTRACTION = re.compile(
    "(?i)(ai|are|ca|could|did|do|does|had|has|have|is|might|must|need|sha|should|"
    "was|were|wo|would)nt"
)
_GRAVE_APOSTROPHE = re.compile(r"(?<=\w)`(?=\w)")
# What NLTK leaves attached to a word: dashes, ellipses, bullets, symbols and emoji.
_SYMBOLS = re.compile(
    "([—–…•·|]|[\u2190-\u2bff\U0001f000-\U0001faff][\u200d\ufe0f\u2190-\u2bff\U0001f000-\U0001faff]*)"
)
_NEGATOR_AT_SLASH = re.compile(r"(?i)(?<=\w/)(?=not?\b)")
_NON_SPACE = re.compile(r"\S")


@cache
def _tokenizer() -> Any:
    from nltk.tokenize import NLTKWordTokenizer  # Slow to import, and most corpora need none.

    return NLTKWordTokenizer()


def token_spans(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The offsets in `text` of the tokens of the sentence ``text[start:end]``."""
    copy = _GRAVE_APOSTROPHE.sub("'", text[start:end].translate(_SAME_LENGTH_COPY))
    spaced = " ".join(_NEGATOR_AT_SLASH.sub(" ", _SYMBOLS.sub(r" \1 ", copy)).split())
    spans = []
    position = 0
    # NLTK keeps every token's length, so lengths alone place the tokens.
    for token in _tokenizer().tokenize(spaced):
        found = _NON_SPACE.search(copy, position)
        assert found
        first, position = found.start(), found.start() + len(token)
        if bare := BARE_CONTRACTION.fullmatch(token):
            spans.append((start + first, start + first + bare.end(1)))
            first += bare.end(1)
        spans.append((start + first, start + position))
    return spans
