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
from negation_parsing.documents.input_record import InputRecord
from negation_parsing.documents.parquet_reading import table_records
from negation_parsing.documents.records import ERROR
from negation_parsing.errors import InputError, import_extra

# In a table, a null is the only way to leave one of these keys out.
_OPTIONAL_KEYS = (ERROR, "text", "sentence", "starsem")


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
        except (pyarrow.ArrowException, OSError, OverflowError, ValueError):
            raise InputError("this Parquet file is damaged or cut short", str(path)) from None
        return read_records(_records(table, str(path)), self.settings.language)


def _records(table: Any, name: str) -> Iterator[InputRecord]:
    """The rows as JSON Lines would hold them, with each map as an object."""
    maps = [column.name for column in table.schema if str(column.type).startswith("map<string")]
    for record in table_records(table, name, 1):
        row = record.fields
        fields = {key: row[key] for key in row if row[key] is not None or key not in _OPTIONAL_KEYS}
        fields |= {key: dict(row[key]) for key in maps if row.get(key) is not None}
        yield record._replace(fields=fields)
