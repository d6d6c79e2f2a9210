"""JSON Lines: one record a line, with annotation as character spans."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from negation_parsing.annotation import Sentence
from negation_parsing.common.files import read_text, split_lines
from negation_parsing.corpora.base import Dropped, by_source, json_line
from negation_parsing.corpora.formats.base import CorpusFormat
from negation_parsing.documents import records
from negation_parsing.documents.document import Document
from negation_parsing.errors import InputError
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH

SUFFIXES = (".jsonl", ".ndjson", ".json")

# The key under which a record keeps what the *SEM format has and JSON Lines otherwise lacks.
_COLUMNS_KEY = "starsem"
_NAMES = ("document", "number")
_COLUMNS = ("lemmas", "tags", "parses")


@CorpusFormat.register("jsonl")
class JsonLines(CorpusFormat):
    suffixes = SUFFIXES
    holds_all_phenomena = True
    holds_targets = True

    @staticmethod
    def recognises(path: Path, head: str) -> bool:
        return head.startswith("{")

    def read(self, path: Path) -> Iterator[Sentence | Dropped]:
        return read(path, self.settings.language)

    def write(self, sentences: Iterable[Sentence], stream: TextIO) -> None:
        write(sentences, stream)


def read(path: Path, language: Language = ENGLISH) -> Iterator[Sentence | Dropped]:
    for number, line in enumerate(split_lines(read_text(path)), 1):
        if not line.strip():
            continue
        location = f"{path}:{number}"
        try:
            sentences = sentences_of_record(records.parse_record(line), location, language)
        except InputError as error:
            raise error.at(location) from None
        yield from sentences
        if not sentences:
            yield Dropped("the text is blank", location)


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
    for run in by_source(sentences):
        stream.write(json_line(document_of(run).to_json(), run[0].location))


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
