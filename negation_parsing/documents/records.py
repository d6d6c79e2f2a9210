"""The JSON record: what the predictor takes and answers, and a line of the JSON Lines format."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from negation_parsing.annotation import (
    PHENOMENA,
    ROLES,
    TARGET,
    Negation,
    Sentence,
    Source,
    Span,
    check_phenomenon,
)
from negation_parsing.common import json_values
from negation_parsing.documents.spans import quote_fault
from negation_parsing.errors import InputError
from negation_parsing.text import sentences_of
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.patterns import INVISIBLE

Record = dict[str, Any]
# Gives a text's sentences, lazily, as a language divides them.
Splitter = Callable[[Language], Iterator[Sentence]]

FORMAT_VERSION = 1
KEYS = {phenomenon: f"{phenomenon}s" for phenomenon in PHENOMENA}
# The instances of any further phenomena are in an object under this key, by name.
OTHERS_KEY = "other_phenomena"
ANNOTATION_KEYS = (*KEYS.values(), OTHERS_KEY)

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
        raise InputError(f"format version {version!r} is unknown here; upgrade negation_parsing")
    return value


def dump_record(record: Mapping[str, Any]) -> str:
    """One line of JSON. Characters that UTF-8 lacks or that look like line ends are escaped."""
    line = json_values.dump(record)
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line.encode("utf-8", "backslashreplace").decode("utf-8") + "\n"


def read_source(
    record: Mapping[str, Any], bounded: bool = True, language: Language = ENGLISH
) -> tuple[Source, Iterator[Sentence]]:
    """A record's text with all its other keys and, lazily, its unlabelled sentences."""
    source, sentences_in = read_unsplit(record, bounded)
    return source, sentences_in(language)


def read_unsplit(record: Mapping[str, Any], bounded: bool = True) -> tuple[Source, Splitter]:
    """Like `read_source`, for a caller who will know the language only once a model is loaded.

    ``tokens`` are used as they are, a ``sentence`` is tokenised, and a ``text`` is split too.
    The keys include the record's annotation, so that `to_record` keeps what it does not replace.
    """
    if not isinstance(record.get(OTHERS_KEY) or {}, dict):
        raise InputError(_OTHERS_FAULT)
    fields = {key: value for key, value in record.items() if key != "text"}
    unlabelled = {key: value for key, value in fields.items() if key not in ANNOTATION_KEYS}
    if _gives_tokens(record):
        sentence = _given_tokens(record, unlabelled)
        given = [sentence] if sentence.text.strip() else []
        return Source(sentence.text, fields), lambda _: iter(given)
    key = "text" if "text" in record else "sentence"
    if key not in record:
        found = ", ".join(map(repr, record)) or "none"
        raise InputError(f'expected a "text", "sentence" or "tokens" key; found {found}')
    text = _string(record, key)
    source, split = Source(text, unlabelled), record.get("sentence") != text

    def sentences_in(language: Language) -> Iterator[Sentence]:
        return sentences_of(source, split, bounded=bounded, language=language)

    return Source(text, fields), sentences_in


def is_one_sentence(record: Mapping[str, Any]) -> bool:
    """Whether a record says that its ``text`` is not to be split."""
    return _gives_tokens(record) or record.get("sentence") == record["text"]


def _string(record: Mapping[str, Any], key: str) -> str:
    if not isinstance(record[key], str):
        raise InputError(f'"{key}" must be a string, not {record[key]!r:.40}')
    return record[key]


def _gives_tokens(record: Mapping[str, Any]) -> bool:
    """Prodigy's tokens are objects. They cover whole documents, so its ``text`` is read instead."""
    tokens = record.get("tokens")
    are_objects = isinstance(tokens, list) and {type(token) for token in tokens} == {dict}
    return "tokens" in record and not (are_objects and "text" in record)


def _given_tokens(record: Mapping[str, Any], fields: Record) -> Sentence:
    tokens = record["tokens"]
    if not isinstance(tokens, list | tuple) or not all(isinstance(word, str) for word in tokens):
        raise InputError('"tokens" must be a list of strings')
    sentence = Sentence(tuple(tokens), annotation={})
    text = sentence.text if record.get("text") is None else _string(record, "text")
    starts = sentence.offsets if text == sentence.text else _align(tokens, text)
    if starts is None:
        raise InputError('"tokens" do not spell out "text"')
    return replace(sentence, source=Source(text, fields), starts=starts)


def _align(tokens: Sequence[str], text: str) -> tuple[int, ...] | None:
    """The tokens' offsets, if `text` is the tokens with any spacing."""
    starts = []
    position = 0
    for token in tokens:
        start = text.find(token, position)
        if start < 0 or not _SPACING.fullmatch(text, position, start):
            return None
        starts.append(start)
        position = start + len(token)
    return tuple(starts) if _SPACING.fullmatch(text, position) else None


def read_instances(record: Mapping[str, Any], text: str) -> dict[str, list[Negation[Span]]]:
    """A record's annotation by phenomenon, checked against `text`. A missing key is unlabelled."""
    misspelt = {spelling for name, key in KEYS.items() for spelling in (name, key)}
    if not any(key in record for key in KEYS.values()):
        for key, value in record.items():
            if key.lower() in misspelt and isinstance(value, list):
                raise InputError(f'the key "{key}" should be "negations" or "speculations"')
    listed = {name: _list(record[key], key) for name, key in KEYS.items() if key in record}
    others = record.get(OTHERS_KEY, {})
    if not isinstance(others, dict):
        raise InputError(_OTHERS_FAULT)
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


def _instance(instance: Record, text: str) -> Negation[Span]:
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
    if confidence is not None and abs(confidence) > sys.float_info.max:
        raise InputError('"confidence" is too large a number')
    target = None if instance.get(TARGET) is None else spans(TARGET)
    return Negation(cue, scope, event, confidence, target)


def _span(span: Record, role: str, text: str) -> Span:
    start, end = read_offsets(span, role, text)
    if fault := quote_fault(text[start:end], str(span.get("text", text[start:end]))):
        raise InputError(f"the {role} span {start}-{end} {fault}")
    return Span(start, end, text[start:end])


def read_offsets(span: Mapping[str, Any], role: str, text: str) -> tuple[int, int]:
    """The ``start`` and ``end`` of an object that stands for a stretch of `text`."""
    # A table that had a gap in a column writes 7 as 7.0.
    start, end = (
        int(offset) if isinstance(offset, float) and offset.is_integer() else offset
        for offset in (span.get("start"), span.get("end"))
    )
    if type(start) is not int or type(end) is not int:
        article = "an" if role[0] == "e" else "a"
        raise InputError(f'{article} {role} span needs whole numbers as "start" and "end"')
    if not 0 <= start < end <= len(text):
        raise InputError(
            f"the {role} span {start}-{end} is not a stretch of the {len(text)}-character text"
        )
    return start, end


def to_record(source: Source, instances: Mapping[str, Iterable[Negation[Span]]]) -> Record:
    """Each phenomenon of `instances` replaces what the source's keys held for it."""
    record = {**source.fields, "text": source.text}
    for name, of_kind in instances.items():
        listed = list(map(_as_json, of_kind))
        if name in KEYS:
            record[KEYS[name]] = listed
        else:
            record[OTHERS_KEY] = {**(record.get(OTHERS_KEY) or {}), name: listed}
    return record


def _as_json(instance: Negation[Span]) -> Record:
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
        kept[OTHERS_KEY] = {name: found for name, found in others.items() if name not in phenomena}
        if not kept[OTHERS_KEY]:
            del kept[OTHERS_KEY]
    return kept
