"""The Python API: load a model, and call it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, starmap
from pathlib import Path
from typing import Any, Literal, overload

from negation_parsing.annotation import Sentence
from negation_parsing.decoding.cue_list import CueList, Phrases
from negation_parsing.documents.document import Document
from negation_parsing.errors import InputError, require_training
from negation_parsing.inference import frames
from negation_parsing.inference.answers import BadRecord
from negation_parsing.inference.streaming import (
    Backend,
    Failure,
    Text,
    annotate_batches,
    annotate_texts,
    language_of,
    text_of_record,
)
from negation_parsing.runtime import PACKAGED_MODEL
from negation_parsing.runtime.folder import is_export

BATCH_SIZE = 256

Input = str | Mapping[str, Any]
Answer = Document | BadRecord


class Annotator:
    """A loaded model. Make one with `load`."""

    def __init__(self, backend: Backend, batch_size: int = BATCH_SIZE) -> None:
        if batch_size < 1:
            raise InputError("the batch size must be at least 1")
        self._backend = backend
        self._batch_size = batch_size

    @property
    def phenomena(self) -> tuple[str, ...]:
        """What the model marks, such as ``negation`` and ``speculation``."""
        return self._backend.phenomena

    @property
    def language(self) -> str:
        """The name of the language that the model was trained with, such as ``english``."""
        return language_of(self._backend).name

    @overload
    def __call__(  # type: ignore[overload-overlap]
        self, text: Input, on_error: Literal["stop"] = ...
    ) -> Document: ...

    @overload
    def __call__(  # type: ignore[overload-overlap]
        self, text: Iterable[Input], on_error: Literal["stop"] = ...
    ) -> Iterator[Document]: ...

    @overload
    def __call__(self, text: Input, on_error: str) -> Answer: ...  # type: ignore[overload-overlap]

    @overload
    def __call__(self, text: Iterable[Input], on_error: str) -> Iterator[Answer]: ...

    def __call__(
        self, text: Input | Iterable[Input], on_error: str = "stop"
    ) -> Answer | Iterator[Answer]:
        """Annotate a string or a record, or lazily each one of an iterable, in order.

        Bad input raises `InputError`. With ``on_error="record"``, a `BadRecord` takes its place.
        """
        if on_error not in ("stop", "record"):
            raise InputError(f'on_error must be "stop" or "record", not {on_error!r:.40}')
        if isinstance(text, str | Mapping):
            return next(self._answers([(text, "")], on_error))
        _refuse_table(text)
        if isinstance(text, bytes) or not isinstance(text, Iterable):
            raise InputError(f"expected a string or an iterable of them, not {type(text).__name__}")
        if frames.is_column(text):
            return self._answers(frames.labelled_values(text), on_error)
        return self._answers(((item, f"item {index}") for index, item in enumerate(text)), on_error)

    def annotate_column(self, column: Any, per: str = "text", on_error: str = "stop") -> Any:
        """A pandas data frame with the index of `column`, which may have missing values.

        It has a row `per` ``text``, or per ``instance`` with one for each text that has none.
        """
        _refuse_table(column)
        if not frames.is_column(column):
            raise InputError(f"expected a pandas column, not {type(column).__name__}")
        if per not in ("text", "instance"):
            raise InputError(f'per must be "text" or "instance", not {per!r:.40}')
        answers, errors = self(column, on_error), on_error == "record"
        if per == "text":
            return frames.frame_by_text(column, answers, self.phenomena, errors)
        return frames.frame_by_instance(column, answers, errors)

    def annotate_sentences(
        self, sentences: Iterable[Sentence], gold_cues: bool = False
    ) -> Iterator[Sentence]:
        """Lazily label sentences, such as a corpus's, on their own tokens.

        With `gold_cues`, their cues stay, and the model finds only scopes and events.
        """
        # A user's own model need not know of gold cues.
        options = {"gold_cues": True} if gold_cues else {}
        remaining = iter(sentences)
        batches = iter(lambda: list(islice(remaining, self._batch_size)), [])
        tagged = ((None, batch) for batch in batches)
        for _, answers in annotate_batches(self._backend, tagged, self._batch_size, **options):
            yield from answers

    def _answers(self, items: Iterable[tuple[Any, str]], on_error: str) -> Iterator[Answer]:
        """Each item comes with its place."""
        for answer in annotate_texts(self._backend, starmap(_text, items), self._batch_size):
            if not isinstance(answer, Failure):
                yield answer
            elif on_error == "record":
                yield BadRecord.of(answer, self.phenomena)
            else:
                raise answer.error


def _refuse_table(value: object) -> None:
    """Iterating over a data frame gives the names of its columns."""
    if hasattr(value, "columns") and hasattr(value, "shape"):
        raise InputError('this is a whole table; pass a column, such as frame["text"]')


def _text(item: Input, location: str) -> Text | Failure:
    if isinstance(item, str | Mapping):
        return text_of_record({"text": item} if isinstance(item, str) else item, location)
    return Failure(InputError(f"expected a string, not {type(item).__name__}", location), {})


def load(
    model: str | Path | None = None,
    device: str = "auto",
    batch_size: int = BATCH_SIZE,
    gate: bool = True,
    *,
    cues: Phrases = (),
    barred_cues: Phrases = (),
) -> Annotator:
    """Load the packaged model, or a ``model.tar.gz``, a run's folder or an export, offline.

    `device` is a torch device, or ``auto``: a GPU in mixed precision if there is one. `batch_size`
    is how many sentences are read ahead and sorted by length. Without `gate`, an export skips none.

    `cues` are phrases that are always cues, and no word of `barred_cues` ever is one. Each is a
    list for negation, or a dictionary of lists by phenomenon. The model finds their scopes.
    """
    return Annotator(load_backend(model, device, gate, CueList(cues, barred_cues)), batch_size)


def load_backend(
    model: str | Path | None,
    device: str = "auto",
    gate: bool = True,
    cue_list: CueList | None = None,
) -> Backend:
    if cue_list and not cue_list.phenomena:
        cue_list = None
    if model is None:
        model = PACKAGED_MODEL
    if not Path(model).exists():
        raise InputError("no such model archive or folder", str(model))
    if is_export(model):
        if device not in ("auto", "cpu"):
            raise InputError(f"an export runs on the CPU; use its archive on {device}", str(model))
        from negation_parsing.runtime.model import ExportedModel

        return ExportedModel(model, gate, cue_list)
    require_training(f"{model} is not an export, and an archive")
    from negation_parsing.models.loading import load_archive  # Brings in torch.

    loaded = load_archive(model, device)
    if cue_list:
        cue_list.give_to(loaded, loaded.phenomena, language_of(loaded))
    return loaded
