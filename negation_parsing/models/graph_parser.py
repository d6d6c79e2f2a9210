"""The parser of Sineva's thesis, "Negation Resolution as Dependency Parsing"."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.training.metrics import Metric

from negation_parsing.annotation import NEGATION, Sentence
from negation_parsing.models.negation_model import NegationModel
from negation_parsing.modules.arc_scorer import ArcScorer, BiaffineArcScorer
from negation_parsing.modules.graph_head import GraphHead
from negation_parsing.modules.word_encoder import WordEncoder
from negation_parsing.training.augmentation import SpellingNoise


@Model.register("negation_graph_parser")
class NegationGraphParser(NegationModel):
    """Encodes a sentence once, scores arcs, and lets the reader's mapping decode them.

    # Parameters

    encoder : gives a vector for each word.
    scorer : scores arcs. Each phenomenon gets its own.
    all_rows : also train the arcs of words outside the gold graph, as the thesis does.
    noise : respells training sentences.
    bfloat16 : train in mixed precision: `true`, `false`, or `"auto"` where the hardware has it.
    metric : scores validation and test sentences.
    start_from : an archive to fine-tune, or a UD parser's. Its encoder replaces the one that
        `encoder` names.
    from_archive : set by loading, never by a config.
    attach_orphans : give scope that no cue reaches to the nearest cue. It needs `all_rows`.
    gold_cues : evaluate with the corpus's cues given.
    """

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
        attach_orphans: bool = False,
        gold_cues: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, noise, bfloat16, metric, gold_cues, **kwargs)
        mapping = self.task.build_mapping()
        self._needs_trees = mapping.needs_trees
        with self._building(encoder, start_from, from_archive):
            size, labels = self.encoder.get_output_dim(), len(mapping.labels) + 1
            self.heads = torch.nn.ModuleDict()
            for name in self.phenomena:
                arcs = scorer.construct(input_dim=size, num_labels=labels)
                self.heads[name] = GraphHead(arcs, mapping, all_rows, attach_orphans)
            self._build_other_tasks()

    def _build_other_tasks(self) -> None:
        """Where a subclass adds the parts that `start_from` should fill too."""

    def _training_loss(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        return self._loss(self._encode(sentences), sentences)

    def _annotate_group(self, sentences: Sequence[Sentence], gold_cues: bool) -> list[Sentence]:
        return self._predict(self._encode(sentences), sentences, gold_cues)

    def _evaluate_group(
        self, sentences: Sequence[Sentence]
    ) -> tuple[list[Sentence], torch.Tensor | None]:
        words = self._encode(sentences)
        # Only training sentences are sure to have trees.
        loss = None if self._needs_trees else self._loss(words, sentences)
        return self._predict(words.detach(), sentences, self._gold_cues), loss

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
                gold = [_as_negation(sentences[i], name) for i in labelled]
                losses.append(head.loss(words[labelled], gold))
        return torch.stack(losses).sum()

    def _predict(
        self, words: torch.Tensor, sentences: Sequence[Sentence], gold_cues: bool
    ) -> list[Sentence]:
        found = {
            name: head.resolve(words, [_as_negation(one, name) for one in sentences])
            if gold_cues
            else head.predict(words, sentences)
            for name, head in self._heads.items()
        }
        return [
            sentence.with_annotation({name: found[name][index] for name in found})
            for index, sentence in enumerate(sentences)
        ]


def _as_negation(sentence: Sentence, phenomenon: str) -> Sentence:
    if phenomenon != NEGATION:
        sentence = replace(sentence, events_unknown=False)
    return sentence.with_annotation({NEGATION: sentence.instances(phenomenon)})
