"""Answers as Parquet: a row for each record, with its instances as lists of structs."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby, islice
from pathlib import Path
from typing import IO, Any

from negation_parsing.annotation import FLAGS, ROLES, TARGET
from negation_parsing.documents import records
from negation_parsing.documents.labels import CORRECTED, PREDICTED, REVIEWED
from negation_parsing.documents.parquet_reading import empty_table
from negation_parsing.documents.records import ERROR, KEYS, OTHERS_KEY, Record
from negation_parsing.documents.terms import Terms
from negation_parsing.documents.verdicts import FINDINGS
from negation_parsing.errors import InputError
from negation_parsing.inference.answers import Answer, BadRecord
from negation_parsing.inference.tables.columns import AnswerColumns
from negation_parsing.inference.tables.spool import spooled

_ROWS_PER_GROUP = 10_000
# These tools take the columns from their own metadata, and would miss ours.
_FOREIGN_SCHEMA = re.compile(rb"spark|avro")


def write_parquet(
    answers: Iterable[Answer], stream: IO[bytes], columns: AnswerColumns, inputs: Iterable[Path]
) -> None:
    """Write one file. If there are no answers, it has the columns of the Parquet `inputs`."""
    schemas = []

    def tables() -> Iterator[Any]:
        for _, run in groupby(answers, lambda answer: id(_table_behind(answer))):
            for first in run:
                source = _table_behind(first)
                size = _ROWS_PER_GROUP if source is None else len(source)
                table = table_of([first, *islice(run, size - 1)], columns, source)  # noqa: B031
                schemas.append(table.schema)
                yield table

    with spooled(tables()) as groups:
        schemas = schemas or [table_of([], columns, empty_table(inputs)).schema]
        write_tables(groups, common_schema(schemas, columns.entities), stream)


def write_tables(tables: Iterable[Any], schema: Any, stream: IO[bytes]) -> None:
    """Write Arrow tables as one file. A column that already has its type is not touched."""
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    def fitted(table: Any, field: Any) -> Any:
        if field.name not in table.schema.names:
            return pyarrow.nulls(len(table), field.type)
        column = table[field.name]
        with _fitting(field.name):
            if column.type == field.type or not field.type.num_fields:
                return column.cast(field.type)
            return pyarrow.array(column.to_pylist(), field.type)

    try:
        with ParquetWriter(stream, schema) as writer:
            for table in tables:
                writer.write_table(
                    pyarrow.table([fitted(table, each) for each in schema], schema=schema)
                )
    except pyarrow.ArrowException:
        raise InputError("Parquet cannot hold these records; use --to jsonl") from None


def table_of(answers: Sequence[Answer], columns: AnswerColumns, source: Any) -> Any:
    """The answers as an Arrow table. `source` is None, or the table with their rows.

    Its columns pass through as they are, unless the answers change them.
    """
    import pyarrow

    added = _added_types(columns)
    rows = [_typed_row(answer, columns) for answer in answers]
    names = [] if source is None else source.schema.names
    renamed = {
        name: new_name
        for name in names
        if (new_name := records.free_name(name, names))
        and (name in columns.displaced(names) or any(new_name in row for row in rows))
    }
    keys = [key for row in rows for key in row if key not in renamed]
    keys = list(dict.fromkeys([*(renamed.get(name, name) for name in names), *keys, *added]))
    entities = records.key_like(columns.entities, keys) if columns.entities else None
    ours = {entities, *added} - {"text"}
    passed = {
        renamed.get(name, name): name
        for name in names
        if name in renamed or not (name in ours or _is_changed(name, answers, rows))
    }
    fields, arrays = [], []
    for key in keys:
        if key in passed:
            arrays.append(source[passed[key]])
            fields.append(source.schema.field(passed[key]).with_name(key))
            continue
        values = [row.get(key) for row in rows]
        with _fitting(key):
            if key == OTHERS_KEY:
                arrays.append(pyarrow.array(values, _others_type(rows, columns, added.get(key))))
            elif key in added:
                arrays.append(pyarrow.array(values, added[key]))
            else:
                arrays.append(_inferred(values, key == entities))
            fields.append(pyarrow.field(key, arrays[-1].type))
    metadata = None if source is None else _metadata(source.schema.metadata or {}, passed)
    return pyarrow.table(arrays, schema=pyarrow.schema(fields, metadata))


def common_schema(schemas: Sequence[Any], entities: str | None) -> Any:
    """A schema that holds the tables of all these, with the first metadata among them."""
    import pyarrow

    fields = []
    for name in dict.fromkeys(name for schema in schemas for name in schema.names):
        each = [pyarrow.schema([one.field(name)]) for one in schemas if name in one.names]
        with _fitting(name):
            field = pyarrow.unify_schemas(each, promote_options="permissive").field(0)
        if name == entities and field.type in (pyarrow.null(), pyarrow.list_(pyarrow.null())):
            members = {"start": "int64", "end": "int64"} | _status_types()
            field = field.with_type(pyarrow.list_(pyarrow.struct(members)))
        fields.append(field.with_nullable(field.nullable or len(each) < len(schemas)))
    return pyarrow.schema(fields, next((one.metadata for one in schemas if one.metadata), None))


@contextmanager
def _fitting(name: str) -> Iterator[None]:
    """Name the column in place of Arrow's error, which quotes the value."""
    from pyarrow import ArrowException

    try:
        yield
    except (ArrowException, OverflowError, TypeError, UnicodeError):
        cause = f'the values of "{name}" do not fit one Parquet column; use --to jsonl'
        raise InputError(cause) from None


