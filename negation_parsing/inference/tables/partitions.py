"""Columns that Spark, Hive and pandas keep in the names of folders, as in ``site=a/``."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

from negation_parsing.documents.input_record import InputRecord

_PARTITION = re.compile(r"([^=]+)=(.*)")
_NULL = "__HIVE_DEFAULT_PARTITION__"


def partition_columns(file: Path) -> dict[str, str | None]:
    """From the folders directly above `file`. The values stay strings, so 007 is not 7."""
    columns: dict[str, str | None] = {}
    for folder in file.absolute().parents:
        if not (partition := _PARTITION.fullmatch(folder.name)):
            break
        key, value = map(unquote, partition.groups())
        columns = {key: None if value == _NULL else value} | columns
    return columns


def with_columns(
    records: Iterable[InputRecord], columns: Mapping[str, str | None]
) -> Iterator[InputRecord]:
    """A record's own key wins over a folder's."""
    for record in records:
        lacking = {key: value for key, value in columns.items() if key not in record.fields}
        yield record._replace(fields={**record.fields, **lacking}) if lacking else record
