"""Fits a model that reads a sentence at a time to the interface that takes documents."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Protocol

from negation_parsing.annotation import Negation, Sentence, Source, Span
from negation_parsing.documents.document import Document
from negation_parsing.documents.spans import to_spans
from negation_parsing.errors import InputError
from negation_parsing.inference.headed_lists import HeadedItem, headed_sentences, with_links
from negation_parsing.inference.model_interface import BATCH_SIZE
from negation_parsing.runtime.model import ExportedModel
from negation_parsing.text import check_length
from negation_parsing.text.affixes import Affixes
from negation_parsing.text.language import Language


class SentenceModel(Protocol):
    phenomena: tuple[str, ...]
    marks_targets: bool
    language: Language

    @property
    def affixes(self) -> Affixes: ...

    def annotate(
        self, sentences: Sequence[Sentence], gold_cues: bool = False
    ) -> list[Sentence]: ...


class Started(Protocol):
    """A batch that a model has been given. Calling it waits for the answers."""

    def __call__(self) -> list[Sentence]: ...

    def cancel(self) -> None: ...


@dataclass
class _Deferred:
    model: SentenceModel
    sentences: Sequence[Sentence]
    gold_cues: bool

    def __call__(self) -> list[Sentence]:
        return self.model.annotate(self.sentences, self.gold_cues)

    def cancel(self) -> None:
        """Nothing runs until the answers are asked for."""


_Instances = dict[str, list[Negation[Span]]]


@dataclass
class _Pending:
    """A document whose sentences are being answered."""

    document: Document
    instances: _Instances = field(default_factory=lambda: defaultdict(list))
    links: _Instances = field(default_factory=lambda: defaultdict(list))
    item_starts: set[int] = field(default_factory=set)
    error: InputError | None = None

    def add(self, prediction: Sentence | InputError, item: HeadedItem | None) -> None:
        if item:
            self.item_starts.update(item.item_starts)
        if isinstance(prediction, InputError):
            self.error = self.error or prediction
            return
        for name, instances in prediction.annotation.items():
            if instances and item:
                self.links[name] += item.links(prediction, name)
            elif instances:
                self.instances[name] += to_spans(prediction, name)


@dataclass
class _Batch:
    """Sentences with their documents, and the documents that are complete once they are read."""

    sentences: list[Sentence] = field(default_factory=list)
    owners: list[tuple[_Pending, HeadedItem | None]] = field(default_factory=list)
    complete: list[_Pending] = field(default_factory=list)


class SentenceWrapper:
    """A `DocumentModel`. A batch may hold many documents, or a part of a long one."""

    def __init__(self, model: SentenceModel, batch_size: int = BATCH_SIZE) -> None:
        self.model, self._batch_size = model, batch_size
        self.phenomena = model.phenomena
        self.marks_targets = model.marks_targets
        self.language = model.language
        self.affixes = model.affixes

    def annotate_documents(self, documents: Iterable[Document]) -> Iterator[Document | InputError]:
        for batch, started in self._started(self._batches(documents), gold_cues=False):
            try:
                predictions: Sequence[Sentence | InputError] = started()
            except InputError:
                # One sentence was refused, and only its own document may fail for it.
                predictions = list(map(self._alone, batch.sentences))
            for (owner, item), prediction in zip(batch.owners, predictions, strict=True):
                owner.add(prediction, item)
            for pending in batch.complete:
                yield pending.error or self._annotated(pending)

    def annotate_sentences(
        self, sentences: Iterable[Sentence], gold_cues: bool = False
    ) -> Iterator[Sentence]:
        remaining = iter(sentences)
        batches = iter(lambda: list(islice(remaining, self._batch_size)), [])
        for _, started in self._started(map(_Batch, batches), gold_cues):
            yield from started()

    def _begin(self, sentences: Sequence[Sentence], gold_cues: bool) -> Started:
        if isinstance(self.model, ExportedModel):
            return self.model.begin(sentences, gold_cues)
        return _Deferred(self.model, sentences, gold_cues)

    def _started(
        self, batches: Iterable[_Batch], gold_cues: bool
    ) -> Iterator[tuple[_Batch, Started]]:
        """An export's threads work on a full batch while the next one is read."""
        running: deque[tuple[_Batch, Started]] = deque()
        try:
            for batch in batches:
                running.append((batch, self._begin(batch.sentences, gold_cues)))
                # A short batch, or one of a single sentence, is answered before more is read,
                # since the input may be a pipe whose writer waits for that answer.
                is_full = 1 < self._batch_size <= len(batch.sentences)
                while len(running) > (1 if is_full else 0):
                    yield running.popleft()
        except Exception:
            # Reading failed. The batch that was read before the fault is still answered.
            yield from running
            raise
        except BaseException:
            # Ctrl-C, or a caller who wants no more.
            for _, unwanted in running:
                unwanted.cancel()
            raise
        yield from running

    def _batches(self, documents: Iterable[Document]) -> Iterator[_Batch]:
        batch = _Batch()
        for document in documents:
            pending = _Pending(document)
            try:
                for sentence, item in self._readings(document):
                    if len(batch.sentences) >= self._batch_size:
                        yield batch
                        batch = _Batch()
                    check_length(sentence)
                    batch.sentences.append(sentence)
                    batch.owners.append((pending, item))
            except InputError as error:
                pending.error = error
            batch.complete.append(pending)
            if max(len(batch.sentences), len(batch.complete)) >= self._batch_size:
                yield batch
                batch = _Batch()
        yield batch

    def _readings(self, document: Document) -> Iterator[tuple[Sentence, HeadedItem | None]]:
        for sentence in document.segmentation.sentences(Source(document.text)):
            yield sentence, None
        if self.marks_targets:
            for item in headed_sentences(document):
                yield item.sentence, item

    def _alone(self, sentence: Sentence) -> Sentence | InputError:
        try:
            return self.model.annotate([sentence])[0]
        except InputError as error:
            return error

    def _annotated(self, pending: _Pending) -> Document:
        annotation = {
            name: with_links(pending.instances[name], pending.links[name], pending.item_starts)
            for name in self.phenomena
        }
        return replace(pending.document, annotation=annotation, marks_targets=self.marks_targets)
