"""The JSON record: what the predictor takes and answers, and a line of the JSON Lines format."""

import json
import re
import sys
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from itertools import accumulate
from numbers import Real
from typing import Any

from negation_parsing.annotation import (
    PHENOMENA,
    ROLES,
    TARGET,
    Negation,
    Source,
    Span,
    check_phenomenon,
)
from negation_parsing.common import json_values
from negation_parsing.documents.spans import quote_fault
from negation_parsing.errors import InputError
from negation_parsing.text.patterns import INVISIBLE

Record = dict[str, Any]

FORMAT_VERSION = 1
KEYS = {phenomenon: f"{phenomenon}s" for phenomenon in PHENOMENA}
# The instances of any further phenomena are in an object under this key, by name.
OTHERS_KEY = "other_phenomena"
ANNOTATION_KEYS = (*KEYS.values(), OTHERS_KEY)
# What a bad record has in place of an answer.
ERROR = "error"
# Why a model gave no answer for a text, if it gave none.
UNREAD_KEY = "unread_because"

_MISSPELT_TEXT = '"tokens" do not spell out "text"'
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w.-]{0,29}")
_OTHERS_FAULT = f'"{OTHERS_KEY}" must be an object with a list for each phenomenon'
# The tokeniser leaves invisible characters out of tokens, as it does white space.
_SPACING = re.compile(rf"[\s{INVISIBLE}]*")


def parse_record(line: str) -> Record:
    try:
        value = json_values.DECODER.decode(line.rstrip())
    except json.JSONDecodeError as error:
        raise InputError(json_values.syntax_fault(error)) from None
    except RecursionError:
        raise InputError(json_values.TOO_DEEP) from None
    return check_record(value)


