"""The parser of Sineva's thesis, "Negation Resolution as Dependency Parsing"."""

from collections.abc import Sequence
from typing import Any, cast

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.training.metrics import Metric

from negation_parsing.annotation import Sentence
from negation_parsing.decoding.graph import GraphDecoder, as_negation
from negation_parsing.models.export.writing import GraphWriter
from negation_parsing.models.graph_parser.head import GraphHead
from negation_parsing.models.negation_model import NegationModel
from negation_parsing.modules.arc_scorer import ArcScorer, BiaffineArcScorer
from negation_parsing.modules.augmentation import SpellingNoise
from negation_parsing.modules.word_encoder import WordEncoder
from negation_parsing.runtime import folder as files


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
        if attach_orphans and not all_rows:
            raise ConfigurationError(
                "attach_orphans needs a model trained with all_rows, since it reads the arcs of "
                "words that no cue reaches"
            )
        with self._building(encoder, start_from, from_archive):
            mapping = self.task.build_mapping()
            self.decoder = GraphDecoder(mapping, attach_orphans)
            size, labels = self.encoder.get_output_dim(), len(mapping.labels) + 1
            self.heads = torch.nn.ModuleDict()
            for name in self.phenomena:
                arcs = scorer.construct(input_dim=size, num_labels=labels)
                self.heads[name] = GraphHead(arcs, self.decoder, all_rows)
            self._build_other_tasks()

    def export(self, writer: GraphWriter) -> dict[str, Any]:
        writer.write_encoder(files.ENCODER)
        for name, head in self.graph_heads.items():
            writer.write_scorer(files.scorer_file(name), head.scorer)
        return {"kind": "parser", "attach_orphans": self.decoder.attach_orphans}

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
        loss = None if self.decoder.mapping.needs_trees else self._loss(words, sentences)
        return self._predict(words.detach(), sentences, self._gold_cues), loss

    @property
    def graph_heads(self) -> dict[str, GraphHead]:
        return cast(dict[str, GraphHead], self.heads)

    def _encode(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        return self.encoder([sentence.tokens for sentence in sentences])

    def _loss(self, words: torch.Tensor, sentences: Sequence[Sentence]) -> torch.Tensor:
        """A sentence teaches only the phenomena that it is labelled for."""
        losses = []
        for name, head in self.graph_heads.items():
            if labelled := [
                i for i, sentence in enumerate(sentences) if name in sentence.annotated
            ]:
                gold = [as_negation(sentences[i], name) for i in labelled]
                losses.append(head.loss(words[labelled], gold))
        return torch.stack(losses).sum()

    def _predict(
        self, words: torch.Tensor, sentences: Sequence[Sentence], gold_cues: bool
    ) -> list[Sentence]:
        scores = {name: head.scores(words) for name, head in self.graph_heads.items()}
        return self.decoder.annotate(scores, sentences, gold_cues)
