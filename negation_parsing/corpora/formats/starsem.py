"""The column format of the *SEM 2012 shared task, in which ConanDoyle-neg comes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from negation_parsing.annotation import NEGATION, NOT_IN_WORD, Negation, Part, Piece, Sentence
from negation_parsing.common.files import read_bytes, read_text, with_plain_line_ends
from negation_parsing.corpora.base import cell_splitter, check_cells, first_row, split_rows
from negation_parsing.corpora.formats.base import CorpusFormat
from negation_parsing.errors import InputError

_TOKEN_COLUMNS = 7
_NO_NEGATION = "***"
_EMPTY = "_"
# A word that is an underscore needs another spelling in a cell, where that means "empty".
_UNDERSCORE = "\\_"
_WORD_CHARACTER = re.compile(r"\w")
_FINAL_BLANK_LINE = re.compile(rb"(\n|\r(?!\n))[ \t]*[\r\n]\s*$")

_Columns = list[tuple[str, ...]]


@CorpusFormat.register("starsem")
class StarSem(CorpusFormat):
    @staticmethod
    def recognises(path: Path, head: str) -> bool:
        row = first_row(head)
        return len(row) >= _TOKEN_COLUMNS and row[2] in ("0", "1")

    def read(self, path: Path) -> Iterator[Sentence]:
        name = str(path)
        labelled = None
        text = read_text(path)
        tables = _tidy_tables(text) or (
            (_columns(rows, lines, name), lines) for rows, lines in _blocks(split_rows(text), name)
        )
        for columns, lines in tables:
            sentence = _sentence(columns, lines, name)
            if labelled is None:
                labelled = sentence.annotated
            elif sentence.annotated != labelled:
                raise InputError(
                    "the file mixes labelled sentences with unlabelled ones, which have 7 columns; "
                    f"a sentence without negation has {_NO_NEGATION} as an eighth",
                    sentence.location,
                )
            yield sentence

    def write(self, sentences: Iterable[Sentence], stream: TextIO) -> None:
        write(sentences, stream)


def ends_without_blank_line(path: Path) -> bool:
    return not _FINAL_BLANK_LINE.search(read_bytes(path)[-256:])


def _tidy_tables(text: str) -> list[tuple[_Columns, Sequence[int]]]:
    """Each sentence's columns and lines, or nothing unless the file is laid out as released.

    Slicing a sentence's cells is quicker than reading it row by row, which is most of
    the time that scoring takes.
    """
    split = cell_splitter(text)
    numbers: tuple[str, ...] = ()
    tables: list[tuple[_Columns, Sequence[int]]] = []
    line = 1
    for block in with_plain_line_ends(text).rstrip("\n").split("\n\n"):
        cells = tuple(split(block))
        height = block.count("\n") + 1
        width, ragged = divmod(len(cells), height)
        if len(numbers) < height:
            numbers = tuple(map(str, range(2 * height)))
        if ragged or width < _TOKEN_COLUMNS or cells[2::width] != numbers[:height]:
            return []
        tables.append(([cells[i::width] for i in range(width)], range(line, line + height)))
        line += height + 1
    return tables


def _blocks(rows: list[list[str]], name: str) -> Iterator[tuple[list[list[str]], list[int]]]:
    """Each sentence's rows and their lines. Token numbers part sentences; blank lines need not."""
    block: list[list[str]] = []
    lines: list[int] = []
    numbers: list[str] = []
    for line, row in enumerate(rows, 1):
        if not row:
            continue
        if len(row) < _TOKEN_COLUMNS:
            raise InputError(
                f"a row needs at least {_TOKEN_COLUMNS} columns, and this has {len(row)}",
                f"{name}:{line}",
            )
        if len(numbers) <= len(block):
            first = int(numbers[0] if numbers else row[2] == "1")
            numbers = [str(first + index) for index in range(2 * len(block) + 1)]
        if row[2] != numbers[len(block)]:
            if row[2] != numbers[0]:
                raise InputError(
                    f"expected token number {numbers[len(block)]} in the third column",
                    f"{name}:{line}",
                )
            yield block, lines
            block, lines = [], []
        block.append(row)
        lines.append(line)
    if block:
        yield block, lines


def _columns(rows: list[list[str]], lines: list[int], name: str) -> _Columns:
    try:
        return list(zip(*rows, strict=True))
    except ValueError:
        widths = [len(row) for row in rows]
        usual = max(dict.fromkeys(widths), key=widths.count)
        odd = next(index for index, width in enumerate(widths) if width != usual)
        raise InputError(
            f"this row has {widths[odd]} columns, and others of its sentence have {usual}; "
            "a space parts columns as a tab does",
            f"{name}:{lines[odd]}",
        ) from None


