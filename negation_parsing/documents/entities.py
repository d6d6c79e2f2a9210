"""The entities that a record lists, in any tool's shape."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any

from negation_parsing.annotation import FLAGS
from negation_parsing.common import json_values
from negation_parsing.documents import records
from negation_parsing.documents.document import Entity
from negation_parsing.documents.labels import has_flag_keys
from negation_parsing.documents.records import Record
from negation_parsing.documents.spans import quote_fault
from negation_parsing.errors import InputError

# Where tools quote an entity's words: most of them, and MedCAT.
_QUOTE_KEYS = ("text", "source_value")
_LABEL_STUDIO_LISTS = ("annotations", "predictions")


def read_entities(
    record: Mapping[str, Any], name: str, text: str, optional_keys: Collection[str] = ()
) -> tuple[Record, tuple[Entity, ...]]:
    """A copy of the record, and the entities in that copy, checked against `text`.

    `name` is their key, or in Label Studio's full export the name of their labels. A null is an
    empty list, and so is a missing key that is one of the `optional_keys`.
    """
    copy = dict(record)
    key = records.key_like(name, record)
    if key in record:
        copy[key] = _decoded(record[key], key)
        objects = list(_objects_in(copy[key], key))
    elif labelled := _label_studio_results(copy, name):
        objects = labelled
    elif records.key_like(name, optional_keys) in optional_keys or _is_unlabelled_task(record):
        objects = []
    else:
        raise InputError(f'there is no list of entities under "{name}"{records.keys_hint(record)}')
    # Where each character that takes two UTF-16 units lies, counted in those units.
    wide = [] if text.isascii() or not objects else _wide_characters(text)
    return copy, tuple(Entity(*_offsets(fields, text, wide), fields) for fields in objects)


def flagged_entities(record: Mapping[str, Any], text: str) -> Iterator[Entity]:
    """The entities that hold flags, under whatever keys. Anything else is passed over."""
    wide = [] if text.isascii() else _wide_characters(text)
    for key in record:
        with suppress(InputError):
            for fields in _objects_in(_decoded(record[key], key), key):
                if any(isinstance(fields.get(flag), bool) for flag in FLAGS):
                    with suppress(InputError):
                        yield Entity(*_offsets(fields, text, wide), fields)


def keys_with_flags(
    record: Mapping[str, Any], has_flags: Callable[[Record], bool] = has_flag_keys
) -> list[str]:
    """Those under which an entity passes `has_flags`. By default, an unknown flag will do."""
    keys = []
    for key in record:
        with suppress(InputError):
            value = _decoded(record[key], key) if isinstance(record[key], str) else record[key]
            if any(has_flags(each) and "start" in each for each in _objects_in(value, key)):
                keys.append(key)
    return keys


def _decoded(value: Any, key: str) -> Any:
    """A copy that may be changed. A CSV cell holds its list as JSON."""
    if not isinstance(value, str):
        return [] if value is None else deepcopy(value)
    try:
        entities = json_values.DECODER.decode(value.strip() or "[]")
    except (RecursionError, ValueError):
        raise InputError(f'"{key}" must be a list of objects, in JSON') from None
    json_values.check_depth([entities])
    return entities


def _objects_in(listed: Any, key: str) -> Iterator[Record]:
    """MedCAT keeps its entities in an object, by number, and Label Studio inside its results.

    Our own `findings` have them as each concept's mentions.
    """
    items = listed
    if isinstance(listed, dict):
        # In Parquet, the object has every number of its column, and nulls for those it lacks.
        items = [item for item in listed.values() if item is not None]
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError(f'"{key}" must be a list of objects with "start" and "end"')
    for item in items:
        if "start" not in item and isinstance(item.get("result"), list):
            yield from (result["value"] for result in _span_results(item))
        elif "start" not in item and isinstance(item.get("mentions"), list):
            yield from _objects_in(item["mentions"], key)
        else:
            yield item


def _span_results(annotation: Any) -> list[Record]:
    """Label Studio's results also hold choices and relations, which have no offsets."""
    results = annotation.get("result") if isinstance(annotation, dict) else None
    return [
        result
        for result in (results if isinstance(results, list) else ())
        if isinstance(result, dict) and isinstance(result.get("value"), dict)
        if result["value"].get("start") is not None
    ]


def _label_studio_results(task: Record, name: str) -> list[Record]:
    """The spans of the labels called `name`. The task's lists are replaced by copies."""
    keys = [key for key in _LABEL_STUDIO_LISTS if isinstance(task.get(key), list)]
    task.update({key: deepcopy(task[key]) for key in keys})
    return [
        result["value"]
        for key in keys
        for annotation in task[key]
        for result in _span_results(annotation)
        if records.same_name(str(result.get("from_name")), name)
    ]


def _is_unlabelled_task(task: Mapping[str, Any]) -> bool:
    lists = [task[key] for key in _LABEL_STUDIO_LISTS if isinstance(task.get(key), list)]
    has_spans = any(_span_results(annotation) for listed in lists for annotation in listed)
    return bool(lists) and "data" in task and not has_spans


def _wide_characters(text: str) -> list[int]:
    places = (place for place, character in enumerate(text) if character > "\uffff")
    return [place + earlier for earlier, place in enumerate(places)]


def _offsets(entity: Record, text: str, wide: list[int]) -> tuple[int, int]:
    """In characters. Label Studio counts UTF-16 units, unless the words show otherwise."""
    if wide and "labels" in entity:
        units = [records.whole_number(entity.get(key)) or 0 for key in ("start", "end")]
        start, end = (unit - bisect_left(wide, unit) for unit in units)
        fits = 0 <= start < end <= len(text) and not _misquotes(entity, text[start:end])
        if fits and (
            "text" in entity or _is_words(text, start, end) or not _is_words(text, *units)
        ):
            return start, end
    start, end = records.read_offsets(entity, "entity", text)
    # Offsets that count bytes or UTF-16 units would get the flags of other words.
    if fault := _misquotes(entity, text[start:end]):
        raise InputError(f"the entity span {start}-{end} {fault}")
    return start, end


def _is_words(text: str, start: int, end: int) -> bool:
    """Whether the span begins and ends at the edges of words."""
    if not 0 <= start < end <= len(text):
        return False
    outside = text[start - 1 : start] + text[end : end + 1]
    return (text[start] + text[end - 1]).isalnum() and not any(map(str.isalnum, outside))


def _misquotes(entity: Record, covered: str) -> str:
    # MedCATtrainer quotes under "value", which in other tools is a normalised name.
    keys = (*_QUOTE_KEYS, "value") if "cui" in entity else _QUOTE_KEYS
    quotes = [entity[key] for key in keys if isinstance(entity.get(key), str)]
    return quote_fault(covered.casefold(), quotes[0].casefold()) if quotes else ""
