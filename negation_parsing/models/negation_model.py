"""What the graph parser and the taggers share: training, scoring and annotating sentences."""

import logging
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from allennlp.data import Instance, Vocabulary
from allennlp.training.metrics import Metric

from negation_parsing.annotation import NEGATION, Sentence, require_labels
from negation_parsing.dataset_readers.boundary import without_traceback
from negation_parsing.dataset_readers.task import LEARNED_AFFIXES, Task, learned_affixes
from negation_parsing.decoding.gate import Gate, read_gate
from negation_parsing.models import bundle
from negation_parsing.models.archives import settings
from negation_parsing.models.encoder_model import EncoderModel
from negation_parsing.models.metrics.flat_metric import FlatSpanMetric
from negation_parsing.models.metrics.negation_metric import NegationMetric
from negation_parsing.modules.augmentation import SpellingNoise
from negation_parsing.modules.precision import prediction_autocast, training_autocast
from negation_parsing.text import check_length
from negation_parsing.text.affixes import Affixes

logger = logging.getLogger(__name__)


class NegationModel(EncoderModel):
    """A model that marks cues and scopes. Implement `_training_loss` and `_annotate_group`."""

    default_predictor = "negation"
    marks_targets = False

    def __init__(
        self,
        vocab: Vocabulary,
        noise: SpellingNoise = None,  # type: ignore[assignment]
        bfloat16: Any = False,
        metric: Metric = None,
        gold_cues: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.task = Task.from_vocabulary(vocab)
        self.phenomena = self.task.phenomena
        self.language = self.task.language
        # What an export skips sentences by. It is None if the model's cues are unknown.
        self.gate: Gate | None = Gate()
        self.mixed_precision = False
        self._noise = noise
        self._bfloat16 = bfloat16
        self._gold_cues = gold_cues
        self._metrics = {name: deepcopy(metric or NegationMetric()) for name in self.phenomena}
        self._flat_metrics = {name: FlatSpanMetric(name) for name in self.phenomena}
        self._scored: set[str] = set()
        self._warned_of_training_split = False
        # Early in training a model may take every word for a cue, and validation must go on.
        self._limits_cues = True

    @property
    def affixes(self) -> Affixes:
        return self.task.affixes

    def _training_loss(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        raise NotImplementedError

    def _annotate_group(self, sentences: Sequence[Sentence], gold_cues: bool) -> list[Sentence]:
        raise NotImplementedError

    def _evaluate_group(
        self, sentences: Sequence[Sentence]
    ) -> tuple[list[Sentence], torch.Tensor | None]:
        """The predictions, and the loss if it comes cheaply with them."""
        return self._annotate_group(sentences, self._gold_cues), None

    def forward(self, sentences: list[Sentence]) -> dict[str, Any]:
        """In training, the loss of labelled sentences; otherwise their `predictions` and scores."""
        with without_traceback():
            require_labels(sentences, self.phenomena)
            if not self.training:
                self._limits_cues = False
                try:
                    return self._evaluate(sentences)
                finally:
                    self._limits_cues = True
            if self._noise:
                sentences = [self._noise(sentence) for sentence in sentences]
            with training_autocast(self._bfloat16, self._device):
                return {"loss": self._training_loss(sentences)}

    @torch.no_grad()
    def annotate(self, sentences: Sequence[Sentence], gold_cues: bool = False) -> list[Sentence]:
        """The sentences, in order, with the model's annotation in place of any that they had.

        With `gold_cues`, their cues stay, and the model finds only scopes and events.
        """
        for sentence in sentences:
            check_length(sentence)
        if gold_cues:
            require_labels(sentences, self.phenomena)
        nothing = dict.fromkeys(self.phenomena, ())
        predictions = [sentence.with_annotation(nothing) for sentence in sentences]
        for indices in self._groups(sentences):
            with prediction_autocast(self.mixed_precision, self._device):
                answers = self._annotate_group([sentences[index] for index in indices], gold_cues)
            for index, predicted in zip(indices, answers, strict=True):
                predictions[index] = predicted
        return predictions

    def forward_on_instances(self, instances: list[Instance]) -> list[dict[str, Any]]:
        sentences = [instance["sentences"].metadata for instance in instances]
        with without_traceback():
            predictions = self.annotate(sentences, self._gold_cues)
        return [{"predictions": predicted} for predicted in predictions]

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        """The columns of each phenomenon that the data was labelled for."""
        columns = {
            key if name == NEGATION else f"{name}_{key}": value
            for name, metric in (*self._metrics.items(), *self._flat_metrics.items())
            if name in self._scored
            for key, value in metric.get_metric(reset).items()
        }
        if reset:
            self._scored.clear()
        return columns

    def _evaluate(self, sentences: Sequence[Sentence]) -> dict[str, Any]:
        self._warn_of_training_split(sentences)
        predictions = list(sentences)
        losses = []
        for indices in self._groups(sentences):
            answers, loss = self._evaluate_group([sentences[index] for index in indices])
            if loss is not None:
                losses.append(loss * len(indices) / len(sentences))
            for index, predicted in zip(indices, answers, strict=True):
                predictions[index] = predicted
        for name, metric in self._metrics.items():
            labelled = [i for i, sentence in enumerate(sentences) if name in sentence.annotated]
            metric(
                [predictions[index].instances(name) for index in labelled],
                [sentences[index].instances(name) for index in labelled],
            )
            self._flat_metrics[name](predictions, sentences)
            if labelled:
                self._scored.add(name)
        output: dict[str, Any] = {"predictions": predictions}
        if losses:
            output["loss"] = torch.stack(losses).sum()
        return output

    def _warn_of_training_split(self, sentences: Sequence[Sentence]) -> None:
        has_training_split = any(sentence.split == "train" for sentence in sentences)
        if has_training_split and not self._warned_of_training_split:
            self._warned_of_training_split = True
            logger.warning(
                "These scores include the training split; put #dev or #test after the corpus."
            )

    def _earlier_weights(self, folder: Path) -> dict[str, torch.Tensor]:
        """A UD parser's mix of layers suits syntax and holds negation back, so it is left out."""
        weights = super()._earlier_weights(folder)
        if settings.stored_in(folder).get("type") != "ud_parser":
            return weights
        return {name: each for name, each in weights.items() if not name.startswith("encoder.mix.")}

    def _inherit(self, folder: Path, earlier: Vocabulary, archive: str) -> None:
        if Task.is_in(earlier):
            self.gate = read_gate(bundle.folder_in(folder))
            old, new = Task.as_configured(earlier), Task.as_configured(self.vocab)
            if old != new:
                logger.warning("%s was trained on %s, not on %s", archive, old, new)
            if old.affixes == new.affixes:
                # The model still tags the affixal cues that its earlier data taught it.
                for token in learned_affixes(earlier):
                    self.vocab.add_token_to_namespace(token, LEARNED_AFFIXES)
                self.task = Task.from_vocabulary(self.vocab)

    def _restore(self, folder: Path) -> None:
        self.gate = read_gate(bundle.folder_in(folder))