def _sentence(columns: _Columns, lines: Sequence[int], name: str) -> Sentence:
    location = f"{name}:{lines[0]}"
    documents, numbers, _, tokens, lemmas, tags, parses, *cells = columns
    negations: tuple[Negation, ...] = ()
    if len(cells) % 3 == 0:
        negations = tuple(
            _negation(tokens, cells[start : start + 3], location)
            for start in range(0, len(cells), 3)
        )
    elif len(cells) > 1 or cells[0].count(_NO_NEGATION) != len(tokens):
        odd = next((i for i, cell in enumerate(cells[0]) if cell != _NO_NEGATION), 0)
        raise InputError(
            f"after the seventh column, expected {_NO_NEGATION} or three columns for each negation",
            f"{name}:{lines[odd]}",
        )
    return Sentence(
        tokens,
        annotation={NEGATION: negations} if cells else {},
        lemmas=lemmas,
        tags=tags,
        parses=parses,
        document=documents[0],
        number=numbers[0],
        location=location,
    )


def _negation(tokens: Sequence[str], columns: Sequence[Sequence[str]], location: str) -> Negation:
    cue = _part(tokens, columns[0], ())
    if not cue:
        raise InputError("a negation of this sentence has no cue", location)
    if cue[0].text == _NO_NEGATION != tokens[cue[0].token]:
        raise InputError(f"{_NO_NEGATION} must be the last column of its row", location)
    return Negation(cue, _part(tokens, columns[1], cue), _part(tokens, columns[2], cue))


def _part(tokens: Sequence[str], cells: Sequence[str], cue: Part) -> Part:
    return tuple(
        Piece(token, cell) if cell == tokens[token] else _piece(token, tokens[token], cell, cue)
        for token, cell in enumerate(cells)
        if cell != _EMPTY
    )


def _piece(token: int, word: str, cell: str, cue: Part) -> Piece:
    text = _EMPTY if cell == _UNDERSCORE else cell
    # A stem follows its prefix, even where its letters come earlier too.
    after_cue = next((piece.end for piece in cue if piece.token == token), 0)
    for start in word.find(text, after_cue), word.find(text):
        if start >= 0:
            return Piece(token, text, start)
    return Piece(token, text, NOT_IN_WORD)


def tags_of(sentence: Sentence) -> Sequence[str]:
    """The tag column. Without tags, punctuation is its own tag, so that scorers can tell it."""
    return sentence.tags or [
        _EMPTY if _WORD_CHARACTER.search(token) else token for token in sentence.tokens
    ]


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    labelled = set()
    for index, sentence in enumerate(sentences):
        labelled.add(NEGATION in sentence.annotated)
        if len(labelled) > 1:
            raise InputError(
                "the *SEM format cannot mix labelled sentences with unlabelled ones; "
                "write JSON Lines instead",
                sentence.location,
            )
        stream.write(format_sentence(sentence, index))


def format_sentence(sentence: Sentence, index: int) -> str:
    """A sentence's rows and a blank line. `index` numbers a sentence that has no number."""
    check_cells(sentence, "*SEM")
    length = len(sentence.tokens)
    columns = [
        # A row that began with one of these would pass for a comment, JSON or XML.
        ["_".join(sentence.document.split()).lstrip("#{<") or _EMPTY] * length,
        ["_".join(sentence.number.split()) or str(index)] * length,
        [str(token) for token in range(length)],
        sentence.tokens,
        sentence.lemmas or [_EMPTY] * length,
        tags_of(sentence),
        sentence.parses or [_EMPTY] * length,
    ]
    for negation in sentence.negations:
        columns += [_cells(sentence, p) for p in (negation.cue, negation.scope, negation.event)]
    if NEGATION in sentence.annotated and not sentence.negations:
        columns.append([_NO_NEGATION] * length)
    return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)) + "\n"


def _cells(sentence: Sentence, part: Part) -> list[str]:
    cells = [_EMPTY] * len(sentence.tokens)
    for piece in part:
        if cells[piece.token] != _EMPTY:
            raise InputError(
                f"the *SEM format cannot hold two pieces of token {piece.token} in "
                "one part; write JSON Lines instead",
                sentence.location,
            )
        cells[piece.token] = _UNDERSCORE if piece.text == _EMPTY else piece.text
    return cells
