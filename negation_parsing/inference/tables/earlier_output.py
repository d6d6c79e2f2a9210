"""Whether a file holds only a model's answers, which another run may replace."""

import csv
import gzip
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from negation_parsing.documents.records import ERROR, KEYS, OTHERS_KEY
from negation_parsing.inference.tables import kinds
from negation_parsing.inference.tables.csv_writing import is_our_header
from negation_parsing.inference.tables.reading import Reading, file_entries


def is_earlier_output(path: Path) -> bool:
    """An empty file counts too: a shell makes one before the command starts."""
    if not path.stat().st_size:
        return True
    if kinds.format_of_name(path) in (kinds.CSV, kinds.TSV):
        return _has_our_header(path)
    entries = file_entries(path, "", Reading())
    return all(not entry.fault and _is_answer(entry.fields) for entry in entries)


def is_failure(record: Mapping[str, Any]) -> bool:
    """Whether this is what ``--on-error record`` writes: its error begins with a place."""
    error = record.get(ERROR)
    return isinstance(error, str) and ": " in error and not any(map(_are_predicted, _lists(record)))


def _has_our_header(path: Path) -> bool:
    opener = gzip.open if kinds.is_gzip_name(path) else open
    delimiter = "\t" if kinds.format_of_name(path) == kinds.TSV else ","
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="") as stream:
            return is_our_header(next(csv.reader(stream, delimiter=delimiter), []))
    except (csv.Error, EOFError, OSError, UnicodeError, zlib.error):
        return False


def _is_answer(record: Mapping[str, Any]) -> bool:
    return is_failure(record) or any(map(_are_predicted, _lists(record)))


def _lists(record: Mapping[str, Any]) -> list[object]:
    others = record.get(OTHERS_KEY)
    return [*map(record.get, KEYS.values()), *(others.values() if isinstance(others, dict) else ())]


def _are_predicted(instances: object) -> bool:
    """Instances that people marked have no confidence."""
    return isinstance(instances, list) and all(
        isinstance(instance, dict) and instance.get("confidence") is not None
        for instance in instances
    )
