"""A shard's answers as one file, which is whole or absent."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Any

from negation_parsing.annotation import ROLES
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_file, atomic_output
from negation_parsing.records import KEYS, Record, dump_record


def write_jsonl(answers: Iterable[Record], path: Path, from_table: bool) -> None:
    with atomic_output(path) as stream:
        for answer in answers:
            if from_table:
                # JSON has no NaN.
                text = json.dumps(answer, default=_as_text)
                answer = json.loads(text, parse_constant=lambda _: None)
            stream.write(dump_record(answer))


def _as_text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal):
        return str(value)
    raise InputError(f"JSON cannot hold a value of type {type(value).__name__}; use --to parquet")


def write_parquet(
    answers: Sequence[Record], path: Path, source: Any, phenomena: Sequence[str], errors: bool
) -> None:
    """The columns of a `source` table keep their types. `errors` adds the column of that name."""
    import pyarrow

    span = pyarrow.struct({"start": "int64", "end": "int64", "text": "string"})
    parts = dict.fromkeys(ROLES, pyarrow.list_(span))
    instances = pyarrow.list_(pyarrow.struct(parts | {"confidence": "float64"}))
    own = {"text": pyarrow.string()} | {KEYS[name]: instances for name in phenomena}
    own |= {"error": pyarrow.string()} if errors else {}
    if source is None:
        names = dict.fromkeys(name for answer in answers for name in answer if name not in own)
        others = {name: _column(name, [one.get(name) for one in answers]) for name in names}
    else:
        others = dict(zip(source.column_names, source.columns, strict=True))
    # A bad record's text may be of any type.
    rows = [one if isinstance(one.get("text"), str) else one | {"text": None} for one in answers]
    columns = {name: _column(name, [one.get(name) for one in rows], own[name]) for name in own}
    kept = {name: column for name, column in others.items() if name not in KEYS.values()}
    _write_table(pyarrow.table(kept | columns), path)


def give_one_schema(paths: Sequence[Path]) -> None:
    """Readers take a folder's schema from its first part, and would drop what that one lacks."""
    import pyarrow
    from pyarrow.parquet import read_schema, read_table

    schemas = list(map(read_schema, paths))
    with _fitting("the parts do not fit one Parquet schema"):
        whole = pyarrow.unify_schemas(schemas, promote_options="permissive")
        for path, schema in zip(paths, schemas, strict=True):
            if schema != whole:
                _write_table(pyarrow.Table.from_pylist(read_table(path).to_pylist(), whole), path)


def _write_table(table: Any, path: Path) -> None:
    from pyarrow.parquet import write_table

    with atomic_file(path) as staged, _fitting("Parquet cannot hold these records"):
        write_table(table, staged)


def _column(name: str, values: list[Any], kind: Any = None) -> Any:
    import pyarrow

    with _fitting(f'the values of "{name}" do not fit one Parquet column'):
        if {bool, float} <= set(map(type, values)):
            raise TypeError("pyarrow would make numbers of true and false")
        return pyarrow.array(values, kind)


@contextmanager
def _fitting(fault: str) -> Iterator[None]:
    from pyarrow import ArrowException

    try:
        yield
    except (ArrowException, OverflowError, TypeError, UnicodeError) as error:
        raise InputError(f"{fault} ({error}); use --to jsonl") from None
