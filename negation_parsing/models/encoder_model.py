"""What every model here shares: a word encoder that travels whole in the archive."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Lazy, Params
from allennlp.common.util import is_global_primary
from allennlp.data import Vocabulary
from allennlp.models import Model

from negation_parsing.annotation import Sentence
from negation_parsing.common.files import expand_folders
from negation_parsing.dataset_readers.boundary import without_traceback
from negation_parsing.errors import InputError
from negation_parsing.models import bundle
from negation_parsing.models.archives import extraction, settings
from negation_parsing.modules.threads import limit_threads
from negation_parsing.modules.word_encoder import ConfigCheck, WordEncoder
from negation_parsing.text.batching import group_by_length
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH

logger = logging.getLogger(__name__)

# Outside training, sentences run in groups of this many words, padding included.
_WORDS_PER_GROUP = {"cpu": 512, "cuda": 8192}


class EncoderModel(Model):
    """A model on a word encoder, which can start from another model's archive.

    A subclass takes `encoder`, `start_from` and `from_archive`, and builds its parts inside
    `self._building(...)`.
    """

    encoder: WordEncoder
    language: Language = ENGLISH

    @classmethod
    def from_params(cls, params: Params, **extras: Any) -> "EncoderModel":
        """Build the model, with the architecture of `start_from` where the config states none."""
        inherited = {}
        if start_from := params.get("start_from", None):
            with without_traceback(start_from):
                inherited = cls._inheritable(settings.read(expand_folders(start_from)))
                settings.refuse_imports(inherited)
            params.params = settings.merged(params.params, deepcopy(inherited))
        model = super().from_params(params, **extras)
        if inherited:
            model.save_inherited(inherited)
        return model

    @classmethod
    def _inheritable(cls, earlier: settings.Settings) -> settings.Settings:
        """The settings that this kind of model takes from a model that has the `earlier` ones."""
        architecture = settings.architecture(earlier)
        kind = registered_model(architecture.pop("type", None))
        if kind is cls:
            return architecture
        if kind and (issubclass(cls, kind) or issubclass(kind, cls)):
            return {key: architecture[key] for key in ("encoder", "scorer") if key in architecture}
        return {}

    def save_inherited(self, inherited: settings.Settings) -> None:
        if self.serialization_dir and is_global_primary():
            bundle.save_inherited(inherited, self.serialization_dir)

    @contextmanager
    def _building(
        self,
        encoder: Lazy[WordEncoder],
        start_from: str | None,
        from_archive: bool,
        check_config: ConfigCheck | None = None,
    ) -> Iterator[None]:
        """Sets `self.encoder`. After the block, the weights of `start_from` are loaded.

        `check_config` can refuse a transformer before its weights are downloaded.
        """
        limit_threads()
        if not start_from:
            self._build_encoder(encoder, from_archive, check_config)
            yield
            return
        start_from = expand_folders(start_from)
        with without_traceback(start_from), extraction.extracted(start_from) as folder:
            weights = self._earlier_weights(folder)
            _use_bundle(encoder._params, folder)
            self._inherit(folder, _read_vocabulary(folder), start_from)
            self._build_encoder(encoder, from_archive, check_config)
        yield
        with without_traceback():
            self._take_weights(weights, start_from)

    def _build_encoder(
        self, encoder: Lazy[WordEncoder], from_archive: bool, check_config: ConfigCheck | None
    ) -> None:
        self.encoder = encoder.construct(check_config=check_config)
        self.encoder.language = self.language
        # Some tokenizers save themselves by copying the files that they came from.
        if self.serialization_dir and not from_archive and is_global_primary():
            bundle.save(self.encoder, self.serialization_dir)

    def _earlier_weights(self, folder: Path) -> dict[str, torch.Tensor]:
        """Those to take from `start_from`, extracted in `folder`."""
        return extraction.read_weights(extraction.weights_file(folder))

    def _inherit(self, folder: Path, earlier: Vocabulary, archive: str) -> None:
        """Override this to take more than weights from `start_from`, extracted in `folder`."""

    def _restore(self, folder: Path) -> None:
        """Override this to read more than weights from the model's own archive."""

    def _take_weights(self, weights: dict[str, torch.Tensor], archive: str) -> None:
        """Load the weights that fit. A part that is missing or has another size starts afresh."""
        needed = self.state_dict()
        fitting = {
            name: tensor
            for name, tensor in weights.items()
            if name in needed and needed[name].shape == tensor.shape
        }
        if not fitting:
            raise InputError("none of this archive's weights fit the model", archive)
        if fresh := self.load_state_dict(fitting, strict=False).missing_keys:
            logger.warning("Not taken from %s: %s", archive, ", ".join(fresh))

    @property
    def _device(self) -> torch.device:
        return next(self.parameters()).device

    def _groups(self, sentences: Sequence[Sentence]) -> Iterator[list[int]]:
        """Indices of sentences of like length, so that callers need not sort their batches.

        An empty sentence is in no group.
        """
        budget = _WORDS_PER_GROUP.get(self._device.type, _WORDS_PER_GROUP["cpu"])
        places = [place for place, sentence in enumerate(sentences) if sentence.tokens]
        lengths = [len(sentences[place].tokens) for place in places]
        for group in group_by_length(lengths, max_cells=budget):
            yield [places[index] for index in group]

    @classmethod
    def _load(
        cls,
        config: Params,
        serialization_dir: str | Path,
        weights_file: str | Path | None = None,
        cuda_device: int = -1,
    ) -> "EncoderModel":
        """Builds from the archive alone, where AllenNLP would fetch the pretrained model again."""
        folder = Path(serialization_dir)
        params = Params(settings.completed(config["model"].duplicate().params, folder))
        params.pop("start_from", None)
        params["from_archive"] = True
        with without_traceback():
            _use_bundle(params["encoder"], folder)
            weights = extraction.read_weights(weights_file or extraction.weights_file(folder))
            vocabulary = _read_vocabulary(folder)
        model = Model.from_params(params=params, vocab=vocabulary, serialization_dir=str(folder))
        weights = {name: tensor for name, tensor in weights.items() if not _is_constant(name)}
        weights |= {
            name: tensor for name, tensor in model.state_dict().items() if _is_constant(name)
        }
        model.load_state_dict(weights)
        model._restore(folder)
        return model.cuda(cuda_device) if cuda_device >= 0 else model


def registered_model(name: str | None) -> type[EncoderModel] | None:
    """The class of this name, if it is one of ours. A dotted name imports nothing here."""
    kind = Model.by_name(name) if name in Model.list_available() else None
    return kind if isinstance(kind, type) and issubclass(kind, EncoderModel) else None


def _is_constant(name: str) -> bool:
    """Old transformers saves these with the weights, and new transformers does not."""
    return name.endswith(".position_ids")


def _read_vocabulary(folder: Path) -> Vocabulary:
    # AllenNLP would unpack a file of this name, outside our limits.
    if not (folder / "vocabulary").is_dir():
        raise InputError("this is not a trained model: it has no vocabulary folder")
    return Vocabulary.from_files(str(folder / "vocabulary"))


def _use_bundle(encoder: Params, folder: Path) -> None:
    """Point an encoder's settings at the bundle in `folder`."""
    if bundled := bundle.find(folder):
        kind = WordEncoder.by_name(encoder.get("type", WordEncoder.default_implementation))
        encoder.params.update(kind.bundled_settings(bundled))
    else:
        logger.warning(
            "This archive has no tokenizer, so its encoder comes from where it did in training."
        )
