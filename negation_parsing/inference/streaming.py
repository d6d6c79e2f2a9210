"""Many texts through a model in bounded memory, and in order."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

from negation_parsing.annotation import Negation, Sentence, Source, Span
from negation_parsing.documents import records
from negation_parsing.documents.document import Document
from negation_parsing.documents.spans import to_spans
from negation_parsing.errors import InputError
from negation_parsing.inference.headed_lists import HeadedItem, read_with_headings, with_links
from negation_parsing.text import check_length
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH

_Tag = TypeVar("_Tag")


class Backend(Protocol):
    """A model, as inference sees it."""

    phenomena: tuple[str, ...]

    def annotate(
        self, sentences: Sequence[Sentence], gold_cues: bool = False
    ) -> list[Sentence]: ...


def language_of(backend: Backend) -> Language:
    """A user's own model need not have one."""
    return getattr(backend, "language", ENGLISH)


class Text(NamedTuple):
    """One input. Its sentences may be lazy, and may raise an `InputError`."""

    source: Source
    sentences_in: records.Splitter
    location: str = ""


class Failure(NamedTuple):
    """A bad input, with whichever of its keys could be read."""

    error: InputError
    fields: Mapping[str, Any]


def text_of_record(record: Mapping[str, Any], location: str) -> Text | Failure:
    try:
        return Text(*records.read_unsplit(record), location)
    except InputError as error:
        return Failure(error.at(location), record)


@dataclass
class _Waiting:
    """A text whose sentences are being answered."""

    source: Source
    location: str
    found: dict[str, list[Negation[Span]]] = field(default_factory=lambda: defaultdict(list))
    links: dict[str, list[Negation[Span]]] = field(default_factory=lambda: defaultdict(list))
    item_starts: set[int] = field(default_factory=set)
    error: InputError | None = None

    def add(self, prediction: Sentence | InputError, item: HeadedItem | None) -> None:
        if item:
            self.item_starts.update(item.item_starts)
        if isinstance(prediction, InputError):
            self.error = self.error or prediction
        elif prediction.all_instances:
            for name in prediction.annotated:
                if item:
                    self.links[name] += item.links(prediction, name)
                else:
                    self.found[name] += to_spans(prediction, name)

    def answer(
        self, phenomena: Sequence[str], marks_targets: bool, language: Language
    ) -> Document | Failure:
        if self.error:
            return Failure(self.error.at(self.location), self.source.fields)
        instances = {
            name: with_links(self.found[name], self.links[name], self.item_starts)
            for name in phenomena
        }
        return Document.of(self.source, instances, marks_targets, language)


class _Batch(NamedTuple):
    """Sentences with their texts, and the texts that are complete once these are answered."""

    owners: list[tuple[_Waiting, HeadedItem | None]]
    sentences: list[Sentence]
    complete: list[_Waiting | Failure]


def annotate_texts(
    backend: Backend,
    texts: Iterable[Text | Failure],
    batch_size: int,
    on_progress: Callable[[int], object] = int,
) -> Iterator[Document | Failure]:
    """An answer for each text. A batch may hold many texts, or a part of a long one."""
    marks_targets = getattr(backend, "marks_targets", False)
    language = language_of(backend)
    unanswered = _batches(texts, batch_size, marks_targets, language)
    batches = ((batch, batch.sentences) for batch in unanswered)
    for batch, finish in _started(backend, batches, batch_size):
        try:
            predictions: Sequence[Sentence | InputError] = finish()
        except InputError:
            # One sentence was refused, and only its own text may fail for it.
            predictions = [_alone(backend, sentence) for sentence in batch.sentences]
        for (owner, item), prediction in zip(batch.owners, predictions, strict=True):
            owner.add(prediction, item)
        on_progress(len(predictions))
        for done in batch.complete:
            if isinstance(done, Failure):
                yield done
            else:
                yield done.answer(backend.phenomena, marks_targets, language)


def _alone(backend: Backend, sentence: Sentence) -> Sentence | InputError:
    try:
        return backend.annotate([sentence])[0]
    except InputError as error:
        return error


def annotate_batches(
    backend: Backend,
    batches: Iterable[tuple[_Tag, list[Sentence]]],
    batch_size: int,
    **options: bool,
) -> Iterator[tuple[_Tag, list[Sentence]]]:
    """The answers for each batch, with the tag that it came with."""
    for tag, finish in _started(backend, batches, batch_size, **options):
        yield tag, finish()


def _started(
    backend: Backend,
    batches: Iterable[tuple[_Tag, list[Sentence]]],
    batch_size: int,
    **options: bool,
) -> Iterator[tuple[_Tag, Callable[[], list[Sentence]]]]:
    """For each batch, a function that waits for its answers.

    A backend that can `begin` works on a full batch while the next one is read.
    """
    begin = getattr(backend, "begin", None)
    if begin is None:
        for tag, sentences in batches:
            yield tag, partial(backend.annotate, sentences, **options)
        return
    running: deque[tuple[_Tag, Any]] = deque()
    try:
        for tag, sentences in batches:
            running.append((tag, begin(sentences, **options)))
            # A short batch, or one of a single sentence, is answered before more is read, since
            # the input may be a pipe whose writer waits for that answer.
            is_full_batch = 1 < batch_size <= len(sentences)
            while len(running) > (1 if is_full_batch else 0):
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


def _readings(
    text: Text, with_headings: bool, language: Language
) -> Iterator[tuple[Sentence, HeadedItem | None]]:
    for sentence in text.sentences_in(language):
        yield sentence, None
    if with_headings:
        for item in read_with_headings(text.source, language):
            yield item.sentence, item


def _batches(
    texts: Iterable[Text | Failure], size: int, with_headings: bool, language: Language
) -> Iterator[_Batch]:
    batch = _Batch([], [], [])
    for text in texts:
        if isinstance(text, Failure):
            batch.complete.append(text)
        else:
            waiting = _Waiting(text.source, text.location)
            try:
                for sentence, item in _readings(text, with_headings, language):
                    if len(batch.sentences) >= size:
                        yield batch
                        batch = _Batch([], [], [])
                    check_length(sentence)
                    batch.owners.append((waiting, item))
                    batch.sentences.append(sentence)
                batch.complete.append(waiting)
            except InputError as error:
                batch.complete.append(Failure(error.at(text.location), text.source.fields))
        is_full = max(len(batch.sentences), len(batch.complete)) >= size
        if is_full or isinstance(batch.complete[-1], Failure):
            yield batch
            batch = _Batch([], [], [])
    yield batch
