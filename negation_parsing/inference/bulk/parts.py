"""A shard's answers as one file, which is whole or absent."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from negation_parsing.annotation import FLAGS
from negation_parsing.common.files import atomic_file, atomic_output
from negation_parsing.documents.records import Record, dump_record
from negation_parsing.inference.tables.layout import Layout
from negation_parsing.inference.tables.parquet_writing import (
    common_schema,
    fitting,
    table_of,
    with_schema,
)


def write_jsonl(answers: Iterable[Record], path: Path) -> None:
    with atomic_output(path) as stream:
        stream.writelines(map(dump_record, answers))


def write_parquet(answers: Sequence[Record], path: Path, source: Any, layout: Layout) -> None:
    """The columns of a `source` table keep their types."""
    known_types = {} if source is None else {column.name: column.type for column in source.schema}
    _write_table(table_of(answers, layout, [*FLAGS], known_types), path)


def give_one_schema(paths: Sequence[Path]) -> None:
    """Readers take a folder's schema from its first part, and would drop what that one lacks."""
    from pyarrow.parquet import ParquetFile, read_schema

    schemas = list(map(read_schema, paths))
    whole = common_schema(schemas)
    for path, schema in zip(paths, schemas, strict=True):
        if schema != whole:
            with ParquetFile(path) as file:
                table = file.read()
            _write_table(with_schema(table, whole), path)


def _write_table(table: Any, path: Path) -> None:
    from pyarrow.parquet import write_table

    with atomic_file(path) as staged, fitting("Parquet cannot hold these records"):
        write_table(table, staged)
