"""A pandas or Polars column's answers as a data frame. The caller has imported that library."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from negation_parsing.annotation import FLAGS
from negation_parsing.documents.document import Document
from negation_parsing.documents.records import ERROR, UNREAD_KEY, Record, instance_json
from negation_parsing.documents.terms import Terms
from negation_parsing.errors import InputError
from negation_parsing.inference.answers import BadRecord
from negation_parsing.inference.tables import rows

ENTITIES = "entities"
_FLAGGED = "flagged_entities"
_PER = ("text", "instance", "entity")
# Each kind of column's type in pandas and in Polars. `list` stands for any that Polars infers.
_PANDAS_TYPES = {int: "Int64", float: "float64", bool: "boolean", str: "object", list: "object"}
_POLARS_TYPES = {int: "Int64", float: "Float64", bool: "Boolean", str: "String"}
_INSTANCE_KINDS: dict[str, type] = {
    **dict.fromkeys(rows.INSTANCE_COLUMNS, str),
    "confidence": float,
    "cue_start": int,
    "cue_end": int,
}
_ENTITY_KINDS: dict[str, type] = {
    "sentence": str,
    "entity": str,
    "start": int,
    "end": int,
    **dict.fromkeys(FLAGS, bool),
    **{f"{flag}_score": float for flag in FLAGS},
    **{f"{flag}_cue": str for flag in FLAGS},
}
_CONFIDENCE_COLUMNS = {f"{flag}_confidence" for flag in FLAGS}


def is_column(value: object) -> bool:
    libraries = (sys.modules[name] for name in ("pandas", "polars") if name in sys.modules)
    return any(isinstance(value, library.Series) for library in libraries)


def values_of(column: Any, missing: Any = "") -> Iterator[Any]:
    for value, is_missing in zip(column.to_list(), _missing(column), strict=True):
        yield missing if is_missing else value


def with_entities(column: Any, entities: Any) -> Iterator[Record]:
    """A record of each text and its entities, which may be objects or pairs of offsets."""
    if not is_column(entities) or len(entities) != len(column):
        raise InputError("entities must be a column of lists, as long as the column of texts")
    have_indexes = hasattr(entities, "index") and hasattr(column, "index")
    if have_indexes and not entities.index.equals(column.index):
        raise InputError("the entities' column has another index than the texts'")
    return (
        {"text": text, ENTITIES: _entity_objects(listed)}
        for text, listed in zip(values_of(column), values_of(entities, None), strict=True)
    )


def check_per(per: str, has_entities: bool, has_terms: bool) -> None:
    if per not in _PER:
        raise InputError(f'per must be "text", "instance" or "entity", not {per!r:.40}')
    if has_entities and has_terms:
        raise InputError("give entities or terms, not both")
    if per != "text" and (per == "entity") != (has_entities or has_terms):
        raise InputError('per="entity" needs entities or terms, and per="instance" takes neither')


class FrameMaker:
    """`errors` adds a column for bad records."""

    def __init__(
        self, phenomena: Sequence[str], has_entities: bool, terms: Terms | None, errors: bool
    ) -> None:
        self._phenomena, self._has_entities = phenomena, has_entities
        self._terms, self._errors = terms, errors

    def by_text(self, column: Any, answers: Iterable[Document | BadRecord]) -> Any:
        table: list[Record] = []
        verdicts: dict[int, rows.Verdicts] = {}
        for answer, is_missing in zip(answers, _missing(column), strict=True):
            if isinstance(answer, BadRecord):
                table.append({ERROR: str(answer.error)})
            elif is_missing:
                table.append({})
            elif self._terms:
                verdicts[len(table)] = rows.Verdicts.of(answer)
                table.append(_why_unread(answer))
            else:
                table.append(self._text_row(answer) | _why_unread(answer))
        kinds: dict[str, type]
        if self._terms:
            mentioned = {concept for each in verdicts.values() for concept in each.listed}
            concepts = rows.concept_columns(self._terms, mentioned, (ERROR, UNREAD_KEY))
            for position, each in verdicts.items():
                table[position] |= zip(concepts.values(), each.row(concepts), strict=True)
            kinds = dict.fromkeys(concepts.values(), str)
        elif self._has_entities:
            kinds = {_FLAGGED: list}
        else:
            kinds = {f"{name}_count": int for name in self._phenomena}
            kinds |= {f"{name}_instances": list for name in self._phenomena}
        return self._frame(column, range(len(table)), table, kinds)

    def by_item(self, column: Any, answers: Iterable[Document | BadRecord]) -> Any:
        """A row for each instance, entity or mention, and one for each text that has none."""
        table: list[Record] = []
        for position, answer in enumerate(answers):
            if isinstance(answer, BadRecord):
                cells: list[Record] = [{ERROR: str(answer.error)}]
            else:
                cells = [row | _why_unread(answer) for row in self._item_rows(answer) or [{}]]
            table += [row | {"position": position} for row in cells]
        kinds = _ENTITY_KINDS if self._has_entities else _INSTANCE_KINDS
        if self._terms:
            kinds = {"concept": str, "verdict": str} | _ENTITY_KINDS
        elif self._has_entities:
            ours = {*kinds, "position", ERROR, UNREAD_KEY}
            kinds = kinds | {key: list for row in table for key in row if key not in ours}
        positions = [row["position"] for row in table]
        return self._frame(column, positions, table, kinds | {"position": int})

    def _text_row(self, document: Document) -> Record:
        if self._has_entities:
            return {
                _FLAGGED: [dict.fromkeys(_ENTITY_KINDS) | row for row in _entity_rows(document)]
            }
        row: Record = {}
        for name, instances in () if document.unread_because else document.annotation.items():
            row[f"{name}_count"] = len(instances)
            row[f"{name}_instances"] = list(map(instance_json, instances))
        return row

    def _item_rows(self, document: Document) -> list[Record]:
        if self._terms:
            return rows.mention_rows(document)
        if self._has_entities:
            return _entity_rows(document)
        return rows.instance_rows(document)

    def _frame(
        self, column: Any, positions: Sequence[int], table: list[Record], kinds: dict[str, type]
    ) -> Any:
        if any(UNREAD_KEY in row for row in table):
            kinds = kinds | {UNREAD_KEY: str}
        if self._errors:
            kinds = kinds | {ERROR: str}
        if not hasattr(column, "index"):
            polars = sys.modules["polars"]
            types = {kind: getattr(polars, name) for kind, name in _POLARS_TYPES.items()}
            schema = {name: types.get(kind) for name, kind in kinds.items()}
            cells = [{name: row.get(name) for name in kinds} for row in table]
            return polars.DataFrame(cells or None, schema, infer_schema_length=None)
        pandas = sys.modules["pandas"]
        columns = {
            name: pandas.Series([row.get(name) for row in table], dtype=_PANDAS_TYPES[kind])
            for name, kind in kinds.items()
        }
        frame = pandas.DataFrame(columns, index=range(len(table)))
        return frame.set_axis(column.index.take(positions))


def _missing(column: Any) -> Iterable[bool]:
    return column.isna() if hasattr(column, "isna") else column.is_null()


def _entity_objects(listed: Any) -> Any:
    """Parquet gives pandas arrays in place of lists. What is no list is left to be reported."""
    if not isinstance(listed, list | tuple) and not hasattr(listed, "tolist"):
        return listed
    items = (each.tolist() if hasattr(each, "tolist") else each for each in listed)
    return [
        dict(zip(("start", "end"), each, strict=False)) if isinstance(each, list | tuple) else each
        for each in items
    ]


def _why_unread(document: Document) -> Record:
    return {UNREAD_KEY: document.unread_because} if document.unread_because else {}


def _entity_rows(document: Document) -> list[Record]:
    """With the entities' own keys. The scores say more than the cues' confidence."""
    return [
        {key: value for key, value in row.items() if key not in _CONFIDENCE_COLUMNS}
        for row in rows.entity_rows(document, document.entities)
    ]
