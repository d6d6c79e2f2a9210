"""Answers as Parquet: a row for each record, with its instances as lists of structs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from negation_parsing.annotation import ROLES, TARGET
from negation_parsing.documents.records import ERROR, KEYS, OTHERS_KEY, Record, without_phenomena
from negation_parsing.errors import InputError, import_extra
from negation_parsing.inference.tables.layout import Layout
from negation_parsing.inference.tables.spool import spooled

_ROWS_PER_GROUP = 10_000
_MANY_TYPES = "the records do not fit one Parquet schema"


def write_parquet(
    answers: Iterable[Record],
    stream: IO[bytes],
    layout: Layout,
    flags: Sequence[str],
    known_types: Mapping[str, Any],
) -> None:
    """The arguments after `stream` are those of `table_of`."""
    import_extra("pyarrow", "parquet")
    from pyarrow.parquet import ParquetWriter

    schemas = [table_of([], layout, flags, known_types).schema]
    remaining = iter(answers)

    def tables() -> Iterator[Any]:
        while group := list(islice(remaining, _ROWS_PER_GROUP)):
            table = table_of(group, layout, flags, known_types)
            schemas.append(table.schema)
            yield table

    with spooled(tables()) as groups, fitting("Parquet cannot hold these records"):
        schema = common_schema(schemas[1:] or schemas)
        with ParquetWriter(stream, schema) as writer:
            for table in groups:
                writer.write_table(with_schema(table, schema))


def table_of(
    answers: Sequence[Record], layout: Layout, flags: Sequence[str], known_types: Mapping[str, Any]
) -> Any:
    """`flags` are what entities gain. Users' keys have `known_types`, or their values' types."""
    import pyarrow

    added = _added_types(layout)
    rows = [_typed_row(answer, layout) for answer in answers]
    columns = {}
    for name in dict.fromkeys([*known_types, *(name for row in rows for name in row), *added]):
        values = [row.get(name) for row in rows]
        if name == layout.entities:
            column_type = _entities_type(values, name, flags)
        elif name == OTHERS_KEY:
            # Those that the model does not mark are typed by their values, so that none is lost.
            kept = [without_phenomena(row, layout.phenomena).get(name) for row in rows]
            column_type = _others_type(kept, added.get(name))
        else:
            column_type = added.get(name, known_types.get(name))
        columns[name] = _column(name, values, column_type)
    return pyarrow.table(columns)


def common_schema(schemas: Sequence[Any]) -> Any:
    import pyarrow

    with fitting(_MANY_TYPES):
        return pyarrow.unify_schemas(schemas, promote_options="permissive")


def with_schema(table: Any, schema: Any) -> Any:
    import pyarrow

    with fitting(_MANY_TYPES):
        return (
            table
            if table.schema == schema
            else pyarrow.Table.from_pylist(table.to_pylist(), schema)
        )


@contextmanager
def fitting(fault: str) -> Iterator[None]:
    from pyarrow import ArrowException

    try:
        yield
    except (ArrowException, OverflowError, TypeError, UnicodeError) as error:
        raise InputError(f"{fault} ({error}); use --to jsonl") from None


def _typed_row(answer: Record, layout: Layout) -> Record:
    """A bad record's text and entities may be of any type, and are then left out."""
    if not layout.is_failure(answer):
        return answer
    row = dict(answer)
    if not isinstance(row.get("text", ""), str):
        row["text"] = None
    if not isinstance(row.get(OTHERS_KEY, {}), dict):
        del row[OTHERS_KEY]
    if layout.entities in row and not _are_whole_entities(row[layout.entities]):
        row[layout.entities] = None
    return row


def _are_whole_entities(entities: Any) -> bool:
    return isinstance(entities, list) and all(
        isinstance(entity, dict) and type(entity.get("start")) is type(entity.get("end")) is int
        for entity in entities
    )


def _added_types(layout: Layout) -> dict[str, Any]:
    import pyarrow

    parts = dict.fromkeys((*ROLES, TARGET) if layout.targets else ROLES, _spans_type())
    instances = pyarrow.list_(pyarrow.struct(parts | {"confidence": "float64"}))
    types = {"text": pyarrow.string()}
    types |= {KEYS[name]: instances for name in layout.phenomena if name in KEYS}
    if others := [name for name in layout.phenomena if name not in KEYS]:
        types[OTHERS_KEY] = pyarrow.struct(dict.fromkeys(others, instances))
    if layout.errors:
        types[ERROR] = pyarrow.string()
    return types


def _spans_type() -> Any:
    import pyarrow

    return pyarrow.list_(pyarrow.struct({"start": "int64", "end": "int64", "text": "string"}))


def _others_type(kept_values: list[Any], added_type: Any) -> Any:
    import pyarrow

    kept_type = _column(OTHERS_KEY, kept_values).type
    members = [*_members(kept_type), *_members(added_type)]
    return pyarrow.struct(members) if members else None


def _entities_type(lists: list[Any], name: str, flags: Sequence[str]) -> Any:
    """Values alone would not do: an entity with no flag raised has no cues to show their type."""
    import pyarrow

    status = dict.fromkeys(flags, pyarrow.bool_()) | {
        "cues": pyarrow.struct(dict.fromkeys(flags, _spans_type())),
        "confidence": pyarrow.struct(dict.fromkeys(flags, "float64")),
    }
    entities = [
        {key: value for key, value in entity.items() if key not in status}
        for listed in lists
        for entity in listed or ()
    ]
    given = {member.name: member.type for member in _members(_column(name, entities).type)}
    return pyarrow.list_(pyarrow.struct({"start": "int64", "end": "int64"} | given | status))


def _members(column_type: Any) -> list[Any]:
    import pyarrow

    return list(column_type) if isinstance(column_type, pyarrow.StructType) else []


def _column(name: str, values: list[Any], column_type: Any = None) -> Any:
    import pyarrow

    with fitting(f'the values of "{name}" do not fit one Parquet column'):
        if {bool, float} <= set(map(type, values)):
            raise TypeError("pyarrow would make numbers of true and false")
        return pyarrow.array(values, column_type)
