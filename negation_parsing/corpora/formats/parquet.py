"""Parquet, as `annotate` and `bulk` write it: a row for each record of the JSON Lines format."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from negation_parsing.annotation import Sentence
from negation_parsing.common.file_kinds import is_parquet
from negation_parsing.common.files import read_bytes
from negation_parsing.corpora.base import Dropped
from negation_parsing.corpora.formats.base import CorpusFormat
from negation_parsing.corpora.formats.jsonl import read_records
from negation_parsing.documents.records import ANNOTATION_KEYS, ERROR, OTHERS_KEY, Record
from negation_parsing.errors import InputError, import_extra

# In a table, a null is the only way to leave one of these keys out.
_OPTIONAL_KEYS = (*ANNOTATION_KEYS, ERROR, "text", "sentence", "tokens", "starsem")


@CorpusFormat.register("parquet")
class Parquet(CorpusFormat):
    @staticmethod
    def recognises(path: Path, head: str) -> bool:
        return is_parquet(head[:8].encode())

    def read(self, path: Path) -> Iterator[Sentence | Dropped]:
        pyarrow = import_extra("pyarrow", "parquet")
        from pyarrow.parquet import ParquetFile

        content = pyarrow.BufferReader(read_bytes(path))
        try:
            table = ParquetFile(content).read(use_threads=False)
            columns = list(map(_values, table.columns))
        except (pyarrow.ArrowException, OSError, OverflowError, ValueError):
            raise InputError("this Parquet file is damaged or cut short", str(path)) from None
        rows = (
            dict(zip(table.column_names, row, strict=True)) for row in zip(*columns, strict=True)
        )
        placed = ((_record(row), f"{path}, row {number}") for number, row in enumerate(rows, 1))
        return read_records(placed, self.settings.language)


def _values(column: Any) -> list[Any]:
    try:
        values: list[Any] = column.to_pylist()
    except (OverflowError, ValueError):
        # Python's times have no nanoseconds, and end with the year 9999.
        values = column.cast("string").to_pylist()
    if str(column.type).startswith("map<string"):
        return [None if pairs is None else dict(pairs) for pairs in values]
    return values


def _record(row: Record) -> Record:
    if isinstance(others := row.get(OTHERS_KEY), dict):
        row[OTHERS_KEY] = {name: listed for name, listed in others.items() if listed is not None}
    return {key: row[key] for key in row if row[key] is not None or key not in _OPTIONAL_KEYS}
