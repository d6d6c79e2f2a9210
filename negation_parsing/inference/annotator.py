"""The Python API: load a model, and call it."""

from collections.abc import Iterable, Iterator, Mapping
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any, overload

from negation_parsing.annotation import Sentence
from negation_parsing.decoding.cue_list import CueList, Phrases
from negation_parsing.errors import InputError
from negation_parsing.inference.document import Document
from negation_parsing.inference.streaming import (
    Backend,
    Failure,
    Text,
    annotate_batches,
    annotate_texts,
    text_of_record,
)
from negation_parsing.runtime import PACKAGED_MODEL
from negation_parsing.runtime.folder import is_export

BATCH_SIZE = 256

Input = str | Mapping[str, Any]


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

    @overload
    def __call__(self, text: Input) -> Document: ...  # type: ignore[overload-overlap]

    @overload
    def __call__(self, text: Iterable[Input]) -> Iterator[Document]: ...

    def __call__(self, text: Input | Iterable[Input]) -> Document | Iterator[Document]:
        """Annotate a string or a record, or lazily each one of an iterable, in order."""
        if isinstance(text, bytes) or not isinstance(text, Iterable):
            raise InputError(f"expected a string or an iterable of them, not {type(text).__name__}")
        if isinstance(text, str | Mapping):
            return next(self._documents([_text(text, "")]))
        return self._documents(_text(one, f"item {index}") for index, one in enumerate(text))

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

    def _documents(self, texts: Iterable[Text | Failure]) -> Iterator[Document]:
        for answer in annotate_texts(self._backend, texts, self._batch_size):
            if isinstance(answer, Failure):
                raise answer.error
            yield answer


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
    if not find_spec("allennlp"):
        raise InputError("this is not an export, and an archive needs AllenNLP", str(model))
    from negation_parsing.models.loading import load_archive  # Brings in torch.

    loaded = load_archive(model, device)
    if cue_list:
        cue_list.give_to(loaded, loaded.phenomena)
    return loaded
