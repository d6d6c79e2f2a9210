"""Loading the packaged model, an export or an archive."""

from pathlib import Path

from negation_parsing.decoding.cue_list import CueList
from negation_parsing.errors import InputError, require_training
from negation_parsing.inference.model_interface import BATCH_SIZE, DocumentModel
from negation_parsing.inference.sentence_wrapper import SentenceModel, SentenceWrapper
from negation_parsing.runtime import PACKAGED_MODEL
from negation_parsing.runtime.folder import is_export
from negation_parsing.runtime.model import ExportedModel


def load_model(
    path: str | Path | None,
    device: str = "auto",
    gate: bool = True,
    cue_list: CueList | None = None,
    batch_size: int = BATCH_SIZE,
) -> DocumentModel:
    """The arguments are those of `negation_parsing.load`."""
    if batch_size < 1:
        raise InputError("the batch size must be at least 1")
    return SentenceWrapper(load_sentence_model(path, device, gate, cue_list), batch_size)


def load_sentence_model(
    path: str | Path | None,
    device: str = "auto",
    gate: bool = True,
    cue_list: CueList | None = None,
) -> SentenceModel:
    if cue_list and not cue_list.phenomena:
        cue_list = None
    if path is None:
        path = PACKAGED_MODEL
    if not Path(path).exists():
        raise InputError("no such model archive or folder", str(path))
    if is_export(path):
        if device not in ("auto", "cpu"):
            raise InputError(f"an export runs on the CPU; use its archive on {device}", str(path))
        return ExportedModel(path, gate, cue_list)
    require_training(f"{path} is not an export, and an archive")
    from negation_parsing.models.loading import load_archive  # Brings in torch.

    model = load_archive(path, device)
    if cue_list:
        cue_list.give_to(model, model.phenomena, model.language)
    return model
