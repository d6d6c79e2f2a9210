"""The records in one file or stream, whatever its format."""

import codecs
import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import tee
from pathlib import Path
from typing import IO, Any

from negation_parsing.common import file_kinds
from negation_parsing.common.file_kinds import CSV, JSONL, PARQUET, TSV
from negation_parsing.documents import json_reading
from negation_parsing.documents.input_record import (
    UNDECODED,
    InputRecord,
    encoding_fault,
    require_decoded,
)
from negation_parsing.documents.parquet_reading import parquet_records
from negation_parsing.errors import InputError
from negation_parsing.inference.tables.csv_reading import csv_records
from negation_parsing.inference.tables.partitions import partition_columns, with_columns
from negation_parsing.inference.tables.pipes import with_head_buffered

TEXT, LINES = "text", "lines"
FORMATS = (TEXT, LINES, JSONL, CSV, PARQUET)


@dataclass(frozen=True)
class Reading:
    """How to read. What is None is recognised, or the default. `note` is told what is left out."""

    format: str | None = None
    column: str | None = None
    encoding: str | None = None
    note: Callable[[str], None] | None = None

    def __post_init__(self) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(
                f"the encoding {self.encoding!r} is unknown; try cp1252, latin-1 or utf-16"
            ) from None


def file_records(path: Path, identifier: str, reading: Reading) -> Iterator[InputRecord]:
    """The records in a file. `identifier` is their id if the file is one document."""
    try:
        stream = path.open("rb")
    except OSError as error:
        yield InputRecord({"id": identifier}, str(path), error.strerror or str(error))
        return
    with stream:
        records = stream_records(stream, str(path), identifier, reading)
        yield from with_columns(records, partition_columns(path))


def stream_records(
    stream: IO[bytes], name: str, identifier: str, reading: Reading
) -> Iterator[InputRecord]:
    """The records in a stream. A fault that ends the reading comes as a last, bad record."""
    fields = {"id": identifier} if identifier else {}
    try:
        yield from _records(stream, name, fields, reading)
    except InputError as error:
        yield InputRecord(fields, error.location or name, error.cause)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        yield InputRecord(fields, name, "this gzip file is damaged or cut short")
    except UnicodeError:
        yield InputRecord(fields, name, encoding_fault(reading.encoding))


def decoded_lines(stream: IO[bytes], encoding: str | None) -> Iterator[str]:
    """Bad bytes are kept for now, so that they spoil one record and not the stream."""
    lines = io.TextIOWrapper(stream, encoding or "utf-8", "surrogateescape", newline="")
    if first := next(lines, "").removeprefix("\ufeff"):
        yield first
    yield from lines


def _records(
    stream: Any, name: str, fields: dict[str, str], reading: Reading
) -> Iterator[InputRecord]:
    seekable = stream.seekable() and hasattr(stream, "peek")
    if not seekable:
        stream = with_head_buffered(stream, file_kinds.HEAD_BYTES)
    if stream.peek(file_kinds.HEAD_BYTES).startswith(file_kinds.GZIP_START):
        stream, seekable = gzip.GzipFile(fileobj=stream), False
    head = stream.peek(file_kinds.HEAD_BYTES)
    file_kinds.refuse_unreadable(head, name, as_text=reading.format in (TEXT, LINES))
    format_name = reading.format or file_kinds.format_of_name(name)
    if format_name == PARQUET or file_kinds.is_parquet(head):
        # Parquet's index is at its end.
        return parquet_records(stream if seekable else io.BytesIO(stream.read()), name)
    if head.startswith(codecs.BOM_UTF8):
        # The file names its own encoding, while --encoding may be meant for others beside it.
        reading = replace(reading, encoding=None)
    return _text_records(
        decoded_lines(stream, reading.encoding), format_name, name, fields, reading
    )


def _text_records(
    lines: Iterator[str],
    format_name: str | None,
    name: str,
    fields: dict[str, str],
    reading: Reading,
) -> Iterator[InputRecord]:
    """Without a format, it is JSON if it starts like that, CSV if given a column, or text."""
    undecoded = encoding_fault(reading.encoding)
    if format_name == LINES:
        return _line_records(lines, name, undecoded)
    lines, top, json_top = tee(lines, 3)
    is_json = format_name == JSONL or (not format_name and json_reading.starts_like_json(top))
    is_one_value = is_json and json_reading.spans_lines(json_top)
    del top, json_top  # Or they would hold on to every line.
    if is_one_value:
        return json_reading.json_records("".join(lines), name, undecoded)
    if is_json:
        return json_reading.json_lines_records(lines, name, undecoded)
    if format_name in (CSV, TSV) or (not format_name and reading.column):
        return csv_records(lines, name, reading.column or "text", undecoded, reading.note)
    text = "".join(lines)
    require_decoded(text, name, undecoded)
    if not format_name and file_kinds.has_token_rows(text[: 1 << 16]):
        raise InputError("this is a corpus in columns, which must be a plain, unpacked UTF-8 file")
    return iter([InputRecord({**fields, "text": text}, name)])


def _line_records(lines: Iterator[str], name: str, undecoded: str) -> Iterator[InputRecord]:
    for number, line in enumerate(lines, 1):
        if UNDECODED.search(line):
            yield InputRecord({}, f"{name}:{number}", undecoded)
        else:
            yield InputRecord({"id": number, "text": line.rstrip("\r\n")}, f"{name}:{number}")
