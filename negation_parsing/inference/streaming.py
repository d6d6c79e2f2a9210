"""Many texts through a model in bounded memory, and in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

from negation_parsing import records
from negation_parsing.annotation import NEGATION, SPECULATION, Sentence, Source
from negation_parsing.errors import InputError
from negation_parsing.inference.document import Document
from negation_parsing.spans import SpanNegation, to_spans
from negation_parsing.text import check_length

_Tag = TypeVar("_Tag")


class Backend(Protocol):
    """A model, as inference sees it."""

    phenomena: tuple[str, ...]

    def annotate(
        self, sentences: Sequence[Sentence], gold_cues: bool = False
    ) -> list[Sentence]: ...


class Text(NamedTuple):
    """One input. Its sentences may be lazy, and may raise an `InputError`."""

    source: Source
    sentences: Iterable[Sentence]
    location: str = ""


class Failure(NamedTuple):
    """A bad input, with whichever of its keys could be read."""

    error: InputError
    fields: Mapping[str, Any]


def text_of_record(record: Mapping[str, Any], location: str) -> Text | Failure:
    try:
        return Text(*records.read_source(record), location)
    except InputError as error:
        return Failure(error.at(location), record)


@dataclass
class _Waiting:
    source: Source
    found: dict[str, list[SpanNegation]] = field(
        default_factory=lambda: {NEGATION: [], SPECULATION: []}
    )


class _Batch(NamedTuple):
    """Sentences with their texts, and the texts that are complete once these are answered."""

    owners: list[_Waiting]
    sentences: list[Sentence]
    complete: list[_Waiting | Failure]


def annotate_texts(
    backend: Backend,
    texts: Iterable[Text | Failure],
    batch_size: int,
    on_progress: Callable[[int], object] = int,
) -> Iterator[Document | Failure]:
    """An answer for each text. A batch may hold many texts, or a part of a long one."""
    batches = ((batch, batch.sentences) for batch in _batches(texts, batch_size))
    for batch, predictions in annotate_batches(backend, batches, batch_size):
        for owner, prediction in zip(batch.owners, predictions, strict=True):
            for name in backend.phenomena:
                owner.found[name] += to_spans(prediction, name)
        on_progress(len(predictions))
        for done in batch.complete:
            yield done if isinstance(done, Failure) else _document(done, backend.phenomena)


def annotate_batches(
    backend: Backend,
    batches: Iterable[tuple[_Tag, list[Sentence]]],
    batch_size: int,
    **options: bool,
) -> Iterator[tuple[_Tag, list[Sentence]]]:
    """A backend that can `begin` works on a full batch while the next one is read."""
    begin = getattr(backend, "begin", None)
    if begin is None:
        yield from ((tag, backend.annotate(sentences, **options)) for tag, sentences in batches)
        return
    running: deque[tuple[_Tag, Callable[[], list[Sentence]]]] = deque()

    def finished(spared: int) -> Iterator[tuple[_Tag, list[Sentence]]]:
        while len(running) > spared:
            tag, finish = running.popleft()
            yield tag, finish()

    try:
        for tag, sentences in batches:
            running.append((tag, begin(sentences, **options)))
            # A short batch, or a single sentence, is one that somebody waits for.
            yield from finished(spared=int(1 < batch_size <= len(sentences)))
    except Exception:
        # A fault in the input must not take the batch before it along.
        yield from finished(spared=0)
        raise
    yield from finished(spared=0)


def _batches(texts: Iterable[Text | Failure], size: int) -> Iterator[_Batch]:
    batch = _Batch([], [], [])
    for text in texts:
        if isinstance(text, Failure):
            batch.complete.append(text)
        else:
            waiting = _Waiting(text.source)
            try:
                for sentence in text.sentences:
                    if len(batch.sentences) >= size:
                        yield batch
                        batch = _Batch([], [], [])
                    check_length(sentence)
                    batch.owners.append(waiting)
                    batch.sentences.append(sentence)
                batch.complete.append(waiting)
            except InputError as error:
                batch.complete.append(Failure(error.at(text.location), text.source.fields))
        is_full = max(len(batch.sentences), len(batch.complete)) >= size
        if is_full or isinstance(batch.complete[-1], Failure):
            yield batch
            batch = _Batch([], [], [])
    yield batch


def record_of(answer: Document | Failure, record_errors: bool) -> records.Record:
    if isinstance(answer, Document):
        return answer.to_json()
    if not record_errors:
        raise answer.error
    kept = {key: value for key, value in answer.fields.items() if key not in records.KEYS.values()}
    return {**kept, "error": str(answer.error)}


def _document(done: _Waiting, phenomena: tuple[str, ...]) -> Document:
    negations, speculations = tuple(done.found[NEGATION]), tuple(done.found[SPECULATION])
    return Document(done.source.text, negations, speculations, phenomena, done.source.fields)
