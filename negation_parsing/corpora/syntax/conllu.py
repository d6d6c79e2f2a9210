"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from negation_parsing.annotation import Sentence, Syntax
from negation_parsing.common.files import read_text, split_lines
from negation_parsing.corpora.detection import check_complete, parse_name
from negation_parsing.errors import InputError

SUFFIX = ".conllu"

_COLUMNS = 10
_FORM, _HEAD, _RELATION, _ENHANCED = 1, 6, 7, 8
_NUMBER = re.compile(r"[0-9]{1,9}")
# A multi-word token's range, or an empty node.
_NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+")


def is_treebank(name: str | Path) -> bool:
    """Whether `name` is a file, or a folder with files, named like CoNLL-U."""
    path, _ = parse_name(name)
    return any(
        file.suffix.lower() == SUFFIX for file in (path.iterdir() if path.is_dir() else [path])
    )


def read_treebank(name: str | Path) -> list[Sentence]:
    """Unlabelled sentences with their `syntax`, from a file or a treebank's folder.

    ``#train``, ``#dev`` or ``#test`` after a folder picks the file whose name ends so.
    """
    path, split = parse_name(name)
    files = [path]
    if path.is_dir():
        check_complete(path)
        files = sorted(file for file in path.iterdir() if file.suffix.lower() == SUFFIX)
    files = [file for file in files if file.stem.lower().endswith(split)]
    if not files:
        raise InputError(f"there is no file named *{split}{SUFFIX}", str(path))
    sentences = [
        replace(sentence, split=_split_of(file)) for file in files for sentence in _read(file)
    ]
    if not sentences:
        raise InputError("there are no sentences", str(path))
    return sentences


def _split_of(file: Path) -> str:
    named = re.search(r"(?:^|[-_.])(train|dev|test)$", file.stem.lower())
    return named[1] if named else ""


def _read(path: Path) -> Iterator[Sentence]:
    lines = enumerate(map(str.strip, split_lines(read_text(path))), 1)
    for _, block in groupby(lines, lambda line: bool(line[1])):
        rows = [
            (f"{path}:{number}", cells)
            for number, line in block
            if line and line[0] != "#" and (cells := _word_cells(line, f"{path}:{number}"))
        ]
        if rows:
            yield _sentence(rows)


def _word_cells(line: str, location: str) -> list[str]:
    # A word may hold a space, so tabs come first.
    cells = [cell.strip() for cell in line.split("\t")]
    if len(cells) != _COLUMNS:
        cells = line.split()
    if len(cells) != _COLUMNS:
        raise InputError(
            f"CoNLL-U has {_COLUMNS} columns, and this line has {len(cells)}", location
        )
    return [] if _NOT_A_WORD.fullmatch(cells[0]) else cells


def _sentence(rows: list[tuple[str, list[str]]]) -> Sentence:
    heads, enhanced = [], []
    for word, (location, cells) in enumerate(rows, 1):
        if cells[0] != str(word):
            raise InputError(
                f"expected word {word}; a blank line ends each sentence",
                location,
            )
        heads.append(_head(cells[_HEAD], len(rows), location))
        for arc in cells[_ENHANCED].split("|") if cells[_ENHANCED] != "_" else ():
            head, _, relation = arc.partition(":")
            if not _NOT_A_WORD.fullmatch(head):
                enhanced.append((_head(head, len(rows), location), word, relation.lower()))
    if word := _word_in_cycle(heads):
        raise InputError("the heads form a cycle, so this is not a tree", rows[word - 1][0])
    relations = tuple(cells[_RELATION].lower() for _, cells in rows)
    return Sentence(
        tuple(cells[_FORM] for _, cells in rows),
        annotation={},
        location=rows[0][0],
        syntax=Syntax(tuple(heads), relations, tuple(enhanced)),
    )


def _head(cell: str, length: int, location: str) -> int:
    if not _NUMBER.fullmatch(cell) or int(cell) > length:
        raise InputError(f"a head must be a number from 0 to {length}", location)
    return int(cell)


def _word_in_cycle(heads: list[int]) -> int:
    """One of the words on a cycle, or 0."""
    first_reached_from = {0: 0}
    for start in range(1, len(heads) + 1):
        word = start
        while word not in first_reached_from:
            first_reached_from[word] = start
            word = heads[word - 1]
        if first_reached_from[word] == start:
            return word
    return 0