def check_record(value: Any) -> Record:
    """`value`, if this JSON value can be a record."""
    if not isinstance(value, dict):
        raise InputError('expected a JSON object, such as {"text": "It is not."}')
    json_values.check_depth(value)
    version = value.get("format_version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        shown = f" {version}" if isinstance(version, int) else ""
        raise InputError(f"format version{shown} is unknown here; upgrade negation_parsing")
    return value


def dump_record(record: Mapping[str, Any]) -> str:
    """One line of JSON. Characters that UTF-8 lacks or that look like line ends are escaped."""
    line = json_values.dump(record)
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line.encode("utf-8", "backslashreplace").decode("utf-8") + "\n"


def read_text(record: Mapping[str, Any]) -> str:
    """A record's ``text``, or else its ``sentence`` or its ``tokens`` with spaces between them."""
    if not isinstance(record.get(OTHERS_KEY) or {}, dict):
        raise InputError(_OTHERS_FAULT)
    if gives_tokens(record):
        tokens = record["tokens"]
        if not isinstance(tokens, list | tuple) or not all(
            isinstance(word, str) for word in tokens
        ):
            raise InputError('"tokens" must be a list of strings')
        if record.get("text") is None:
            return " ".join(tokens)
    key = "text" if "text" in record else "sentence"
    if key not in record:
        raise InputError(f'expected a "text", "sentence" or "tokens" key{keys_hint(record)}')
    if not isinstance(record[key], str):
        kind = "null" if record[key] is None else type(record[key]).__name__
        raise InputError(f'"{key}" must be a string, not {kind}')
    return record[key]


def gives_tokens(record: Mapping[str, Any]) -> bool:
    """Prodigy's tokens are objects, and MedCAT's an empty list. Their ``text`` is read instead."""
    tokens = record.get("tokens")
    are_not_words = isinstance(tokens, list) and all(isinstance(token, dict) for token in tokens)
    return "tokens" in record and not (are_not_words and "text" in record)


def token_offsets(tokens: Sequence[str], text: str) -> list[int]:
    """`text` must be the tokens, with any spacing."""
    if text == " ".join(tokens):
        return list(accumulate((len(token) + 1 for token in tokens), initial=0))[:-1]
    starts = []
    position = 0
    for token in tokens:
        start = text.find(token, position)
        if start < 0 or not _SPACING.fullmatch(text, position, start):
            raise InputError(_MISSPELT_TEXT)
        starts.append(start)
        position = start + len(token)
    if not _SPACING.fullmatch(text, position):
        raise InputError(_MISSPELT_TEXT)
    return starts


def keys_hint(record: Mapping[str, Any]) -> str:
    """The end of a message about a missing key. A key that is no plain name may be user's text."""
    names = [key for key in record if isinstance(key, str) and _PLAIN_NAME.fullmatch(key)]
    return f"; found {', '.join(map(repr, names[:20]))}" if names else ""


def same_name(first: str, second: str) -> bool:
    """Letter case does not count, nor where a header cell is wrapped."""
    return first.casefold().split() == second.casefold().split()


def key_like(name: str, keys: Collection[str]) -> str:
    """`name` as `keys` spell it, or as it is if they lack it."""
    return name if name in keys else next((key for key in keys if same_name(key, name)), name)


def free_name(name: str, taken: Container[str], prefix: str = "input_") -> str:
    while name in taken:
        name = prefix + name
    return name


def set_aside(record: Mapping[str, Any], keys: Container[str]) -> Record:
    """The record with these keys renamed, as ``input_error``, since the answer needs them."""
    return {free_name(key, record) if key in keys else key: record[key] for key in record}


def read_instances(record: Mapping[str, Any], text: str) -> dict[str, tuple[Negation[Span], ...]]:
    """A record's annotation by phenomenon, checked against `text`. A missing key is unlabelled."""
    listed = {name: _list(record[key], key) for name, key in KEYS.items() if key in record}
    others = record.get(OTHERS_KEY, {})
    if not isinstance(others, dict):
        raise InputError(_OTHERS_FAULT)
    for name, instances in others.items():
        if check_phenomenon(name) in KEYS:
            raise InputError(f'{name} belongs under "{KEYS[name]}", not in "{OTHERS_KEY}"')
        listed[name] = _list(instances, name)
    return {
        name: tuple(_instance(instance, text) for instance in instances)
        for name, instances in listed.items()
    }


def _list(value: Any, key: str) -> list[Record]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise InputError(f'"{key}" must be a list of objects')
    return value


def _instance(instance: Record, text: str) -> Negation[Span]:
    if unknown := sorted(instance.keys() - {*ROLES, TARGET, "confidence"}):
        name = f' "{unknown[0]}"' if _PLAIN_NAME.fullmatch(unknown[0]) else ""
        raise InputError(f"unknown key{name}; expected cue, scope, event, target or confidence")

    def spans(role: str) -> tuple[Span, ...]:
        return tuple(_span(span, role, text) for span in _list(instance.get(role, []), role))

    cue, scope, event = map(spans, ROLES)
    if not cue:
        raise InputError('an instance has no "cue"')
    confidence = instance.get("confidence")
    if confidence is not None and type(confidence) not in (int, float):
        raise InputError('"confidence" must be a number')
    if confidence is not None and abs(confidence) > sys.float_info.max:
        raise InputError('"confidence" is too large a number')
    target = None if instance.get(TARGET) is None else spans(TARGET)
    return Negation(cue, scope, event, confidence, target)


def _span(span: Record, role: str, text: str) -> Span:
    start, end = read_offsets(span, role, text)
    if fault := quote_fault(text[start:end], str(span.get("text", text[start:end]))):
        raise InputError(f"the {role} span {start}-{end} {fault}")
    return Span(start, end, text[start:end])


def whole_number(value: Any) -> int | None:
    """A table that had a gap in a column holds 7 as 7.0."""
    if type(value) is int:
        return value
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    return int(value) if is_number and value % 1 == 0 else None


def read_offsets(span: Mapping[str, Any], role: str, text: str) -> tuple[int, int]:
    """The ``start`` and ``end`` of an object that stands for a span of `text`."""
    start, end = whole_number(span.get("start")), whole_number(span.get("end"))
    if start is None or end is None:
        article = "an" if role[0] == "e" else "a"
        raise InputError(f'{article} {role} span needs whole numbers as "start" and "end"')
    if not 0 <= start < end <= len(text):
        raise InputError(
            f"the {role} span {start}-{end} is not a span of the {len(text)}-character text"
        )
    return start, end


def to_record(source: Source, instances: Mapping[str, Iterable[Negation[Span]]]) -> Record:
    """Each phenomenon of `instances` replaces what the source's keys held for it."""
    record = {**source.fields, "text": source.text}
    for name in instances:
        listed = list(map(instance_json, instances[name]))
        if name in KEYS:
            record[KEYS[name]] = listed
        else:
            record[OTHERS_KEY] = {**(record.get(OTHERS_KEY) or {}), name: listed}
    return record


def instance_json(instance: Negation[Span]) -> Record:
    parts: Record = {role: [span._asdict() for span in getattr(instance, role)] for role in ROLES}
    if instance.target is not None:
        parts[TARGET] = [span._asdict() for span in instance.target]
    if instance.confidence is not None:
        parts["confidence"] = instance.confidence
    return parts


def instances_under(record: Mapping[str, Any], phenomenon: str) -> Any:
    """What a record holds for `phenomenon`, unchecked, or None."""
    if phenomenon in KEYS:
        return record.get(KEYS[phenomenon])
    others = record.get(OTHERS_KEY)
    return others.get(phenomenon) if isinstance(others, dict) else None


def without_phenomena(record: Mapping[str, Any], phenomena: Sequence[str]) -> Record:
    dropped = [KEYS[name] for name in phenomena if name in KEYS]
    kept = {key: value for key, value in record.items() if key not in dropped}
    if isinstance(others := kept.get(OTHERS_KEY), dict):
        kept[OTHERS_KEY] = {name: others[name] for name in others if name not in phenomena}
        if not kept[OTHERS_KEY]:
            del kept[OTHERS_KEY]
    return kept
