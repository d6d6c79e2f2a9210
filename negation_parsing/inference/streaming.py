"""Many texts through a model in bounded memory, and in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from negation_parsing import records
from negation_parsing.annotation import NEGATION, SPECULATION, Sentence, Source
from negation_parsing.errors import InputError
from negation_parsing.inference.document import Document
from negation_parsing.spans import SpanNegation, to_spans
from negation_parsing.text import check_length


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


def annotate_texts(
    backend: Backend,
    texts: Iterable[Text | Failure],
    batch_size: int,
    on_progress: Callable[[int], object] = int,
) -> Iterator[Document | Failure]:
    """An answer for each text. A batch may hold many texts, or a part of a long one."""
    batch: list[tuple[_Waiting, Sentence]] = []
    complete: deque[_Waiting | Failure] = deque()

    def run_batch() -> Iterator[Document | Failure]:
        predictions = backend.annotate([sentence for _, sentence in batch])
        for (owner, _), prediction in zip(batch, predictions, strict=True):
            for name in backend.phenomena:
                owner.found[name] += to_spans(prediction, name)
        on_progress(len(batch))
        batch.clear()
        while complete:
            done = complete.popleft()
            yield done if isinstance(done, Failure) else _document(done, backend.phenomena)

    for text in texts:
        if isinstance(text, Failure):
            complete.append(text)
        else:
            waiting = _Waiting(text.source)
            try:
                for sentence in text.sentences:
                    if len(batch) >= batch_size:
                        yield from run_batch()
                    check_length(sentence)
                    batch.append((waiting, sentence))
                complete.append(waiting)
            except InputError as error:
                complete.append(Failure(error.at(text.location), text.source.fields))
        if max(len(batch), len(complete)) >= batch_size or isinstance(complete[-1], Failure):
            yield from run_batch()
    yield from run_batch()


def _document(done: _Waiting, phenomena: tuple[str, ...]) -> Document:
    negations, speculations = tuple(done.found[NEGATION]), tuple(done.found[SPECULATION])
    return Document(done.source.text, negations, speculations, phenomena, done.source.fields)