def _table_behind(answer: Answer) -> Any:
    return None if isinstance(answer.given.source, dict) else answer.given.source


def _is_changed(name: str, answers: Sequence[Answer], rows: Sequence[Record]) -> bool:
    before = [answer.given.fields.get(name) for answer in answers]
    return before != [row.get(name) for row in rows]


def _metadata(metadata: Mapping[bytes, bytes], passed: Mapping[str, str]) -> dict[bytes, bytes]:
    """The source's metadata, in which pandas describes just the columns `passed`, by new name."""
    kept = {key: value for key, value in metadata.items() if not _FOREIGN_SCHEMA.search(key)}
    try:
        pandas = json.loads(kept[b"pandas"])
    except (KeyError, ValueError):
        return kept
    new_names = {old: new for new, old in passed.items()}
    pandas["columns"] = [
        column if new == old else column | {"name": new, "field_name": new}
        for column in pandas["columns"]
        if (new := new_names.get(old := column.get("field_name", column["name"]))) is not None
    ]
    # An index that is a range is described by an object, and has no column.
    pandas["index_columns"] = [
        new_names[index] if isinstance(index, str) else index
        for index in pandas["index_columns"]
        if not isinstance(index, str) or index in new_names
    ]
    return kept | {b"pandas": json.dumps(pandas).encode()}


def _typed_row(answer: Answer, columns: AnswerColumns) -> Record:
    """The answer's record. A bad one's text and entities are left out if their type is wrong."""
    row = columns.record(answer)
    if not isinstance(answer.result, BadRecord):
        return row
    if not isinstance(row.get("text", ""), str):
        row["text"] = None
    if not isinstance(row.get(OTHERS_KEY, {}), dict):
        del row[OTHERS_KEY]
    key = records.key_like(columns.entities or "", row)
    if columns.entities and key in row and not _are_entities(row[key]):
        row[key] = None
    return row


def _are_entities(value: Any) -> bool:
    entities = list(value.values()) if isinstance(value, dict) else value
    return isinstance(entities, list) and all(
        isinstance(entity, dict)
        and type(entity.get("start", 0)) is type(entity.get("end", 0)) is int
        and isinstance(entity.get("confidence", {}), dict)
        for entity in entities
    )


def _added_types(columns: AnswerColumns) -> dict[str, Any]:
    import pyarrow

    parts = dict.fromkeys((*ROLES, TARGET) if columns.targets else ROLES, _spans_type())
    instances = pyarrow.list_(pyarrow.struct(parts | {"confidence": "float64"}))
    types = {"text": pyarrow.string()}
    types |= {KEYS[name]: instances for name in columns.phenomena if name in KEYS}
    if others := [name for name in columns.phenomena if name not in KEYS]:
        types[OTHERS_KEY] = pyarrow.struct(dict.fromkeys(others, instances))
    if columns.terms:
        types[FINDINGS] = _findings_type(columns.terms)
    if columns.errors:
        types[ERROR] = pyarrow.string()
    return types


