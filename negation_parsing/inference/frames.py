"""A pandas column's answers as a data frame. The caller has imported pandas; we never do."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from negation_parsing.documents.document import Document
from negation_parsing.documents.records import ERROR, instance_json
from negation_parsing.inference.answers import BadRecord
from negation_parsing.inference.tables.rows import INSTANCE_COLUMNS, instance_rows

_NUMBER_TYPES = {"confidence": "float64", "cue_start": "Int64", "cue_end": "Int64"}


def is_column(value: object) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].Series)


def values_of(column: Any) -> Iterator[Any]:
    """A missing value is blank text."""
    for value, is_missing in zip(column, column.isna(), strict=True):
        yield "" if is_missing else value


def frame_by_text(
    column: Any, answers: Iterable[Document | BadRecord], phenomena: Sequence[str], errors: bool
) -> Any:
    rows: list[dict[str, Any]] = []
    for answer, is_missing in zip(answers, column.isna(), strict=True):
        row: dict[str, Any] = {}
        if isinstance(answer, BadRecord):
            row[ERROR] = str(answer.error)
        elif not is_missing:
            for name, instances in answer.annotation.items():
                row[f"{name}_count"] = len(instances)
                row[f"{name}_instances"] = list(map(instance_json, instances))
        rows.append(row)
    types = {f"{name}_count": "Int64" for name in phenomena}
    types |= {f"{name}_instances": "object" for name in phenomena}
    return _frame(rows, column.index, types, errors)


def frame_by_instance(column: Any, answers: Iterable[Document | BadRecord], errors: bool) -> Any:
    rows: list[dict[str, Any]] = []
    for position, answer in enumerate(answers):
        if isinstance(answer, BadRecord):
            cells: list[dict[str, Any]] = [{ERROR: str(answer.error)}]
        else:
            cells = instance_rows(answer) or [{}]
        rows += [row | {"position": position} for row in cells]
    types = dict.fromkeys(INSTANCE_COLUMNS, "object") | _NUMBER_TYPES | {"position": "int64"}
    return _frame(rows, column.index.take([row["position"] for row in rows]), types, errors)


def _frame(rows: Sequence[dict[str, Any]], index: Any, types: dict[str, str], errors: bool) -> Any:
    pandas = sys.modules["pandas"]

    if errors:
        types = types | {ERROR: "object"}
    columns = {
        name: pandas.Series([row.get(name) for row in rows], dtype=column_type)
        for name, column_type in types.items()
    }
    return pandas.DataFrame(columns).set_axis(index)
