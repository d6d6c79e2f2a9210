"""What every front end asks of a model."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from negation_parsing.annotation import Sentence
from negation_parsing.documents.document import Document
from negation_parsing.errors import InputError
from negation_parsing.text.affixes import Affixes
from negation_parsing.text.language import Language

# How many sentences a model reads ahead.
BATCH_SIZE = 256


class DocumentModel(Protocol):
    """Takes documents, and declares what it marks. How it batches and pads is its own business.

    `language` splits the text that it reads. `affixes` are that language's, and those it learned.
    """

    phenomena: tuple[str, ...]
    marks_targets: bool
    language: Language
    affixes: Affixes

    def annotate_documents(self, documents: Iterable[Document]) -> Iterator[Document | InputError]:
        """Each document with the model's annotation, or why it is refused, lazily and in order."""

    def annotate_sentences(
        self, sentences: Iterable[Sentence], gold_cues: bool = False
    ) -> Iterator[Sentence]:
        """The same for a corpus, whose instances are pieces of its own tokens."""
