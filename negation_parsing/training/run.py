"""AllenNLP's training run, with guards against a run that goes wrong in silence."""

import json
import logging
import re
import signal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from allennlp.commands.train import TrainModel
from allennlp.common import Lazy, Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from allennlp.models import Model
from allennlp.models.archival import CONFIG_NAME, archive_model
from allennlp.training import Trainer

from negation_parsing.annotation import Sentence
from negation_parsing.common.signals import handled_by
from negation_parsing.corpora.leaks import check_nerubios_is_unseen
from negation_parsing.dataset_readers.boundary import without_traceback
from negation_parsing.dataset_readers.corpus_reader import CorpusReader

logger = logging.getLogger(__name__)

# Without these, `--recover` would not repeat an unbroken run, and an export would have no gate.
_NEEDED_CALLBACKS = ("keep_random_state", "learn_gate")
_STATUS_OF_SIGNAL: dict[int, int] = {signal.SIGINT: 130, signal.SIGTERM: 143}
_TENSORBOARD = {"type": "tensorboard", "summary_interval": 10, "should_log_learning_rate": True}


@TrainModel.register("negation", constructor="from_partial_objects")
class NegationTraining(TrainModel):
    """A config chooses this with `"type": "negation"` at its top level, as the profiles do.

    It refuses a pattern that matches no weight, keeps our callbacks when an override replaces
    `trainer.callbacks`, and leaves a whole archive when it is interrupted.

    # Parameters

    tensorboard : log the loss, the metrics and the learning rate in the run's `log/` folder.
    held_out : corpora or splits whose sentences are left out of the training data. A corpus with
        splits, named whole, stands for its dev and test.
    """

    @classmethod
    def from_params(cls, params: Params, **kwargs: Any) -> TrainModel:
        tensorboard = params.pop_bool("tensorboard", False)
        held_out = params.pop("held_out", None) or ()
        # The other settings are AllenNLP's, and it finds them only in its own signature.
        kwargs["constructor_to_inspect"] = TrainModel.from_partial_objects
        kwargs["constructor_to_call"] = partial(
            cls.from_partial_objects, tensorboard=tensorboard, held_out=held_out
        )
        with without_traceback():
            return super().from_params(params, **kwargs)

    @classmethod
    def from_partial_objects(
        cls,
        model: Lazy[Model],
        trainer: Lazy[Trainer],
        tensorboard: bool = False,
        held_out: Sequence[str] = (),
        **kwargs: Any,
    ) -> TrainModel:
        for key in "dataset_reader", "validation_dataset_reader":
            if isinstance(reader := kwargs.get(key), CorpusReader):
                reader.train_on(kwargs["train_data_path"], held_out)
        settings = trainer._params.params
        settings["callbacks"] = _with_our_callbacks(settings.get("callbacks") or [], tensorboard)

        def build_model(**extras: Any) -> Model:
            built = model.construct(**extras)
            _check_parameter_groups(built, settings.get("optimizer"))
            _freeze(built, settings.get("no_grad") or [])
            return built

        run = super().from_partial_objects(model=Lazy(build_model), trainer=trainer, **kwargs)
        check_nerubios_is_unseen(_training_sentences(run), _corpus_names(kwargs))
        return run

    def run(self) -> dict[str, Any]:
        # AllenNLP's distributed workers archive the bundle themselves.
        if is_distributed():
            return super().run()
        try:
            with _stopping_between_batches(self.model):
                return super().run()
        except SystemExit as ending:
            if ending.code in _STATUS_OF_SIGNAL.values():
                self._archive_best_epoch()
            raise

    def _archive_best_epoch(self) -> None:
        weights = self.trainer.get_best_weights_path()
        if weights is None:
            logger.warning("Interrupted before the end of the first epoch, so there is no archive.")
            return
        folder = Path(self.serialization_dir)
        included = json.loads((folder / CONFIG_NAME).read_bytes()).get("include_in_archive")
        # A second signal must not leave half an archive under the real name.
        unfinished = folder / "model.tar.gz.partial"
        archive_model(folder, weights, str(unfinished), included)
        unfinished.replace(folder / "model.tar.gz")
        logger.warning("Interrupted. The archive holds the best epoch so far; --recover goes on.")


def _training_sentences(run: TrainModel) -> Iterator[Sentence]:
    for instance in run.trainer.data_loader.iter_instances():
        if "sentences" in instance:
            yield instance["sentences"].metadata


def _corpus_names(settings: dict[str, Any]) -> Iterator[str]:
    for key in "train_data_path", "validation_data_path", "test_data_path":
        paths = settings.get(key)
        names = paths if isinstance(paths, list) else [paths]
        yield from (name for name in names if isinstance(name, str))


@contextmanager
def _stopping_between_batches(model: Model) -> Iterator[None]:
    """Ctrl-C or SIGTERM exits before the next batch, and a second signal acts as it would have.

    An exception at just any moment can be swallowed by `logging`, or hang TensorBoard's writer.
    It is a `SystemExit` since AllenNLP would answer its own with an archive that lacks the bundle.
    """
    received: list[int] = []
    handling = ExitStack()

    def note_signal(number: int, frame: Any) -> None:
        received.append(number)
        handling.close()

    def exit_if_signalled(*arguments: Any) -> None:
        if received:
            raise SystemExit(_STATUS_OF_SIGNAL[received[0]])

    with handling, model.register_forward_pre_hook(exit_if_signalled):
        handling.enter_context(handled_by(note_signal, _STATUS_OF_SIGNAL))
        yield


def _with_our_callbacks(callbacks: Sequence[Any], tensorboard: bool) -> list[Any]:
    # AllenNLP lets a bare name stand for {"type": name}.
    present = {entry if isinstance(entry, str) else entry.get("type") for entry in callbacks}
    wanted: list[dict[str, Any]] = [{"type": name} for name in _NEEDED_CALLBACKS]
    if tensorboard:
        wanted.append(_TENSORBOARD)
    return [*callbacks, *(entry for entry in wanted if entry["type"] not in present)]


def _check_parameter_groups(model: Model, optimizer: Any) -> None:
    groups = optimizer.get("parameter_groups") if isinstance(optimizer, dict) else None
    for patterns, _ in groups or []:
        for pattern in patterns:
            _matching_weights(model, pattern, "trainer.optimizer.parameter_groups")


def _freeze(model: Model, patterns: Sequence[str]) -> None:
    """Freeze the matching weights. In a distributed run, the trainer's own match misses them."""
    for pattern in patterns:
        for weight in _matching_weights(model, pattern, "trainer.no_grad"):
            weight.requires_grad_(False)


def _matching_weights(model: Model, pattern: str, setting: str) -> list[Any]:
    weights = dict(model.named_parameters())
    try:
        matching = [weight for name, weight in weights.items() if re.search(pattern, name)]
    except re.error as error:
        raise ConfigurationError(f"{setting}: {pattern} is no pattern ({error})") from None
    if not matching:
        largest = max(weights, key=lambda name: weights[name].numel())
        raise ConfigurationError(
            f"{setting}: the pattern {pattern} matches no weight; this model's have names like "
            f"{largest}"
        )
    return matching
