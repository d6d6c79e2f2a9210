"""Penn Treebank tokens, as the training corpora have them, with offsets.

A chunk is a run of characters between spaces. Its tokens hardly depend on its neighbours, so each
different chunk is cut once and remembered.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from negation_parsing.text import english
from negation_parsing.text.patterns import LETTER, any_of, blank_invisible

_CACHED_CHUNKS = 1 << 16
# Longer chunks seldom recur, and would make the cache large.
_CACHED_CHUNK_CHARACTERS = 40

_APOSTROPHE = re.compile(r"[’‘ʼ´＇\x91\x92]|(?<=\w)`(?=\w)")
_CLOSERS = "])}>\"“”„«»'’‘ʼ´＇\x91\x92"
_EMPHASIS = "*_"
_PICTURES = "\u2190-\u2bff\U0001f000-\U0001faff"

# A match is a token, whatever stands beside it. An empty match is just a cut.
_PUNCTUATION = re.compile(
    rf"""
      [][(){{}}<>"“”„«»;@\#$%&?!*|•·…\u2012-\u2015]
    | (?<![^:,][:,])[:,](?!\d)  # but not in 1,000 or 10:30, nor the second in a::b
    | \.{{2,}} | -- | ``? | ''
    | (?<!\w)'(?=\w)(?!{any_of(english.ELIDED_WORDS)}\b)  # an opening quote
    | [{_PICTURES}][{_PICTURES}\u200d\ufe0f]*             # emoji, with their modifiers
    | (?<=\w/)(?={any_of(english.SLASHED_NEGATORS)}\b)
    """,
    re.VERBOSE,
)
_NEGATOR = any_of(english.GLUED_NEGATORS)
# The same for what people type without a space. The treebank's rules leave it in the word.
_GLUE = re.compile(
    rf"""
      (?<!\w)_+(?=[^\W_]) | (?<=[^\s_])_+(?!\w) | ~~     # _not_
    | [:,](?!\d)                                         # pain,,no
    | (?<![^(\[,;:/])(?<![-+]/)[-+−]                     # +fever, -chills
      (?={LETTER}(?:{LETTER}|/))(?!{any_of(english.SIGNED_WORDS)}\b)
    | (?<=\w)/(?=[-+−]{LETTER}{{3}})                     # +fever/-chills
    | (?<=\w\w)[/=](?={_NEGATOR}\b)                      # fever/no
    | (?<={LETTER}{{3}})[-.](?={_NEGATOR}(?![-.]?\w))    # fever-no
      (?<!-{LETTER}{{3}}-)
    | (?<=\d\.)(?=[A-Z][a-z]|{_NEGATOR}\b)               # 1.No
    """,
    re.VERBOSE,
)
_FUSED_WORD = re.compile(rf"\b(?a:{any_of(map(''.join, english.FUSED_WORDS))})\b")
_FUSED_CUTS = {first + second: len(first) for first, second in english.FUSED_WORDS}
BARE_CONTRACTIONS = frozenset(stem + english.BARE_ENDING for stem in english.CONTRACTION_STEMS)
_DIVIDED_WORDS = BARE_CONTRACTIONS.union(_FUSED_CUTS)


def token_spans(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The offsets in `text` of the tokens of the sentence ``text[start:end]``.

    These are the treebank's rules alone. Recorded predictions count a corpus's tokens, so what
    this returns must not change.
    """
    tokens, starts = tokenise(text[start:end], start, raw=False)
    return [(first, first + len(token)) for token, first in zip(tokens, starts, strict=True)]


def tokenise(sentence: str, offset: int = 0, raw: bool = True) -> tuple[list[str], list[int]]:
    """The tokens of a sentence that begins at `offset`, and their offsets.

    With `raw`, words are also freed from the signs and markup that people type against them.
    """
    sentence = blank_invisible(sentence)
    stop = _final_stop(sentence, raw)
    chunks = sentence[:stop].split()
    if stop < len(sentence):
        chunks += [".", *sentence[stop + 1 :].split()]
    cut = _RAW_CHUNKS if raw else _TREEBANK_CHUNKS
    tokens = [token for chunk in chunks for token in cut[chunk]]
    starts = []
    position = 0
    for token in tokens:
        position = sentence.find(token, position)
        starts.append(offset + position)
        position += len(token)
    if raw and english.BARE_ENDING in tokens:
        return _with_false_contractions_whole(tokens, starts)
    return tokens, starts


def _final_stop(sentence: str, raw: bool) -> int:
    """Where the sentence's own full stop is, or else its length. Other stops stay in words."""
    closers = _CLOSERS + _EMPHASIS if raw else _CLOSERS
    for position in reversed(range(len(sentence))):
        character = sentence[position]
        if character == "." and not sentence.endswith(".", 0, position):
            return position
        if character not in closers and not character.isspace():
            break
    return len(sentence)


def _cut(chunk: str, raw: bool) -> tuple[str, ...]:
    """The tokens that spell `chunk`."""
    if chunk.isascii() and chunk.isalnum() and chunk.lower() not in _DIVIDED_WORDS:
        return (chunk,)
    plain = _APOSTROPHE.sub("'", chunk)
    cuts = {0, len(chunk)}
    for pattern in (_PUNCTUATION, _GLUE) if raw else (_PUNCTUATION,):
        for found in pattern.finditer(plain):
            cuts.update(found.span())
    for start, end in pairwise(sorted(cuts)):
        cuts.update(start + cut for cut in _word_cuts(plain[start:end]))
    return tuple(chunk[start:end] for start, end in pairwise(sorted(cuts)))


class _ChunkTokens(dict[str, tuple[str, ...]]):
    """Each chunk's tokens, cut on first use. A look-up costs far less than a call to a cache."""

    def __init__(self, raw: bool) -> None:
        self.raw = raw

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        tokens = _cut(chunk, self.raw)
        if len(self) >= _CACHED_CHUNKS:
            self.clear()
        if len(chunk) <= _CACHED_CHUNK_CHARACTERS:
            self[chunk] = tokens
        return tokens


_RAW_CHUNKS = _ChunkTokens(raw=True)
_TREEBANK_CHUNKS = _ChunkTokens(raw=False)


def _word_cuts(word: str) -> Iterator[int]:
    """Where a word without punctuation divides, as in *is|n't*, *can|not* and *do|nt*."""
    if "'" in word and word != "''":
        for clitics in english.CLITICS:
            for clitic in clitics:
                if word.endswith((clitic, clitic.upper())):
                    word = word[: -len(clitic)]
                    yield len(word)
                    break
    for fused in _FUSED_WORD.finditer(word):
        yield from fused.span()
        yield fused.start() + _FUSED_CUTS[fused[0].lower()]
    if word.lower() in BARE_CONTRACTIONS:
        yield len(word) - len(english.BARE_ENDING)


def _with_false_contractions_whole(
    tokens: list[str], starts: list[int]
) -> tuple[list[str], list[int]]:
    """Undo the cut in *his wo|nt*, which only the word before shows to be wrong."""
    kept_tokens, kept_starts = tokens[:2], starts[:2]
    for token, start in zip(tokens[2:], starts[2:], strict=True):
        before, stem = kept_tokens[-2:]
        if (
            stem + token in english.FALSE_CONTRACTIONS
            and before.lower() in english.BEFORE_FALSE_CONTRACTIONS
            and start == kept_starts[-1] + len(stem)
        ):
            kept_tokens[-1] += token
        else:
            kept_tokens.append(token)
            kept_starts.append(start)
    return kept_tokens, kept_starts
