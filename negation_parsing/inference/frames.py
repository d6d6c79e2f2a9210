"""A pandas column's answers as a data frame. The caller has imported pandas; we never do."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from negation_parsing.documents.document import Document
from negation_parsing.inference.answers import BadRecord
from negation_parsing.inference.tables.layout import ERROR
from negation_parsing.inference.tables.rows import INSTANCE_COLUMNS, instance_rows

_NUMBER_TYPES = {"confidence": "float64", "cue_start": "Int64", "cue_end": "Int64"}


def is_column(value: object) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].Series)


def labelled_values(column: Any) -> Iterator[tuple[Any, str]]:
    """Each value with its place. A missing one is blank text."""
    for label, value, is_missing in zip(column.index, column, column.isna(), strict=True):
        yield "" if is_missing else value, f"row {label}"


def frame_by_text(
    column: Any, answers: Iterable[Document | BadRecord], phenomena: Sequence[str], errors: bool
) -> Any:
    rows: list[dict[str, Any]] = []
    for answer, is_missing in zip(answers, column.isna(), strict=True):
        if isinstance(answer, BadRecord):
            rows.append({ERROR: str(answer.error)})
        elif is_missing:
            rows.append({})
        else:
            counts = {f"{name}_count": len(answer.instances(name)) for name in phenomena}
            rows.append({**counts, "document": answer})
    types = {f"{name}_count": "Int64" for name in phenomena} | {"document": "object"}
    return _frame(rows, column.index, types, errors)


def frame_by_instance(column: Any, answers: Iterable[Document | BadRecord], errors: bool) -> Any:
    rows: list[dict[str, Any]] = []
    positions = []
    for position, answer in enumerate(answers):
        if isinstance(answer, BadRecord):
            found: list[dict[str, Any]] = [{ERROR: str(answer.error)}]
        else:
            found = instance_rows(answer.to_json(), answer.language) or [{}]
        rows += found
        positions += [position] * len(found)
    types = dict.fromkeys(INSTANCE_COLUMNS, "object") | _NUMBER_TYPES
    return _frame(rows, column.index.take(positions), types, errors)


def _frame(rows: Sequence[dict[str, Any]], index: Any, types: dict[str, str], errors: bool) -> Any:
    pandas = sys.modules["pandas"]

    if errors:
        types = types | {ERROR: "object"}
    columns = {
        name: pandas.Series([row.get(name) for row in rows], dtype=column_type)
        for name, column_type in types.items()
    }
    return pandas.DataFrame(columns).set_axis(index)
