"""AllenNLP's own way of fine-tuning, `"model": {"type": "from_archive"}`, for our models."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from allennlp.common import Params, file_utils
from allennlp.models import Model

from negation_parsing.common.files import expand_folders
from negation_parsing.dataset_readers.boundary import without_traceback
from negation_parsing.models.archives import settings
from negation_parsing.models.encoder_model import registered_model


@Model.register(settings.FROM_ARCHIVE, exist_ok=True)
class FromArchive(Model):
    """Builds the model in `archive_file` with that as its `start_from`.

    With AllenNLP's own class, the new archive would lack the tokenizer and the model's settings.
    Any other settings replace the archive's. A model that is not ours is left to AllenNLP.
    """

    default_predictor = "negation"

    @classmethod
    def from_params(cls, params: Params, **extras: Any) -> Model:
        # These would make `Model.from_params` build this class again.
        extras.pop("constructor_to_call", None)
        extras.pop("constructor_to_inspect", None)
        with without_traceback():
            archive = expand_folders(params.pop("archive_file"))
        if "://" in archive:
            archive = file_utils.cached_path(archive)
        with without_traceback(archive):
            inherited = settings.read(archive)
        if not registered_model(inherited.get("type")):
            params.assert_empty(settings.FROM_ARCHIVE)
            return Model.from_archive(archive, extras.get("vocab"))
        inherited.pop("start_from", None)
        params.params = settings.merged(params.params, deepcopy(inherited))
        params["start_from"] = archive
        model = Model.from_params(params, **extras)
        model.save_inherited(inherited)
        return model

    @classmethod
    def _load(cls, config: Params, serialization_dir: str | Path, *more: Any) -> Model:
        model = settings.completed(config["model"].params, Path(serialization_dir))
        if model["type"] == settings.FROM_ARCHIVE:
            return super()._load(config, serialization_dir, *more)
        return Model.load(Params({"model": model}), serialization_dir, *more)
