"""Stretches of JSON Lines and Parquet files, which a worker reads by itself."""

import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from negation_parsing.errors import InputError
from negation_parsing.files import digest_of
from negation_parsing.inference import inputs
from negation_parsing.inference.streaming import Failure, Text

JSONL, PARQUET = "jsonl", "parquet"

_PARQUET_START = b"PAR1"
_GZIP_START = b"\x1f\x8b"
_ROWS_PER_READ = 2048
_CHANGED = "this file has changed since the job began, or differs between its machines"
_TEXT_KEYS = ("text", "sentence", "tokens")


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

    @property
    def location(self) -> str:
        return f"{self.path}, from {'line' if self.format == JSONL else 'row'} {self.first}"


def shards_of(path: Path, records: int) -> list[Shard]:
    with path.open("rb") as file:
        start = file.read(len(_PARQUET_START))
    if start.startswith(_GZIP_START):
        raise InputError("a compressed file cannot be split; unpack it first", str(path))
    return list((_row_shards if start == _PARQUET_START else _line_shards)(path, records))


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
    with _parquet(str(path)) as file:
        for group in range(file.num_row_groups):
            rows = file.metadata.row_group(group).num_rows
            for start in range(0, rows, records):
                size = min(records, rows - start)
                yield Shard(*whole, PARQUET, group, start, size, first, f"{first} {size} {digest}")
                first += size


@contextmanager
def _parquet(path: str) -> Iterator[Any]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            yield file
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"this Parquet file cannot be read ({error})", path) from None


def read_table(shard: Shard) -> Any:
    """A row group can be far larger than memory, so the rows before the shard stream past."""
    import pyarrow

    if os.path.getsize(shard.path) != shard.file_size:
        raise InputError(_CHANGED, shard.path)
    batches, position, end = [], 0, shard.start + shard.size
    with _parquet(shard.path) as file:
        for batch in file.iter_batches(_ROWS_PER_READ, [shard.group], use_threads=False):
            if position + len(batch) > shard.start:
                batches.append(batch[max(shard.start - position, 0) : end - position])
            if (position := position + len(batch)) >= end:
                break
    return pyarrow.Table.from_batches(batches)


def line_texts(shard: Shard, key: str | None) -> Iterator[Text | Failure]:
    """`key` names the text, as ``--text-column`` does."""
    with open(shard.path, "rb") as file:
        file.seek(shard.start)
        data = file.read(shard.size)
    if _checksum(data) != shard.checksum:
        raise InputError(_CHANGED, shard.location)
    return inputs.read_stream(io.BytesIO(data), shard.path, "", JSONL, key, shard.first)


def row_texts(shard: Shard, table: Any, key: str | None) -> Iterator[Text | Failure]:
    for number, row in enumerate(table.to_pylist(), shard.first):
        # In a table, a null is the only way to leave a key out.
        record = {k: v for k, v in row.items() if v is not None or k not in _TEXT_KEYS}
        yield inputs.text_under(key, record, f"{shard.path}, row {number}")
