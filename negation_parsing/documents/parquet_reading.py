"""The rows of a Parquet file, as records."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from negation_parsing.documents.input_record import InputRecord
from negation_parsing.documents.records import ANNOTATION_KEYS, OTHERS_KEY, UNREAD_KEY, Record
from negation_parsing.errors import InputError, import_extra

ROWS_PER_READ = 2048
_TEXT_KEYS = ("text", "sentence", "tokens")


@contextmanager
def open_parquet(source: str | Path | IO[bytes], name: str) -> Iterator[Any]:
    pyarrow = import_extra("pyarrow", "parquet")
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(source, buffer_size=1 << 20, pre_buffer=False) as file:
            names = file.schema_arrow.names
            if len(set(names)) < len(names):
                raise InputError("two of its columns have the same name", name)
            yield file
    except (pyarrow.ArrowException, OSError) as error:
        # Arrow's own message may quote the file's content.
        if isinstance(error, MemoryError):
            raise InputError("there is too little memory to read this", name) from None
        cause = "it is damaged, cut short, encrypted, or not Parquet"
        if isinstance(error, OSError) and error.errno:
            cause = os.strerror(error.errno)
        raise InputError(f"this Parquet file cannot be read: {cause}", name) from None


def parquet_records(stream: IO[bytes], name: str) -> Iterator[InputRecord]:
    first_row = 1
    with open_parquet(stream, name) as file:
        for batch in file.iter_batches(ROWS_PER_READ, use_threads=False):
            yield from table_records(with_index_column(batch, first_row), name, first_row)
            first_row += len(batch)


def empty_table(paths: Iterable[Path]) -> Any:
    """The columns of the first Parquet file among these, without rows, or else None."""
    for path in filter(Path.is_file, paths):
        with suppress(InputError), open_parquet(path, str(path)) as file:
            return with_index_column(file.schema_arrow.empty_table(), 1)
    return None


def with_index_column(table: Any, first_row: int) -> Any:
    """pandas saves a named index of evenly spaced numbers, such as ids, in the metadata alone."""
    import pyarrow

    try:
        pandas = table.schema.pandas_metadata
        [index] = pandas["index_columns"]
        name, start, step = index["name"], index["start"], index["step"]
    except (KeyError, TypeError, ValueError):
        return table
    if not isinstance(name, str) or name in table.schema.names:
        return table
    start += (first_row - 1) * step
    values = pyarrow.array(range(start, start + len(table) * step, step), "int64")
    types = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
    pandas["columns"].append({"name": name, "field_name": name, **types})
    pandas["index_columns"] = [name]
    metadata = table.schema.metadata | {b"pandas": json.dumps(pandas).encode()}
    return table.append_column(name, values).replace_schema_metadata(metadata)


def table_records(table: Any, name: str, first_row: int) -> Iterator[InputRecord]:
    """A record for each row of an Arrow table, which is their `source`."""
    try:
        columns = [_values(column) for column in table.columns]
    except (NotImplementedError, OverflowError, ValueError):
        cause = "a value cannot be read, such as text that is not UTF-8 or a date out of range"
        raise InputError(cause, f"{name}, from row {first_row}") from None
    names = table.schema.names
    for number, row in enumerate(zip(*columns, strict=True), first_row):
        fields = _record(dict(zip(names, row, strict=True)))
        yield InputRecord(fields, f"{name}, row {number}", source=table)


def _values(column: Any) -> list[Any]:
    try:
        values: list[Any] = column.to_pylist()
    except (OverflowError, ValueError):
        # Python's times have no nanoseconds, and end with the year 9999.
        values = column.cast("string").to_pylist()
    # MedCAT's entities, by number.
    if str(column.type).startswith("map<string, struct<"):
        return [None if pairs is None else dict(pairs) for pairs in values]
    return values


def _record(row: Record) -> Record:
    """In a table, a null is the only way to leave a key out."""
    has_text = any(row.get(key) is not None for key in _TEXT_KEYS)
    if UNREAD_KEY in row and row[UNREAD_KEY] is None:
        del row[UNREAD_KEY]
    optional = (*ANNOTATION_KEYS, *_TEXT_KEYS) if has_text else (*ANNOTATION_KEYS, "tokens")
    if isinstance(others := row.get(OTHERS_KEY), dict):
        row[OTHERS_KEY] = {name: listed for name, listed in others.items() if listed is not None}
    return {key: value for key, value in row.items() if value is not None or key not in optional}
