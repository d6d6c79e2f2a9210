"""Ranges of JSON Lines and Parquet files, which a worker reads by itself."""

import io
import json
import os
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from negation_parsing.common import file_kinds
from negation_parsing.common.file_kinds import JSONL, PARQUET
from negation_parsing.common.files import digest_of
from negation_parsing.documents import json_reading
from negation_parsing.documents.input_record import NOT_UTF8, InputRecord
from negation_parsing.documents.parquet_reading import (
    ROWS_PER_READ,
    open_parquet,
    table_records,
    with_index_column,
)
from negation_parsing.errors import InputError
from negation_parsing.inference.tables.partitions import partition_columns, with_columns
from negation_parsing.inference.tables.reading import decoded_lines

_CHANGED = "this file has changed since the job began, or differs between its machines"


class Shard(NamedTuple):
    """Bytes of a JSON Lines file, or rows of a Parquet row group. `first` counts lines or rows."""

    path: str
    file_size: int
    format: str
    group: int
    start: int
    size: int
    first: int
    checksum: str
    partition: str = ""

    @property
    def location(self) -> str:
        return f"{self.path}, from {'line' if self.format == JSONL else 'row'} {self.first}"


def shards_of(path: Path, records: int) -> list[Shard]:
    with path.open("rb") as file:
        head = file.read(file_kinds.HEAD_BYTES)
    if file_kinds.is_parquet(head) or file_kinds.format_of_name(path) == PARQUET:
        shards = _row_shards(path, records)
    else:
        _require_json_lines(head, path)
        shards = _line_shards(path, records)
    if columns := partition_columns(path):
        # They are in the answers, so a finished part depends on them.
        return [shard._replace(partition=json.dumps(columns)) for shard in shards]
    return list(shards)


def _require_json_lines(head: bytes, path: Path) -> None:
    name = str(path)
    if head.startswith(file_kinds.GZIP_START):
        raise InputError("a compressed file cannot be split; unpack it first", name)
    file_kinds.refuse_unreadable(head, name)
    if file_kinds.format_of_name(name) in (file_kinds.CSV, file_kinds.TSV):
        raise InputError("CSV cannot be split; use annotate, or save it as Parquet", name)
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        # An array may be one line that is larger than memory.
        is_one_value = json_reading.spans_lines(iter(lambda: lines.readline(1 << 20), ""))
    if is_one_value:
        raise InputError(
            "a JSON array, or indented JSON, cannot be split; use annotate, or save it as "
            "JSON Lines",
            name,
        )


def _line_shards(path: Path, records: int) -> Iterator[Shard]:
    start, first, whole = 0, 1, (str(path), path.stat().st_size)
    with path.open("rb") as file:
        while data := b"".join(islice(file, records)):
            yield Shard(*whole, JSONL, 0, start, len(data), first, _checksum(data))
            start += len(data)
            first += data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")


def _checksum(data: bytes) -> str:
    return f"{len(data)} {zlib.crc32(data):x}"


def _row_shards(path: Path, records: int) -> Iterator[Shard]:
    first, digest, whole = 1, digest_of(path)[:16], (str(path), path.stat().st_size)
    with open_parquet(path, str(path)) as file:
        for group in range(file.num_row_groups):
            rows = file.metadata.row_group(group).num_rows
            for start in range(0, rows, records):
                size = min(records, rows - start)
                yield Shard(*whole, PARQUET, group, start, size, first, f"{first} {size} {digest}")
                first += size


def read_table(shard: Shard) -> Any:
    """A row group can be far larger than memory, so the rows before the shard stream past."""
    import pyarrow

    if os.path.getsize(shard.path) != shard.file_size:
        raise InputError(_CHANGED, shard.path)
    batches, position, end = [], 0, shard.start + shard.size
    with open_parquet(shard.path, shard.path) as file:
        for batch in file.iter_batches(ROWS_PER_READ, [shard.group], use_threads=False):
            if position + len(batch) > shard.start:
                batches.append(batch[max(shard.start - position, 0) : end - position])
            if (position := position + len(batch)) >= end:
                break
    return with_index_column(pyarrow.Table.from_batches(batches), shard.first)


def shard_records(shard: Shard, table: Any) -> Iterator[InputRecord]:
    """`table` is what `read_table` gave for a shard of Parquet, and otherwise None."""
    if table is None:
        records = _line_records(shard)
    else:
        records = table_records(table, shard.path, shard.first)
    return with_columns(records, json.loads(shard.partition or "{}"))


def _line_records(shard: Shard) -> Iterator[InputRecord]:
    with open(shard.path, "rb") as file:
        file.seek(shard.start)
        data = file.read(shard.size)
    if _checksum(data) != shard.checksum:
        raise InputError(_CHANGED, shard.location)
    lines = decoded_lines(io.BytesIO(data), None)
    return json_reading.json_lines_records(lines, shard.path, NOT_UTF8, shard.first)
