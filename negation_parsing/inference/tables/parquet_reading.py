"""The rows of a Parquet file, as records."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from negation_parsing.documents.records import ANNOTATION_KEYS, OTHERS_KEY, Record
from negation_parsing.errors import InputError, import_extra
from negation_parsing.inference.input_record import InputRecord
from negation_parsing.inference.tables.kinds import HEAD_BYTES, is_parquet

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
        raise InputError(f"this Parquet file cannot be read ({error})", name) from None


def parquet_entries(stream: IO[bytes], name: str) -> Iterator[InputRecord]:
    first_row = 1
    with open_parquet(stream, name) as file:
        for batch in file.iter_batches(ROWS_PER_READ, use_threads=False):
            yield from table_entries(batch, name, first_row)
            first_row += len(batch)


def column_types(paths: Iterable[Path]) -> dict[str, Any]:
    """The types on which these files agree. One that is no readable Parquet has no say."""
    types: dict[str, set[Any]] = {}
    for path in filter(Path.is_file, paths):
        with suppress(InputError, OSError), path.open("rb") as stream:
            if is_parquet(stream.read(HEAD_BYTES)):
                with open_parquet(stream, str(path)) as file:
                    for column in file.schema_arrow:
                        types.setdefault(column.name, set()).add(column.type)
    return {name: found.pop() for name, found in types.items() if len(found) == 1}


def table_entries(table: Any, name: str, first_row: int) -> Iterator[InputRecord]:
    try:
        rows = table.to_pylist()
    except (OverflowError, ValueError) as error:
        location = f"{name}, from row {first_row}"
        raise InputError(f"a value cannot be read ({error})", location) from None
    for number, row in enumerate(rows, first_row):
        yield InputRecord(_record(row), f"{name}, row {number}")


def _record(row: Record) -> Record:
    """In a table, a null is the only way to leave a key out."""
    has_text = any(row.get(key) is not None for key in _TEXT_KEYS)
    optional = (*ANNOTATION_KEYS, *_TEXT_KEYS) if has_text else ANNOTATION_KEYS
    if isinstance(others := row.get(OTHERS_KEY), dict):
        row[OTHERS_KEY] = {name: found for name, found in others.items() if found is not None}
    return {key: value for key, value in row.items() if value is not None or key not in optional}
