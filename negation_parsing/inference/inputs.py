"""The texts in a file, a folder or standard input, read one at a time."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import IO

from negation_parsing import records
from negation_parsing.annotation import Source
from negation_parsing.corpora.detection import (
    corpus_files,
    detect_format,
    natural_order,
    parse_name,
)
from negation_parsing.corpora.formats import jsonl
from negation_parsing.errors import InputError
from negation_parsing.inference.streaming import Failure, Text, text_of_record
from negation_parsing.text import sentences_of

FORMATS = ("text", "lines", "jsonl", "csv")

_FORMAT_OF_SUFFIX = {
    **dict.fromkeys(jsonl.SUFFIXES, "jsonl"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
}
_NUMBER_COLUMN = {"starsem": 2, "graph": 0}
# A parse, an empty cell or an arc.
_COLUMN_MARKS = re.compile(r"[*_]|\d:\w")
_JSON_OBJECT = re.compile(r"""\s*(\[\s*)?\{\s*(["'}]|$)""")
# A byte that did not decode, or UTF-16 without its byte order mark.
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]|(?:\0[^\0]){4}")
_NOT_UTF8 = "this is not UTF-8 text; save it as UTF-8"
_DELIMITERS = ",\t;|"
_MAX_CELL_CHARACTERS = 2**31 - 1
_ANSWER_KEYS = ("text", "tokens", *records.KEYS.values())


def folder_files(folder: Path) -> list[Path]:
    """What lies below `folder` and is not hidden, in natural order.

    A broken link, a link to a folder or an unreadable folder is listed too, so that it becomes a
    bad record and is not passed over.
    """
    found: list[Path] = []
    unreadable: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        found += [Path(parent, name) for name in files + links if not name.startswith(".")]
    return sorted(found + [Path(error.filename) for error in unreadable], key=natural_order)


def is_corpus(name: str) -> bool:
    path, split = parse_name(name)
    first_files = [] if split else corpus_files(path)[:3]
    return bool(split) or any(file.is_file() and _is_corpus_file(file) for file in first_files)


def _is_corpus_file(path: Path) -> bool:
    """JSON Lines is not counted, since it streams as records."""
    found = None if path.suffix.lower() in _FORMAT_OF_SUFFIX else detect_format(path)
    if found is None or found not in _NUMBER_COLUMN:
        return found not in (None, "jsonl")
    # Prose can begin like a row ("On day 1 he ..."), but does not go on counting.
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        rows = list(islice((line.split() for line in stream if line.strip() and line[0] != "#"), 4))
    column = _NUMBER_COLUMN[found]
    return any(
        len(row) == len(after) > column
        and row[:column] == after[:column]
        and _COLUMN_MARKS.search(" ".join(row[column + 4 :]))
        and (row[column], after[column]) in (("0", "1"), ("1", "2"))
        for row, after in pairwise(rows)
    )


def read_file(
    path: Path, identifier: str, format_name: str | None, column: str | None
) -> Iterator[Text | Failure]:
    try:
        stream = path.open("rb")
    except OSError as error:
        yield Failure(InputError(error.strerror or str(error), str(path)), {"id": identifier})
        return
    with stream:
        format_name = format_name or _FORMAT_OF_SUFFIX.get(path.suffix.lower())
        yield from read_stream(stream, str(path), identifier, format_name, column)


def read_stream(
    stream: IO[bytes],
    name: str,
    identifier: str,
    format_name: str | None,
    column: str | None,
    first_line: int = 1,
) -> Iterator[Text | Failure]:
    """Without a format, it is JSON Lines if it starts like that, CSV if given a column, or text."""
    # Undecodable bytes are kept for now, so that they spoil one record and not the stream.
    lines: Iterator[str] = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="")
    if format_name is None:
        head = []
        for line in lines:
            head.append(line)
            if line.strip():
                break
        is_json = head and _JSON_OBJECT.match(head[-1])
        format_name = "jsonl" if is_json else "csv" if column else "text"
        lines = chain(head, lines)
    if format_name == "text":
        yield _whole_text("".join(lines), name, identifier)
    elif format_name == "csv":
        yield from _csv_rows(lines, name, column or "text")
    else:
        for number, line in enumerate(lines, first_line):
            location = f"{name}:{number}"
            if _UNDECODED_BYTE.search(line):
                yield Failure(InputError(_NOT_UTF8, location), {})
            elif format_name == "lines":
                yield text_of_record({"id": number, "text": line.rstrip("\r\n")}, location)
            elif line.strip():
                yield _json_record(line, location, column)


def _whole_text(text: str, name: str, identifier: str) -> Text | Failure:
    fields = {"id": identifier} if identifier else {}
    if bad := _UNDECODED_BYTE.search(text):
        line = text.count("\n", 0, bad.start()) + 1
        return Failure(InputError(_NOT_UTF8, f"{name}:{line}"), fields)
    return text_of_record({**fields, "text": text}, name)


def _json_record(line: str, location: str, key: str | None) -> Text | Failure:
    try:
        record = records.parse_record(line.removeprefix("\ufeff"))
    except InputError as error:
        return Failure(error.at(location), {})
    return text_under(key, record, location)


def text_under(key: str | None, record: records.Record, location: str) -> Text | Failure:
    """Without a `key`, the record has one of the usual ones."""
    return _keyed_text(record, key, location) if key else text_of_record(record, location)


def _keyed_text(record: records.Record, key: str, location: str) -> Text | Failure:
    if not isinstance(record.get(key), str):
        return Failure(InputError(f'expected a string under "{key}"', location), record)
    fields = {name: value for name, value in record.items() if name != key or key != "text"}
    if taken := [name for name in _ANSWER_KEYS if name in fields]:
        cause = f'"{taken[0]}" has another meaning in the answer; rename it'
        return Failure(InputError(cause, location), record)
    source = Source(record[key], fields)
    return Text(source, sentences_of(source), location)


def _csv_rows(lines: Iterable[str], name: str, column: str) -> Iterator[Text | Failure]:
    numbered = enumerate(lines, 1)
    header_line, header = next(((n, one) for n, one in numbered if one.strip(",; \t\r\n")), (1, ""))
    csv.field_size_limit(_MAX_CELL_CHARACTERS)
    try:
        delimiter, names, key = _csv_header(header, column, name.lower().endswith(".tsv"))
    except InputError as error:
        yield Failure(error.at(f"{name}:{header_line}"), {})
        return
    rows = csv.reader(
        (line for _, line in numbered),
        delimiter=delimiter,
        skipinitialspace=f"{delimiter} " in header,
        strict=True,
    )
    while True:
        first_line = header_line + rows.line_num + 1
        location = f"{name}:{first_line}"
        try:
            row = next(rows)
            # In a tab-separated file, this is two stray quotes with the rows between them.
            if delimiter == "\t" and any("\t" in cell and "\n" in cell for cell in row):
                raise csv.Error("a quoted cell holds further rows")
        except StopIteration:
            return
        except csv.Error as error:
            extent = f"lines {first_line} to {header_line + rows.line_num}"
            cause = f"invalid CSV in {extent}, perhaps from a stray quote ({error})"
            yield Failure(InputError(cause, location), {})
            continue
        if not row or (len(names) > 1 and not "".join(row).strip()):
            continue
        if any(map(_UNDECODED_BYTE.search, row)):
            yield Failure(InputError(_NOT_UTF8, location), {})
        elif len(row) < len(names) or any(row[len(names) :]):
            cause = f"this row has {len(row)} cells, and the header has {len(names)}"
            yield Failure(InputError(cause, location), {})
        else:
            yield _keyed_text(dict(zip(names, row, strict=False)), key, location)


def _csv_header(line: str, column: str, tabs_first: bool) -> tuple[str, list[str], str]:
    """The delimiter that gives a header with `column` in it, the header, and that column."""
    if _UNDECODED_BYTE.search(line):
        raise InputError(_NOT_UTF8)
    for delimiter in "\t" * tabs_first + _DELIMITERS:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        names = [cell.strip() for cell in cells]
        while names and not names[-1]:
            names.pop()
        matches = [one for one in names if one.lower() == column.lower()]
        if not matches:
            continue
        if len(set(names)) < len(names):
            raise InputError("the header repeats a column's name")
        return delimiter, names, column if column in matches else matches[0]
    raise InputError(
        f"the header {line.strip()[:80]!r} has no column {column!r}; name one with --text-column"
    )
