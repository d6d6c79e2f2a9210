"""The Python API: load a model, and call it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import starmap
from pathlib import Path
from typing import Any, Literal, overload

from negation_parsing.annotation import Sentence
from negation_parsing.decoding.cue_list import CueList, Phrases
from negation_parsing.documents.document import Document
from negation_parsing.documents.input_record import InputRecord
from negation_parsing.documents.terms import TermList, Terms, compiled
from negation_parsing.errors import InputError
from negation_parsing.inference import frames
from negation_parsing.inference.answers import BadRecord, answer
from negation_parsing.inference.loading import load_model
from negation_parsing.inference.model_interface import BATCH_SIZE, DocumentModel

Input = str | Mapping[str, Any]
Result = Document | BadRecord


class Annotator:
    """A loaded model. Make one with `load`."""

    def __init__(self, model: DocumentModel) -> None:
        self._model = model

    @property
    def phenomena(self) -> tuple[str, ...]:
        """What the model marks, such as ``negation`` and ``speculation``."""
        return self._model.phenomena

    @property
    def language(self) -> str:
        """The name of the language that the model was trained with, such as ``english``."""
        return self._model.language.name

    @overload
    def __call__(  # type: ignore[overload-overlap]
        self, text: Input, on_error: Literal["stop"] = ...
    ) -> Document: ...

    @overload
    def __call__(  # type: ignore[overload-overlap]
        self, text: Iterable[Input], on_error: Literal["stop"] = ...
    ) -> Iterator[Document]: ...

    @overload
    def __call__(self, text: Input, on_error: str) -> Result: ...  # type: ignore[overload-overlap]

    @overload
    def __call__(self, text: Iterable[Input], on_error: str) -> Iterator[Result]: ...

    def __call__(
        self, text: Input | Iterable[Input], on_error: str = "stop"
    ) -> Result | Iterator[Result]:
        """Annotate a string or a record, or lazily each one of an iterable, in order.

        Bad input raises `InputError`. With ``on_error="record"``, a `BadRecord` takes its place.
        """
        if isinstance(text, str | Mapping):
            return next(self._answers([(text, "")], on_error))
        _refuse_table(text)
        if isinstance(text, bytes) or not isinstance(text, Iterable):
            raise InputError(f"expected a string or an iterable of them, not {type(text).__name__}")
        if frames.is_column(text):
            text = frames.values_of(text)
        return self._answers(_numbered(text), on_error)

    def annotate_column(
        self,
        column: Any,
        per: str = "text",
        on_error: str = "stop",
        *,
        terms: Terms | TermList | None = None,
        entities: Any = None,
    ) -> Any:
        """A data frame for a pandas or Polars `column`, with its index if it has one.

        With `terms`, it has each concept's verdict, and with a column of `entities` their flags.
        It has a row `per` ``text``, ``instance`` or ``entity``, with one for each text that has
        none. Its values are plain, so that it can be saved as Parquet.
        """
        _refuse_table(column)
        if not frames.is_column(column):
            raise InputError(f"expected a pandas or Polars column, not {type(column).__name__}")
        has_entities = entities is not None
        frames.check_per(per, has_entities, terms is not None)
        ready = None if terms is None else compiled(terms)
        items = frames.with_entities(column, entities) if has_entities else frames.values_of(column)
        key = frames.ENTITIES if has_entities else None
        answers = self._answers(_numbered(items), on_error, entities=key, terms=ready)
        maker = frames.FrameMaker(self.phenomena, has_entities, ready, on_error == "record")
        return (maker.by_text if per == "text" else maker.by_item)(column, answers)

    def annotate_sentences(
        self, sentences: Iterable[Sentence], gold_cues: bool = False
    ) -> Iterator[Sentence]:
        """Lazily label sentences, such as a corpus's, on their own tokens.

        With `gold_cues`, their cues stay, and the model finds only scopes and events.
        """
        return self._model.annotate_sentences(sentences, gold_cues)

    def _answers(
        self, items: Iterable[tuple[Any, str]], on_error: str, **options: Any
    ) -> Iterator[Result]:
        """Each item comes with its place."""
        if on_error not in ("stop", "record"):
            raise InputError(f'on_error must be "stop" or "record", not {on_error!r:.40}')
        answers = answer(self._model, starmap(_input_record, items), on_error=on_error, **options)
        return (result for _, result in answers)


def _numbered(items: Iterable[Any]) -> Iterator[tuple[Any, str]]:
    """An index may be made of patients' names or numbers, so a message gives the position."""
    return ((item, f"item {index}") for index, item in enumerate(items))


def _refuse_table(value: object) -> None:
    """Iterating over a data frame gives the names of its columns."""
    if hasattr(value, "columns") and hasattr(value, "shape"):
        raise InputError('this is a whole table; pass a column, such as frame["text"]')


def _input_record(item: Input, location: str) -> InputRecord:
    if isinstance(item, str | Mapping):
        return InputRecord({"text": item} if isinstance(item, str) else item, location)
    return InputRecord({}, location, f"expected a string, not {type(item).__name__}")


def load(
    model: str | Path | None = None,
    device: str = "auto",
    batch_size: int = BATCH_SIZE,
    gate: bool = True,
    *,
    language: str | None = None,
    cues: Phrases = (),
    barred_cues: Phrases = (),
    thresholds: Mapping[str, float] | None = None,
) -> Annotator:
    """Load the packaged model, or a ``model.tar.gz``, a run's folder or an export, offline.

    `language` picks the packaged model: ``english``, ``norwegian`` or ``spanish``.

    `device` is a torch device, or ``auto``: a GPU in mixed precision if there is one. `batch_size`
    is how many sentences are read ahead and sorted by length. Without `gate`, an export skips none.

    `cues` are phrases that are always cues, and no word of `barred_cues` ever is one. Each is a
    list for negation, or a dictionary of lists by phenomenon. The model finds their scopes.

    `thresholds` moves the score above which a flag is true from 0.5, as in ``{"negated": 0.2}``.
    """
    cue_list = CueList(cues, barred_cues)
    return Annotator(load_model(model, device, gate, cue_list, batch_size, thresholds, language))
