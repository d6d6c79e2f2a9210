"""Records with annotation as character spans: one a line, or in one JSON array."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any, ClassVar, TextIO

from negation_parsing.annotation import Sentence
from negation_parsing.common.files import read_text, with_plain_line_ends
from negation_parsing.common.json_values import write_array
from negation_parsing.corpora.base import Dropped, by_source, json_line
from negation_parsing.corpora.formats.base import CorpusFormat
from negation_parsing.corpora.formats.json_array import objects_in
from negation_parsing.documents import records
from negation_parsing.documents.document import Document
from negation_parsing.documents.input_record import NOT_UTF8, InputRecord
from negation_parsing.documents.json_reading import json_records
from negation_parsing.errors import InputError
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH

_ARRAY_START = re.compile(r"\[\s*[{\]]")

# The key under which a record keeps what the *SEM format has and JSON Lines otherwise lacks.
_COLUMNS_KEY = "starsem"
_NAMES = ("document", "number")
_COLUMNS = ("lemmas", "tags", "parses")


@CorpusFormat.register("jsonl")
class JsonLines(CorpusFormat):
    suffixes: ClassVar[tuple[str, ...]] = (".jsonl", ".ndjson")
    holds_all_phenomena = True
    holds_targets = True

    @staticmethod
    def recognises(path: Path, head: str) -> bool:
        # A part of a bulk job is empty if its share of the input was blank lines.
        return head.startswith("{") or (not head and path.suffix == ".jsonl")

    def read(self, path: Path) -> Iterator[Sentence | Dropped]:
        text = with_plain_line_ends(read_text(path))
        return read_records(json_records(text, str(path), NOT_UTF8), self.settings.language)

    def write(self, sentences: Iterable[Sentence], stream: TextIO) -> None:
        write(sentences, stream)


@CorpusFormat.register("json")
class JsonArray(JsonLines):
    suffixes = (".json",)

    @staticmethod
    def recognises(path: Path, head: str) -> bool:
        return bool(_ARRAY_START.match(head))

    def read(self, path: Path) -> Iterator[Sentence | Dropped]:
        return read_records(starmap(InputRecord, objects_in(path)), self.settings.language)

    def write(self, sentences: Iterable[Sentence], stream: TextIO) -> None:
        write_array(_lines(sentences), stream)


def read_records(
    input_records: Iterable[InputRecord], language: Language
) -> Iterator[Sentence | Dropped]:
    """The sentences of a file's records. The first bad record ends the reading."""
    for given in input_records:
        if given.fault:
            raise InputError(given.fault, given.location)
        try:
            record = records.check_record(given.fields)
            sentences = sentences_of_record(record, given.location, language)
        except InputError as error:
            if not _is_failure(given.fields):
                raise error.at(given.location) from None
            yield Dropped('an "error" stands in place of an answer', given.location)
            continue
        yield from sentences
        if not sentences:
            yield Dropped("the text is blank", given.location)


def _is_failure(record: Mapping[str, Any]) -> bool:
    """Whether this is like what ``--on-error record`` writes for a record that it cannot read."""
    has_error = isinstance(record.get(records.ERROR), str)
    return has_error and record.keys().isdisjoint(records.ANNOTATION_KEYS)


def sentences_of_record(
    record: records.Record, location: str = "", language: Language = ENGLISH
) -> list[Sentence]:
    _refuse_misspelt_keys(record)
    document = Document.from_record(record, language, bounded=False).with_stored_annotation()
    sentences = document.to_sentences()
    if not sentences and any(document.annotation.values()):
        raise InputError("blank text cannot have a cue")
    name = "" if record.get("id") is None else str(record["id"])
    return [
        _with_columns(replace(sentence, document=name, location=location), record)
        for sentence in sentences
    ]


def _refuse_misspelt_keys(record: records.Record) -> None:
    """The record would otherwise pass for an unlabelled one."""
    if record.keys().isdisjoint(records.KEYS.values()):
        spellings = {*records.KEYS, *records.KEYS.values()}
        for key, value in record.items():
            if key.lower() in spellings and isinstance(value, list):
                raise InputError(f'the key "{key}" should be "negations" or "speculations"')


def _with_columns(sentence: Sentence, record: records.Record) -> Sentence:
    columns = record.get(_COLUMNS_KEY, {})
    if not isinstance(columns, dict):
        raise InputError(f'"{_COLUMNS_KEY}" must be an object')
    kept: records.Record = {name: str(columns[name]) for name in _NAMES if name in columns}
    for name in columns.keys() & _COLUMNS:
        cells = columns[name]
        if not isinstance(cells, list) or len(cells) != len(sentence.tokens):
            raise InputError(f'"{name}" must be a list with an entry for each token')
        kept[name] = tuple(map(str, cells))
    return replace(sentence, **kept) if kept else sentence


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    stream.writelines(_lines(sentences))


def _lines(sentences: Iterable[Sentence]) -> Iterator[str]:
    for run in by_source(sentences):
        yield json_line(document_of(run).to_json(), run[0].location)


def document_of(sentences: list[Sentence]) -> Document:
    """One text's sentences, to be written. A single sentence keeps its tokens and columns."""
    document = Document.from_sentences(sentences)
    if len(sentences) > 1:
        return document
    [sentence] = sentences
    fields = {**document.fields, "tokens": list(sentence.tokens)}
    if sentence.number or sentence.lemmas or sentence.tags:
        fields[_COLUMNS_KEY] = {
            name: list(value) if name in _COLUMNS else value
            for name in (*_NAMES, *_COLUMNS)
            if (value := getattr(sentence, name))
        }
    return replace(document, fields=fields)