def _findings_type(terms: Terms) -> Any:
    """A member for each concept, or a map of those that are mentioned."""
    import pyarrow

    names = pyarrow.list_(pyarrow.string())
    mention = {"start": "int64", "end": "int64", "text": "string", "verdict": "string"}
    mention |= _status_types(has_scores=True) | {REVIEWED: names, CORRECTED: names}
    mention[PREDICTED] = pyarrow.struct(dict.fromkeys(FLAGS, pyarrow.bool_()))
    mentions = pyarrow.list_(pyarrow.struct(mention))
    finding = pyarrow.struct({"verdict": "string", "mentions": mentions})
    if terms.is_long:
        return pyarrow.map_(pyarrow.string(), finding)
    return pyarrow.struct(dict.fromkeys(terms.synonyms, finding))


def _spans_type() -> Any:
    import pyarrow

    return pyarrow.list_(pyarrow.struct({"start": "int64", "end": "int64", "text": "string"}))


def _status_types(has_scores: bool = False) -> dict[str, Any]:
    """The types of what an entity gains. One with no flag raised has no cues to show theirs."""
    import pyarrow

    numbers = pyarrow.struct(dict.fromkeys(FLAGS, "float64"))
    cues = pyarrow.struct(dict.fromkeys(FLAGS, _spans_type()))
    types = dict.fromkeys(FLAGS, pyarrow.bool_()) | {"cues": cues, "confidence": numbers}
    return types | {"scores": numbers} if has_scores else types


def _others_type(rows: Sequence[Record], columns: AnswerColumns, added_type: Any) -> Any:
    """The model's phenomena have `added_type`, and any others the types of their values."""
    import pyarrow

    kept = [records.without_phenomena(row, columns.phenomena).get(OTHERS_KEY) for row in rows]
    kept_type = pyarrow.array(kept).type
    members = [*(kept_type if kept_type.num_fields else ()), *(added_type or ())]
    return pyarrow.struct(members) if members else pyarrow.null()


def _inferred(values: list[Any], are_entities: bool) -> Any:
    """A column whose type comes from its values. MedCAT's entities, by number, become a map."""
    import pyarrow

    if {bool, float} <= set(map(type, values)):
        raise TypeError("pyarrow would make numbers of true and false")
    if are_entities and any(isinstance(value, dict) for value in values):
        if not all(isinstance(value, dict) for value in values if value):
            raise TypeError("some are lists, and others objects")
        items = _inferred([item for value in values if value for item in value.values()], False)
        stored = iter(items.to_pylist())
        pairs = [[(key, next(stored)) for key in value or ()] for value in values]
        return pyarrow.array(pairs, pyarrow.map_(pyarrow.string(), items.type))
    array = pyarrow.array(values)
    if (storable := _storable_type(array.type)) == array.type:
        return array
    return pyarrow.array([_storable(value, storable) for value in values], storable)


def _storable_type(inferred: Any) -> Any:
    """Give entities at any depth the types of their flags. Parquet has no empty struct."""
    import pyarrow

    if isinstance(inferred, pyarrow.ListType):
        return pyarrow.list_(_storable_type(inferred.value_type))
    if not isinstance(inferred, pyarrow.StructType):
        return inferred
    members = {member.name: _storable_type(member.type) for member in inferred}
    if members.keys() >= _status_types().keys():
        scores = inferred.field("scores").type if "scores" in members else None
        are_ours = isinstance(scores, pyarrow.StructType) and all(s.name in FLAGS for s in scores)
        members |= _status_types(are_ours)
    return pyarrow.struct(members) if members else pyarrow.null()


def _storable(value: Any, value_type: Any) -> Any:
    """`value` with null for each empty object that `_storable_type` gave no struct."""
    if isinstance(value, list):
        return [_storable(item, value_type.value_type) for item in value]
    if isinstance(value, dict) and value_type.num_fields:
        return {each.name: _storable(value.get(each.name), each.type) for each in value_type}
    return None if value == {} else value
