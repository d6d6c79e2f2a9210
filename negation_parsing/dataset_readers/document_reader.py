"""Whole labelled documents, for a model that reads their layout."""

from collections.abc import Iterable, Iterator
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField

from negation_parsing.corpora.documents import read_documents
from negation_parsing.dataset_readers.boundary import without_traceback
from negation_parsing.documents.document import Document
from negation_parsing.text.languages import load_language


class DocumentField(MetadataField):
    """Its length is that of the document in tokens, by which a sampler can sort."""

    def __len__(self) -> int:
        return len(self.metadata.segmentation.starts)

    def empty_field(self) -> "DocumentField":
        return DocumentField(Document.from_record({"text": ""}))

    def human_readable_repr(self) -> Any:
        return self.metadata.text


@DatasetReader.register("negation_documents")
class DocumentReader(DatasetReader):
    """Reads a corpus, or a list of them. Each text is one instance, and may be partly labelled.

    # Parameters

    language : splits a text that has no tokens, as for the `negation_corpus` reader.
    entities : the key under which a record of JSON Lines may list entities with their flags.
    """

    def __init__(
        self,
        language: Any = None,
        entities: str = None,  # type: ignore[assignment]
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._entities = entities
        with without_traceback():
            self._language = load_language(language)

    def _read(self, file_path: str | Iterable[str]) -> Iterator[Instance]:
        with without_traceback():
            for name in [file_path] if isinstance(file_path, str) else file_path:
                for document in read_documents(name, self._language, self._entities):
                    if document.segmentation.starts:
                        yield self.text_to_instance(document)

    def text_to_instance(self, document: Document) -> Instance:
        return Instance({"documents": DocumentField(document)})
