"""A corpus as whole documents, for a model that reads their layout."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from negation_parsing.common.files import read_text, split_lines
from negation_parsing.corpora.base import by_source
from negation_parsing.corpora.detection import parse_name
from negation_parsing.corpora.reading import read_corpus
from negation_parsing.documents.document import Document
from negation_parsing.documents.entities import read_entities
from negation_parsing.documents.records import parse_record
from negation_parsing.errors import InputError
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH


def read_documents(
    name: str | Path, language: Language = ENGLISH, entities: str | None = None
) -> Iterator[Document]:
    """A corpus's texts with their instances. Those of JSON Lines keep all of their sentences.

    They also keep the entities that they may have under the key `entities`.
    """
    path, split = parse_name(name)
    if split or path.suffix != ".jsonl" or not path.is_file():
        yield from map(Document.from_sentences, by_source(read_corpus(name, language=language)))
        return
    for number, line in enumerate(split_lines(read_text(path)), 1):
        try:
            if line.strip():
                document = Document.from_record(parse_record(line), language)
                if entities:
                    _, listed = read_entities(document.fields, entities, document.text, [entities])
                    document = replace(document, entities=listed)
                yield replace(document.with_stored_annotation(), fields={})
        except InputError as error:
            raise error.at(f"{path}:{number}") from None
