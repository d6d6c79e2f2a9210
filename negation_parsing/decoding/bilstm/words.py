"""The words that the BiLSTM reads, with the white space before each, and their features."""

import re
import unicodedata
import zlib
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from tokenizers.models import Unigram

from negation_parsing.common.memo import Memo
from negation_parsing.documents.document import Document
from negation_parsing.text.normalisation import normalise_word
from negation_parsing.text.patterns import LINE_BREAKS

GAPS = NO_GAP, SPACE, WIDE_GAP, TAB, LINE_BREAK, BLANK_LINE = range(6)
# The rows of the table of vectors that hashed prefixes, suffixes and shapes share.
HASHED_ROWS = 8192

_SIGNS = frozenset("-+−–?/")
_LONGEST_WORD = 40
_WORD = re.compile(r"\d+(?:[.,:]\d+)+|[^\W_](?:[^\W_]|[\u0300-\u036f\xad])*|.", re.DOTALL)
_CLITIC = re.compile(r"(?i)n?['’‘ʼ´`\x92][a-z]{1,2}")
_LINE_END = re.compile(f"\r\n|[{LINE_BREAKS}]")
_BOX_OR_TICK = re.compile("[■-◿☐-☒✓-✘⊖]")
_NEUTRAL_PIECE = "*"
_WORD_START = "▁"
_REPEATS = re.compile(r"(.)\1\1+", re.DOTALL)

Features = tuple[list[int], list[int]]


class Words(NamedTuple):
    """A document's tokens, cut again at the signs inside them, as in *n/v/d* and *non-tender*.

    `gaps` says what lies before each word. `sentence_bounds` counts words.
    """

    strings: list[str]
    starts: np.ndarray
    ends: np.ndarray
    gaps: np.ndarray
    sentence_bounds: list[int]


def cut_token(token: str) -> tuple[str, ...]:
    """The words that spell a token."""
    if token.isalnum() or _CLITIC.fullmatch(token) or not any(map(str.isalnum, token)):
        return (token,) if token else ()
    return tuple(_WORD.findall(token))


def _kind_of_gap(before: str) -> int:
    """Takes the last character of a token and the white space after it.

    Only after a sign does a missing space count, as in *-fever*. Raw text then looks like a corpus,
    whose tokens all have spaces between them.
    """
    gap = before[1:]
    if not gap:
        return NO_GAP if before in _SIGNS else SPACE
    if line_ends := len(_LINE_END.findall(gap)):
        return LINE_BREAK if line_ends == 1 else BLANK_LINE
    return TAB if "\t" in gap else min(len(gap), WIDE_GAP)


_parts_of, _gap_of = Memo(cut_token), Memo(_kind_of_gap)


def words_of(document: Document) -> Words:
    text, tokens = document.text, document.segmentation
    parts = [_parts_of[text[start:end]] for start, end in zip(tokens.starts, tokens.ends)]  # noqa: B905
    strings = list(chain.from_iterable(parts))
    before = zip(chain([1], tokens.ends), tokens.starts)  # noqa: B905
    gaps = np.array([_gap_of[text[end - 1 : start]] for end, start in before], np.int64)
    gaps[:1] = BLANK_LINE
    starts, ends = np.array(tokens.starts, np.int64), np.array(tokens.ends, np.int64)
    if len(strings) == len(parts) and all(parts):
        return Words(strings, starts, ends, gaps, list(tokens.sentence_bounds))

    counts = np.fromiter(map(len, parts), np.int64, len(parts))
    lengths = np.fromiter(map(len, strings), np.int64, len(strings))
    # The parts of a token spell it, so the last one ends where the token does.
    word_ends = lengths.cumsum() + np.repeat(ends - (ends - starts).cumsum(), counts)
    word_starts = word_ends - lengths
    word_gaps = np.repeat(gaps, counts) * (word_starts == np.repeat(starts, counts))
    first_words = np.concatenate([[0], counts.cumsum()])
    bounds = first_words[np.array(tokens.sentence_bounds, np.int64)].tolist()
    return Words(strings, word_starts, word_ends, word_gaps, bounds)


def features_of(word: str, tokenizer: Any) -> Features:
    """The ids of a word's pieces, and the rows of its prefixes, suffixes and shape."""
    # Unicode's normal form of *nº* is *no*.
    plain = normalise_word(word[:_LONGEST_WORD].replace("º", "°"))
    lower = plain.lower()
    shape = "".join(map(_shape_of.__getitem__, plain[:8]))
    ends = f"<{lower[:2]}", f"<{lower[:3]}", f"{lower[-2:]}>", f"{lower[-4:]}>"
    hashed = [*map(_row_of.__getitem__, ends), _row_of_shape[shape]]
    # Most words are one piece, and looking that up takes a tenth of the time of splitting.
    marks_starts = isinstance(tokenizer.model, Unigram)
    piece = tokenizer.token_to_id(_WORD_START + lower if marks_starts else lower)
    if piece is not None and lower.isascii():
        return [piece], hashed
    encoding = tokenizer.encode(lower, add_special_tokens=False)
    neutral = tokenizer.token_to_id(_NEUTRAL_PIECE)
    if neutral is not None and _is_foreign(lower, encoding.tokens, tokenizer):
        return [neutral], hashed
    return encoding.ids if piece is None else [piece], hashed


def _is_foreign(word: str, pieces: list[str], tokenizer: Any) -> bool:
    """Whether it is in a script that the tokenizer lacks, or can only spell out.

    Its pieces would say nothing of its meaning, and the unknown piece stands for a form's boxes.
    """
    if word.isascii() or _BOX_OR_TICK.search(word):
        return False
    if getattr(tokenizer.model, "unk_token", None) in pieces:
        return True
    # Beyond Latin and Greek, a lone letter or picture was too rare to be learned.
    if len(word) == 1 and word >= "\u0400":
        return word.isalpha() or unicodedata.category(word) == "So"
    letters = [piece.removeprefix("##") for piece in pieces]
    return letters != pieces and all(len(each) == 1 and not each.isascii() for each in letters)


def _shape(letter: str) -> str:
    if letter.isalpha() or letter.isupper():
        return "A" if letter.isupper() else "a"
    return "0" if letter.isdigit() else letter


def _row(feature: str) -> int:
    return zlib.crc32(feature.encode()) % HASHED_ROWS


_shape_of, _row_of = Memo(_shape), Memo(_row)
_row_of_shape = Memo(lambda shape: _row("=" + _REPEATS.sub(r"\1\1", shape)))
