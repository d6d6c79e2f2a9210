"""Stored answers or labels, as the documents that the review page shows."""

from collections.abc import Iterator
from dataclasses import replace

from negation_parsing.common import file_kinds
from negation_parsing.documents.document import Document, Entity
from negation_parsing.documents.entities import keys_with_flags, read_entities
from negation_parsing.documents.input_record import InputRecord
from negation_parsing.documents.labels import check_flags
from negation_parsing.documents.records import ERROR, UNREAD_KEY, gives_tokens
from negation_parsing.errors import InputError
from negation_parsing.inference.corpus_inputs import is_corpus
from negation_parsing.inference.listing import list_inputs, records_of
from negation_parsing.inference.tables.reading import Reading
from negation_parsing.text.language import Language


def holds_documents(name: str, language: Language) -> bool:
    """Whether these records have entities or several sentences each, and no corpus's tokens."""
    try:
        if is_corpus(name):
            return False
        files = list_inputs([name])
        formats = {file.path and file_kinds.format_of_name(file.path) for file in files}
        if not formats <= {file_kinds.JSONL, file_kinds.PARQUET}:
            return False
        for record in records_of(files, Reading()):
            if gives_tokens(record.fields):
                return False
            if not _is_bad_record(record):
                document = record.document(language)
                has_several_sentences = len(document.segmentation.sentence_bounds) > 2
                if has_several_sentences or keys_with_flags(record.fields):
                    return True
                if UNREAD_KEY in record.fields:
                    return True
    except InputError:
        # The reader of corpora says what is wrong.
        return False
    return False


def review_documents(
    name: str, key: str | None, reading: Reading, language: Language
) -> Iterator[Document]:
    """Without a `key`, the entities are those that have flags, under whatever keys."""
    left_out = 0
    for record in records_of(list_inputs([name], reading.note), reading):
        try:
            if _is_bad_record(record):
                left_out += 1
            else:
                yield _document(record, key, reading.column, language)
        except InputError as error:
            raise error.at(record.location) from None
    if left_out and reading.note:
        reading.note(f"bad records, left out of the page: {left_out:,}")


def _is_bad_record(record: InputRecord) -> bool:
    return isinstance(record.fields.get(ERROR), str) and "negations" not in record.fields


def _document(
    record: InputRecord, key: str | None, column: str | None, language: Language
) -> Document:
    document = record.document(language, column).with_stored_annotation()
    fields, entities = document.fields, list[Entity]()
    for name in [key] if key else keys_with_flags(fields):
        fields, listed = read_entities(fields, name, document.text, record.optional_keys)
        entities += listed
    check_flags(entity.fields for entity in entities)
    return replace(document, fields=fields, entities=tuple(entities))
