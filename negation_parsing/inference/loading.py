"""Loading the packaged model, an export or an archive."""

from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import Any

from negation_parsing.annotation import FLAG_OF, FLAGS
from negation_parsing.decoding.bilstm.annotating import BiLstmAnnotator, Network
from negation_parsing.decoding.cue_list import CueList
from negation_parsing.errors import InputError, require_training
from negation_parsing.inference.model_interface import BATCH_SIZE, DocumentModel
from negation_parsing.inference.sentence_wrapper import SentenceWrapper
from negation_parsing.runtime import bilstm, packaged_model
from negation_parsing.runtime.folder import is_export, opening, read_header
from negation_parsing.runtime.model import ExportedModel
from negation_parsing.text.languages import load_language


def load_model(
    path: str | Path | None,
    device: str = "auto",
    gate: bool = True,
    cue_list: CueList | None = None,
    batch_size: int = BATCH_SIZE,
    thresholds: Mapping[str, float] | None = None,
    language: str | None = None,
) -> DocumentModel:
    """The arguments are those of `negation_parsing.load`."""
    if batch_size < 1:
        raise InputError("the batch size must be at least 1")
    if cue_list and not cue_list.phenomena:
        cue_list = None
    model = open_model(path or packaged_model(language), device, gate, cue_list)
    if path and language and model.language.name != load_language(language).name:
        raise InputError(
            f"the model's language is {model.language.name}, not {language}; leave out the "
            "language, or the model"
        )
    if not isinstance(model, Network):
        if thresholds:
            raise InputError("only a BiLSTM, such as the packaged model, takes thresholds")
        return SentenceWrapper(model, batch_size)
    annotator = BiLstmAnnotator(model, _by_phenomenon(thresholds or {}, model.phenomena))
    if cue_list:
        cue_list.give_to(annotator, model.phenomena, model.language)
    return annotator


def for_documents(model: Any) -> DocumentModel:
    """What `open_model` gave, with the default settings."""
    return BiLstmAnnotator(model) if isinstance(model, Network) else SentenceWrapper(model)


def open_model(
    path: str | Path | None,
    device: str = "auto",
    gate: bool = True,
    cue_list: CueList | None = None,
) -> Any:
    """A BiLSTM's `Network`; or a `SentenceModel`, which is given the gate and the cues."""
    if path is None:
        path = packaged_model(None)
    if not Path(path).exists():
        raise InputError("no such model archive or folder", str(path))
    if is_export(path):
        if device not in ("auto", "cpu"):
            raise InputError(f"an export runs on the CPU; use its archive on {device}", str(path))
        with opening(path):
            is_bilstm = read_header(Path(path))["kind"] == bilstm.KIND
        return bilstm.ExportedBiLstm(path) if is_bilstm else ExportedModel(path, gate, cue_list)
    require_training(f"{path} is not an export, and an archive")
    from negation_parsing.models.loading import load_archive  # Brings in torch.

    model = load_archive(path, device)
    if cue_list and not isinstance(model, Network):
        cue_list.give_to(model, model.phenomena, model.language)
    return model


def _by_phenomenon(thresholds: Mapping[str, float], phenomena: tuple[str, ...]) -> dict[str, float]:
    if not isinstance(thresholds, Mapping):
        raise InputError('thresholds must be a dictionary, such as {"negated": 0.2}')
    for name, value in thresholds.items():
        if FLAGS.get(name, name) not in phenomena:
            known = ", ".join(FLAG_OF.get(each, each) for each in phenomena)
            raise InputError(f"there is a threshold for {name}, but this model's flags are {known}")
        if not isinstance(value, Real) or not 0 < float(value) < 1:
            raise InputError(f"the threshold for {name} must be a number between 0 and 1")
    return {FLAGS.get(name, name): float(value) for name, value in thresholds.items()}
