"""The parser of Sineva's thesis, "Negation Resolution as Dependency Parsing"."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from copy import deepcopy
from pathlib import Path
from typing import Any, cast

import torch
from allennlp.common import Lazy, Params
from allennlp.data import Instance, Vocabulary
from allennlp.models import Model
from allennlp.training.metrics import Metric

from negation_parsing.annotation import NEGATION, Sentence
from negation_parsing.dataset_readers.boundary import without_traceback
from negation_parsing.dataset_readers.task import Task
from negation_parsing.errors import InputError
from negation_parsing.metrics.negation_metric import NegationMetric
from negation_parsing.models import bundle, extraction
from negation_parsing.modules.arc_scorer import ArcScorer, BiaffineArcScorer
from negation_parsing.modules.graph_head import GraphHead
from negation_parsing.modules.word_encoder import WordEncoder
from negation_parsing.text import check_length
from negation_parsing.training.augmentation import SpellingNoise
from negation_parsing.training.precision import training_autocast

logger = logging.getLogger(__name__)

# Outside training, sentences run in groups of this many words, padding included.
_WORDS_PER_GROUP = {"cpu": 512, "cuda": 8192}


@Model.register("negation_graph_parser")
class NegationGraphParser(Model):
    """Encodes a sentence once, scores arcs, and lets the reader's mapping decode them.

    # Parameters

    encoder : gives a vector for each word.
    scorer : scores arcs. Each phenomenon gets its own.
    all_rows : also train the arcs of words that are no cue, as the thesis does.
    noise : respells training sentences.
    bfloat16 : train in mixed precision: `true`, `false`, or `"auto"` where the hardware has it.
    metric : scores validation and test sentences.
    start_from : an archive to fine-tune. Its encoder replaces the one that `encoder` names.
    from_archive : set by loading, never by a config.
    """

    default_predictor = "negation"

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: Lazy[WordEncoder],
        scorer: Lazy[ArcScorer] = Lazy(BiaffineArcScorer),  # noqa: B008
        all_rows: bool = False,
        noise: SpellingNoise = None,  # type: ignore[assignment]
        bfloat16: Any = False,
        metric: Metric = None,
        start_from: str = None,  # type: ignore[assignment]
        from_archive: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        task = Task.from_vocabulary(vocab)
        self.phenomena = task.phenomena
        mapping = task.build_mapping()
        weights: dict[str, torch.Tensor] = {}
        with ExitStack() as stack:
            if start_from:
                stack.enter_context(without_traceback(start_from))
                folder = stack.enter_context(extraction.extracted(start_from))
                weights = extraction.read_weights(extraction.weights_file(folder))
                _use_bundle(encoder._params, folder)
                if (earlier := Task.from_vocabulary(_read_vocabulary(folder))) != task:
                    logger.warning("%s was trained on %s, not on %s", start_from, earlier, task)
            self.encoder = encoder.construct()
            # Some tokenizers save themselves by copying the files that they came from.
            if self.serialization_dir and not from_archive:
                bundle.save(self.encoder, self.serialization_dir)
        sizes = {"input_dim": self.encoder.get_output_dim(), "num_labels": len(mapping.labels) + 1}
        self.heads = torch.nn.ModuleDict(
            {
                name: GraphHead(scorer.construct(**sizes), mapping, all_rows)
                for name in self.phenomena
            }
        )
        self._noise = noise
        self._bfloat16 = bfloat16
        self._metrics = {name: deepcopy(metric or NegationMetric()) for name in self.phenomena}
        self._scored: set[str] = set()
        self._warned_of_training_split = False
        if start_from:
            self._start_from(weights, start_from)

    def forward(self, sentences: list[Sentence]) -> dict[str, Any]:
        """The loss of labelled sentences and, outside training, their `predictions` and scores."""
        with without_traceback():
            self._require_labels(sentences)
        if self.training:
            if self._noise:
                sentences = [self._noise(sentence) for sentence in sentences]
            with training_autocast(self._bfloat16, self._device):
                return {"loss": self._loss(self._encode(sentences), sentences)}
        self._warn_of_training_split(sentences)
        predictions = list(sentences)
        losses = []
        for indices in self._groups(sentences):
            group = [sentences[index] for index in indices]
            words = self._encode(group)
            losses.append(self._loss(words, group) * len(group) / len(sentences))
            for index, predicted in zip(indices, self._predict(words, group), strict=True):
                predictions[index] = predicted
        for name, metric in self._metrics.items():
            labelled = [i for i, sentence in enumerate(sentences) if name in sentence.annotated]
            metric(
                *([side[i].instances(name) for i in labelled] for side in (predictions, sentences))
            )
            if labelled:
                self._scored.add(name)
        return {"loss": torch.stack(losses).sum(), "predictions": predictions}

    @torch.no_grad()
    def annotate(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The sentences, in order, with the model's annotation in place of any that they had."""
        for sentence in sentences:
            check_length(sentence)
        predictions = [one.with_annotation(dict.fromkeys(self.phenomena, ())) for one in sentences]
        for indices in self._groups(sentences):
            group = [sentences[index] for index in indices]
            for index, one in zip(indices, self._predict(self._encode(group), group), strict=True):
                predictions[index] = one
        return predictions

    def forward_on_instances(self, instances: list[Instance]) -> list[dict[str, Any]]:
        sentences = [instance["sentences"].metadata for instance in instances]
        return [{"predictions": sentence} for sentence in self.annotate(sentences)]

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        """The columns of each phenomenon that the data was labelled for."""
        columns = {
            key if name == NEGATION else f"{name}_{key}": value
            for name, metric in self._metrics.items()
            if name in self._scored
            for key, value in metric.get_metric(reset).items()
        }
        if reset:
            self._scored.clear()
        return columns

    @property
    def _device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def _heads(self) -> dict[str, GraphHead]:
        return cast(dict[str, GraphHead], self.heads)

    def _encode(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        return self.encoder([sentence.tokens for sentence in sentences])

    def _loss(self, words: torch.Tensor, sentences: Sequence[Sentence]) -> torch.Tensor:
        """A sentence teaches only the phenomena that it is labelled for."""
        losses = []
        for name, head in self._heads.items():
            if labelled := [i for i, one in enumerate(sentences) if name in one.annotated]:
                gold = [
                    sentences[i].with_annotation({NEGATION: sentences[i].instances(name)})
                    for i in labelled
                ]
                losses.append(head.loss(words[labelled], gold))
        return torch.stack(losses).sum()

    def _predict(self, words: torch.Tensor, sentences: Sequence[Sentence]) -> list[Sentence]:
        found = {
            name: head.predict(words.detach(), sentences) for name, head in self._heads.items()
        }
        return [
            sentence.with_annotation({name: found[name][index] for name in found})
            for index, sentence in enumerate(sentences)
        ]

    def _groups(self, sentences: Sequence[Sentence]) -> Iterator[list[int]]:
        """Indices of sentences of like length, so that callers need not sort their batches."""
        budget = _WORDS_PER_GROUP.get(self._device.type, _WORDS_PER_GROUP["cpu"])
        group: list[int] = []
        for length, index in sorted((len(one.tokens), i) for i, one in enumerate(sentences)):
            if group and (len(group) + 1) * length > budget:
                yield group
                group = []
            if length:
                group.append(index)
        if group:
            yield group

    def _require_labels(self, sentences: Sequence[Sentence]) -> None:
        for sentence in sentences:
            if not set(self.phenomena) & set(sentence.annotated):
                raise InputError(
                    f"this sentence is unlabelled: it has no {' or '.join(self.phenomena)} "
                    "annotation to train or evaluate on",
                    sentence.location,
                )

    def _warn_of_training_split(self, sentences: Sequence[Sentence]) -> None:
        if not self._warned_of_training_split and any(one.split == "train" for one in sentences):
            self._warned_of_training_split = True
            logger.warning(
                "These scores include the training split; put #dev or #test after the corpus."
            )

    def _start_from(self, weights: dict[str, torch.Tensor], archive: str) -> None:
        """A part that the archive lacks, or has in another size, starts afresh."""
        own = self.state_dict()
        fitting = {
            name: tensor
            for name, tensor in weights.items()
            if name in own and own[name].shape == tensor.shape
        }
        if fresh := self.load_state_dict(fitting, strict=False).missing_keys:
            logger.warning("Not taken from %s: %s", archive, ", ".join(fresh))

    @classmethod
    def _load(
        cls,
        config: Params,
        serialization_dir: str | Path,
        weights_file: str | Path | None = None,
        cuda_device: int = -1,
    ) -> "NegationGraphParser":
        """Builds from the archive alone, where AllenNLP would fetch the pretrained model again."""
        folder = Path(serialization_dir)
        settings = config["model"].duplicate()
        settings.pop("start_from", None)
        settings["from_archive"] = True
        with without_traceback():
            _use_bundle(settings["encoder"], folder)
            weights = extraction.read_weights(weights_file or extraction.weights_file(folder))
            vocabulary = _read_vocabulary(folder)
        model = Model.from_params(params=settings, vocab=vocabulary, serialization_dir=str(folder))
        # Old transformers saves this constant with the weights, and new transformers does not.
        constants = {k: v for k, v in model.state_dict().items() if k.endswith(".position_ids")}
        learned = {k: v for k, v in weights.items() if not k.endswith(".position_ids")}
        model.load_state_dict(learned | constants)
        return model.cuda(cuda_device) if cuda_device >= 0 else model


def _read_vocabulary(folder: Path) -> Vocabulary:
    # AllenNLP would unpack a file of this name, outside our limits.
    if not (folder / "vocabulary").is_dir():
        raise InputError("this is not a trained model: it has no vocabulary folder")
    return Vocabulary.from_files(str(folder / "vocabulary"))


def _use_bundle(encoder: Params, folder: Path) -> None:
    """Point an encoder's settings at the bundle in `folder`."""
    if found := bundle.find(folder):
        kind = WordEncoder.by_name(encoder.get("type", WordEncoder.default_implementation))
        encoder.params.update(kind.bundled_settings(found))
    else:
        logger.warning(
            'This archive was trained without "include_in_archive": ["%s/*"], so its encoder '
            "comes from where it did in training.",
            bundle.FOLDER,
        )
