"""Tokens with offsets: the Penn Treebank's rules, with each language's own words and marks.

A chunk is a run of characters between spaces. Its tokens hardly depend on its neighbours, so each
different chunk is cut once and remembered.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from negation_parsing.common.memo import Memo
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.patterns import (
    CACHED_LANGUAGES,
    LETTER,
    any_of,
    blank_invisible,
    escaped,
    letter_cases,
)

_APOSTROPHE = re.compile(r"[’‘ʼ´＇\x91\x92]|(?<=\w)`(?=\w)")
_CLOSERS = "])}>\"“”„«»'’‘ʼ´＇\x91\x92"
_EMPHASIS = "*_"
_PICTURES = "\u2190-\u2bff\U0001f000-\U0001faff"
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"


def token_spans(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The offsets in `text` of the tokens of the sentence ``text[start:end]``.

    These are the treebank's rules alone. Recorded predictions count a corpus's tokens, so what
    this returns must not change.
    """
    tokens, starts = tokenise(text[start:end], start, raw=False)
    return [(first, first + len(token)) for token, first in zip(tokens, starts, strict=True)]


def tokenise(
    sentence: str, offset: int = 0, raw: bool = True, language: Language = ENGLISH
) -> tuple[list[str], list[int]]:
    """The tokens of a sentence that begins at `offset`, and their offsets.

    With `raw`, words are also freed from the signs and markup that people type against them.
    """
    sentence = blank_invisible(sentence)
    stop = _final_stop(sentence, raw)
    chunks = sentence[:stop].split()
    if stop < len(sentence):
        chunks += [".", *sentence[stop + 1 :].split()]
    cut = _chunk_tokens(language, raw)
    tokens = [token for chunk in chunks for token in cut[chunk]]
    starts = []
    position = 0
    for token in tokens:
        position = sentence.find(token, position)
        starts.append(offset + position)
        position += len(token)
    if raw and cut.bare_ending in tokens:
        return _with_false_contractions_whole(tokens, starts, language)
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


def _punctuation(language: Language) -> re.Pattern[str]:
    """The pattern of marks that are tokens wherever they stand. An empty match is just a cut."""
    marks = escaped(language.marks) + (_IDEOGRAPHS if language.splits_ideographs else "")
    return re.compile(
        rf"""
          [][(){{}}<>"“”„«»\u2012-\u2015{marks}]
        | (?<![^:,][:,])[:,](?!\d)  # but not in 1,000 or 10:30, nor the second in a::b
        | \.{{2,}} | -- | ``? | ''
        | (?<!\w)'(?=\w)(?!{any_of(language.elided_words)}\b)  # an opening quote
        | [{_PICTURES}][{_PICTURES}\u200d\ufe0f]*              # emoji, with their modifiers
        | (?<=\w/)(?={any_of(language.slashed_negators)}\b)
        """,
        re.VERBOSE,
    )


def _glue(language: Language) -> re.Pattern[str]:
    """The pattern of signs that people type against a word, and the treebank leaves in it."""
    negator = any_of(language.glued_negators)
    capital, small = letter_cases(language.ascii_capitals)
    return re.compile(
        rf"""
          (?<!\w)_+(?=[^\W_]) | (?<=[^\s_])_+(?!\w) | ~~    # _not_
        | [:,](?!\d)                                        # pain,,no
        | (?<![^(\[,;:/])(?<![-+]/)[-+−]                    # +fever, -chills
          (?={LETTER}(?:{LETTER}|/))(?!{any_of(language.signed_words)}\b)
        | (?<=\w)/(?=[-+−]{LETTER}{{3}})                    # +fever/-chills
        | (?:(?<=\w\w)/|(?<=\w)=)(?={negator}\b)            # fever/no, 0=no
        | (?<={LETTER}{{3}})[-.](?={negator}(?![-.]?\w))    # fever-no
          (?<!-{LETTER}{{3}}-)
        | (?<=\d\.)(?={capital}{small}|{negator}\b)         # 1.No
        """,
        re.VERBOSE,
    )


class _ChunkTokens(Memo[tuple[str, ...]]):
    """Each chunk's tokens, cut on first use."""

    def __init__(self, language: Language, raw: bool) -> None:
        super().__init__(self._cut)
        self.bare_ending = language.bare_ending
        self._patterns = [_punctuation(language), *([_glue(language)] if raw else [])]
        self._clitics = [sorted(group, key=len, reverse=True) for group in language.clitics]
        self._proclitics = re.compile(rf"{any_of(language.proclitics)}(?=\w)")
        self._fused_cuts = {word.replace("|", ""): word.index("|") for word in language.fused_words}
        # Outside ASCII, a pattern that ignores case would take the long s for an s.
        fused = any_of(self._fused_cuts)
        self._fused_word = re.compile(rf"\b(?a:{fused})\b" if fused.isascii() else rf"\b{fused}\b")
        self._contractions = {stem + self.bare_ending for stem in language.contraction_stems}
        self._divided_words = self._contractions.union(self._fused_cuts)

    def _cut(self, chunk: str) -> tuple[str, ...]:
        """The tokens that spell `chunk`."""
        if chunk.isascii() and chunk.isalnum() and chunk.lower() not in self._divided_words:
            return (chunk,)
        plain = _APOSTROPHE.sub("'", chunk)
        cuts = {0, len(chunk)}
        for pattern in self._patterns:
            for match in pattern.finditer(plain):
                cuts.update(match.span())
        for start, end in pairwise(sorted(cuts)):
            cuts.update(start + cut for cut in self._word_cuts(plain[start:end]))
        return tuple(chunk[start:end] for start, end in pairwise(sorted(cuts)))

    def _word_cuts(self, word: str) -> Iterator[int]:
        """Where a word without punctuation divides, as in *is|n't*, *can|not* and *do|nt*."""
        if "'" in word and word != "''":
            position = 0
            while proclitic := self._proclitics.match(word, position):
                position = proclitic.end()
                yield position
            for clitics in self._clitics:
                for clitic in clitics:
                    if word.endswith((clitic, clitic.upper())):
                        word = word[: -len(clitic)]
                        yield len(word)
                        break
        for fused in self._fused_word.finditer(word):
            yield from fused.span()
            yield fused.start() + self._fused_cuts.get(fused[0].lower(), 0)
        if word.lower() in self._contractions:
            yield len(word) - len(self.bare_ending)


_chunk_tokens = lru_cache(CACHED_LANGUAGES)(_ChunkTokens)


def _with_false_contractions_whole(
    tokens: list[str], starts: list[int], language: Language
) -> tuple[list[str], list[int]]:
    """Undo the cut in *his wo|nt*, which only the word before shows to be wrong."""
    kept_tokens, kept_starts = tokens[:2], starts[:2]
    for token, start in zip(tokens[2:], starts[2:], strict=True):
        before, stem = kept_tokens[-2:]
        if (
            stem + token in language.false_contractions
            and before.lower() in language.before_false_contractions
            and start == kept_starts[-1] + len(stem)
        ):
            kept_tokens[-1] += token
        else:
            kept_tokens.append(token)
            kept_starts.append(start)
    return kept_tokens, kept_starts
