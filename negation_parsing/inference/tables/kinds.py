"""What kind of file a name, or a file's first bytes, stand for."""

import re
from itertools import islice, pairwise
from pathlib import PurePath

from negation_parsing.common.file_kinds import UNWRITABLE_SUFFIXES, is_gzip_name, suffix_of
from negation_parsing.errors import InputError

JSON, JSONL, CSV, TSV, PARQUET = "json", "jsonl", "csv", "tsv", "parquet"

_FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), JSONL),
    **dict.fromkeys((".parquet", ".pq"), PARQUET),
    ".csv": CSV,
    ".tsv": TSV,
}

# Where *SEM columns and graph CoNLL number their tokens.
_NUMBER_COLUMNS = (2, 0)
# A parse, an empty cell or an arc.
_COLUMN_MARKS = re.compile(r"[*_]|\d:\w")


def format_of_name(name: str | PurePath) -> str | None:
    return _FORMAT_OF_SUFFIX.get(suffix_of(name))


def has_token_rows(head: str) -> bool:
    """Prose can begin like a corpus's row ("On day 1 he ..."), but does not go on counting."""
    lines = (line for line in head.splitlines() if line.strip() and line[0] != "#")
    return any(
        len(row) == len(after) > column
        and (len(row) == 5 if column == 0 else len(row) >= 7)
        and row[:column] == after[:column]
        and _COLUMN_MARKS.search(" ".join(row[column + 4 :]))
        and (row[column], after[column]) in (("0", "1"), ("1", "2"))
        for row, after in pairwise(map(str.split, islice(lines, 4)))
        for column in _NUMBER_COLUMNS
    )


def output_format(name: str, asked: str | None) -> str | None:
    """The format that was asked for, or else the one that `name` promises. They must agree."""
    promised = JSON if suffix_of(name) == ".json" else format_of_name(name)
    if suffix_of(name) in UNWRITABLE_SUFFIXES:
        raise InputError(
            f"{suffix_of(name)} files cannot be written; name a .csv, .jsonl or .parquet file, "
            "with .gz after the first two if you like",
            name,
        )
    has_tabs = promised == TSV and asked in ("starsem", "graph")
    if asked and promised and asked != promised and not has_tabs:
        raise InputError(f"this name promises {promised}, but --to is {asked}", name)
    if (asked or promised) in (PARQUET, "brat") and is_gzip_name(name):
        raise InputError(f"{asked or promised} cannot be written as gzip; leave out .gz", name)
    return asked or promised
