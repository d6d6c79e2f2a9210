"""Records with annotation as character spans: one a line, or in one JSON array."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar, TextIO

from negation_parsing.annotation import Sentence
from negation_parsing.common.files import read_text, with_plain_line_ends
from negation_parsing.common.json_values import DECODER, TOO_DEEP, syntax_fault
from negation_parsing.corpora.base import Dropped, by_source, json_line
from negation_parsing.corpora.formats.base import CorpusFormat
from negation_parsing.corpora.formats.json_array import objects_in
from negation_parsing.documents import records
from negation_parsing.documents.document import Document
from negation_parsing.errors import InputError
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH

_ARRAY_START = re.compile(r"\[\s*[{\]]")
_NEXT_VALUE = re.compile(r"[^\s\ufeff]")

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
        return read_records(_objects_in_turn(path), self.settings.language)

    def write(self, sentences: Iterable[Sentence], stream: TextIO) -> None:
        write(sentences, stream)


@CorpusFormat.register("json")
class JsonArray(JsonLines):
    suffixes = (".json",)

    @staticmethod
    def recognises(path: Path, head: str) -> bool:
        return bool(_ARRAY_START.match(head))

    def read(self, path: Path) -> Iterator[Sentence | Dropped]:
        return read_records(objects_in(path), self.settings.language)

    def write(self, sentences: Iterable[Sentence], stream: TextIO) -> None:
        stream.write("[")
        for number, line in enumerate(_lines(sentences)):
            stream.write((",\n" if number else "\n") + line.rstrip("\n"))
        stream.write("\n]\n")


def _objects_in_turn(path: Path) -> Iterator[tuple[object, str]]:
    """Each JSON value with the line on which it starts. One that is indented takes several."""
    text = with_plain_line_ends(read_text(path))
    line, counted_to, position = 1, 0, 0
    while start := _NEXT_VALUE.search(text, position):
        line += text.count("\n", counted_to, start.start())
        counted_to, location = start.start(), f"{path}:{line}"
        try:
            value, position = DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            # A line that is cut short shows only at the next record, or at the end of the file.
            if error.lineno > line and error.colno == 1:
                raise InputError("invalid JSON: this record is not closed", location) from None
            raise InputError(syntax_fault(error), f"{path}:{error.lineno}") from None
        except RecursionError:
            raise InputError(TOO_DEEP, location) from None
        except InputError as error:
            raise error.at(location) from None
        yield from _documents_in(value, location)


def _documents_in(value: Any, location: str) -> list[tuple[object, str]]:
    """The record itself, or each document if it is MedCATtrainer's export."""
    match value:
        case {"projects": [{"documents": list()}, *_] as projects} if "text" not in value:
            lists = [each.get("documents") if isinstance(each, dict) else None for each in projects]
            if all(isinstance(documents, list) for documents in lists):
                numbered = enumerate(chain(*filter(None, lists)), 1)
                return [(record, f"{location}, document {number}") for number, record in numbered]
    return [(value, location)]


def read_records(
    placed_records: Iterable[tuple[object, str]], language: Language
) -> Iterator[Sentence | Dropped]:
    """The sentences of records, each of which comes with its place in a file."""
    for record, location in placed_records:
        try:
            sentences = sentences_of_record(records.check_record(record), location, language)
        except InputError as error:
            if not _is_failure(record):
                raise error.at(location) from None
            yield Dropped('an "error" stands in place of an answer', location)
            continue
        yield from sentences
        if not sentences:
            yield Dropped("the text is blank", location)


def _is_failure(record: object) -> bool:
    """Whether this is like what ``--on-error record`` writes for a record that it cannot read."""
    if not isinstance(record, dict) or not isinstance(record.get(records.ERROR), str):
        return False
    return record.keys().isdisjoint(records.ANNOTATION_KEYS)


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
