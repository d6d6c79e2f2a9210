"""The entities that a record lists, each of which gains its flags."""

from collections.abc import Mapping
from typing import Any

from negation_parsing.annotation import FLAGS
from negation_parsing.common import json_values
from negation_parsing.documents.document import Document
from negation_parsing.documents.records import Record, read_offsets
from negation_parsing.documents.spans import quote_fault
from negation_parsing.errors import InputError

_ADDED_KEYS = (*FLAGS, "cues", "confidence")


def read_entities(record: Mapping[str, Any], key: str, text: str) -> list[Record]:
    """The list under `key`, checked against `text`. A null is an empty list."""
    if key not in record:
        found = ", ".join(map(repr, record))
        raise InputError(f'there is no list of entities under "{key}"; found {found:.200}')
    entities = _decoded(record[key], key)
    if not isinstance(entities, list) or not all(isinstance(item, dict) for item in entities):
        raise InputError(f'"{key}" must be a list of objects with "start" and "end"')
    for entity in entities:
        start, end = read_offsets(entity, "entity", text)
        # Offsets that count bytes or UTF-16 units would get the flags of other words.
        quote = entity.get("text")
        if isinstance(quote, str) and (
            fault := quote_fault(text[start:end].casefold(), quote.casefold())
        ):
            raise InputError(f"the entity span {start}-{end} {fault}")
    return entities


def with_flags(document: Document, key: str) -> list[Record]:
    flagged = []
    for entity in read_entities(document.fields, key, document.text):
        status = document.status(*read_offsets(entity, "entity", document.text))
        flagged.append(_renamed(entity) | status.to_json())
    return flagged


def _decoded(value: Any, key: str) -> Any:
    """A CSV cell holds its list as JSON."""
    if not isinstance(value, str):
        return [] if value is None else value
    try:
        entities = json_values.DECODER.decode(value.strip() or "[]")
    except (RecursionError, ValueError):
        raise InputError(f'"{key}" must be a list of objects, in JSON') from None
    json_values.check_depth([entities])
    return entities


def _renamed(entity: Record) -> Record:
    """An entity finder's confidence, or a gold flag, stays. Our own earlier answer does not."""
    if all(name in entity for name in _ADDED_KEYS):
        return entity
    return {
        f"input_{name}" if name in _ADDED_KEYS else name: value for name, value in entity.items()
    }
