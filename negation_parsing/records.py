"""The JSON record: what the predictor takes and answers, and a line of the JSON Lines format."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from negation_parsing.annotation import (
    PHENOMENA,
    ROLES,
    TARGET,
    Sentence,
    Source,
    check_phenomenon,
)
from negation_parsing.errors import InputError
from negation_parsing.spans import Span, SpanNegation, quote_fault
from negation_parsing.text import sentences_of

Record = dict[str, Any]

FORMAT_VERSION = 1
KEYS = {phenomenon: f"{phenomenon}s" for phenomenon in PHENOMENA}
# The instances of any further phenomena are in an object under this key, by name.
OTHERS_KEY = "other_phenomena"
ANNOTATION_KEYS = (*KEYS.values(), OTHERS_KEY)

# The tokeniser leaves these three out of tokens, as it does white space.
_SPACING = re.compile(r"[\s\u200b\ufeff\x00]*")


def parse_record(line: str) -> Record:
    try:
        record = json.loads(line.rstrip())
    except json.JSONDecodeError as error:
        raise InputError(f"invalid JSON at column {error.colno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply or holds an overlong number") from None
    if not isinstance(record, dict):
        raise InputError('expected a JSON object, such as {"text": "It is not."}')
    version = record.get("format_version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        raise InputError(f"format version {version!r} is unknown here; upgrade negation_parsing")
    return record


def dump_record(record: Mapping[str, Any]) -> str:
    """One line of JSON. Characters that UTF-8 lacks or that look like line ends are escaped."""
    line = json.dumps(record, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line.encode("utf-8", "backslashreplace").decode("utf-8") + "\n"


def read_source(record: Mapping[str, Any]) -> tuple[Source, Iterator[Sentence]]:
    """A record's text and, lazily, its unlabelled sentences.

    ``tokens`` are used as they are, a ``sentence`` is tokenised, and a ``text`` is split too.
    """
    fields = {key: value for key, value in record.items() if key not in ("text", *ANNOTATION_KEYS)}
    if "tokens" in record:
        sentence = _given_tokens(record, fields)
        assert sentence.source
        return sentence.source, iter([sentence] if sentence.source.text.strip() else [])
    key = "text" if "text" in record else "sentence"
    if key not in record:
        found = ", ".join(map(repr, record)) or "none"
        raise InputError(f'expected a "text", "sentence" or "tokens" key; found {found}')
    if not isinstance(record[key], str):
        raise InputError(f'"{key}" must be a string, not {record[key]!r:.40}')
    source = Source(record[key], fields)
    return source, sentences_of(source, split=record.get("sentence") != source.text)


def _given_tokens(record: Mapping[str, Any], fields: Record) -> Sentence:
    tokens = record["tokens"]
    if not isinstance(tokens, list | tuple) or not all(isinstance(word, str) for word in tokens):
        raise InputError('"tokens" must be a list of strings')
    sentence = Sentence(tuple(tokens), annotated=())
    text = record.get("text")
    if isinstance(text, str) and text != sentence.text and (starts := _align(tokens, text)):
        return replace(sentence, source=Source(text, fields), starts=starts)
    return replace(sentence, source=Source(sentence.text, fields), starts=sentence.offsets)


def _align(tokens: Sequence[str], text: str) -> tuple[int, ...]:
    """The tokens' offsets, if `text` is the tokens with any spacing."""
    starts = []
    position = 0
    for token in tokens:
        start = text.find(token, position)
        if start < 0 or not _SPACING.fullmatch(text, position, start):
            return ()
        starts.append(start)
        position = start + len(token)
    return tuple(starts) if _SPACING.fullmatch(text, position) else ()


def read_instances(record: Mapping[str, Any], text: str) -> dict[str, list[SpanNegation]]:
    """A record's annotation by phenomenon, checked against `text`. A missing key is unlabelled."""
    misspelt = {spelling for name, key in KEYS.items() for spelling in (name, key)}
    if not any(key in record for key in KEYS.values()):
        for key, value in record.items():
            if key.lower() in misspelt and isinstance(value, list):
                raise InputError(f'the key "{key}" should be "negations" or "speculations"')
    listed = {name: _list(record[key], key) for name, key in KEYS.items() if key in record}
    others = record.get(OTHERS_KEY, {})
    if not isinstance(others, dict):
        raise InputError(f'"{OTHERS_KEY}" must be an object with a list for each phenomenon')
    for name, instances in others.items():
        if check_phenomenon(name) in KEYS:
            raise InputError(f'{name} belongs under "{KEYS[name]}", not in "{OTHERS_KEY}"')
        listed[name] = _list(instances, name)
    return {
        name: [_instance(instance, text) for instance in instances]
        for name, instances in listed.items()
    }


def _list(value: Any, key: str) -> list[Record]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise InputError(f'"{key}" must be a list of objects')
    return value


def _instance(instance: Record, text: str) -> SpanNegation:
    if unknown := sorted(instance.keys() - {*ROLES, TARGET, "confidence"}):
        raise InputError(
            f'unknown key "{unknown[0]}"; expected cue, scope, event, target or confidence'
        )

    def spans(role: str) -> tuple[Span, ...]:
        return tuple(_span(span, role, text) for span in _list(instance.get(role, []), role))

    cue, scope, event = map(spans, ROLES)
    if not cue:
        raise InputError('an instance has no "cue"')
    confidence = instance.get("confidence")
    if confidence is not None and type(confidence) not in (int, float):
        raise InputError('"confidence" must be a number')
    target = None if instance.get(TARGET) is None else spans(TARGET)
    return SpanNegation(cue, scope, event, confidence, target)


def _span(span: Record, role: str, text: str) -> Span:
    # A table that had a gap in a column writes 7 as 7.0.
    start, end = (
        int(offset) if isinstance(offset, float) and offset.is_integer() else offset
        for offset in (span.get("start"), span.get("end"))
    )
    if type(start) is not int or type(end) is not int:
        raise InputError(f'a {role} span needs whole numbers as "start" and "end"')
    if not 0 <= start < end <= len(text):
        raise InputError(
            f"the {role} span {start}-{end} is not a stretch of the {len(text)}-character text"
        )
    if fault := quote_fault(text[start:end], str(span.get("text", text[start:end]))):
        raise InputError(f"the {role} span {start}-{end} {fault}")
    return Span(start, end, text[start:end])


def to_record(source: Source, instances: Mapping[str, Iterable[SpanNegation]]) -> Record:
    record = {**source.fields, "text": source.text}
    for name, of_kind in instances.items():
        listed = list(map(_as_json, of_kind))
        if name in KEYS:
            record[KEYS[name]] = listed
        else:
            record[OTHERS_KEY] = {**record.get(OTHERS_KEY, {}), name: listed}
    return record


def _as_json(instance: SpanNegation) -> Record:
    parts: Record = {role: [span._asdict() for span in getattr(instance, role)] for role in ROLES}
    if instance.target is not None:
        parts[TARGET] = [span._asdict() for span in instance.target]
    if instance.confidence is not None:
        parts["confidence"] = instance.confidence
    return parts
