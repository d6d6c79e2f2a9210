"""The graph parser, trained on enhanced UD graphs at the same time."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model

from negation_parsing.annotation import Sentence, Syntax
from negation_parsing.dataset_readers.multitask_reader import ENHANCED_NAMESPACE, enhanced_graph
from negation_parsing.models.graph_parser.head import scored_cells
from negation_parsing.models.graph_parser.model import NegationGraphParser
from negation_parsing.modules.arc_scorer import ArcScorer, BiaffineArcScorer
from negation_parsing.modules.precision import training_autocast
from negation_parsing.modules.word_encoder import TransformerWordEncoder


@Model.register("negation_multitask")
class MultitaskParser(NegationGraphParser):
    """One transformer, with a layer mix and an arc scorer for each task. Only training uses syntax.

    # Parameters

    syntax_scorer : scores the arcs of enhanced UD graphs.
    syntax_weight : multiplies their loss.

    The other settings are those of `negation_graph_parser`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        syntax_scorer: Lazy[ArcScorer] = Lazy(BiaffineArcScorer),  # noqa: B008
        syntax_weight: float = 1.0,
        **kwargs: Any,
    ) -> None:
        self._lazy_scorer = syntax_scorer
        self._syntax_weight = syntax_weight
        self._right_arcs = self._all_arcs = 0
        super().__init__(vocab, **kwargs)

    # Only training uses syntax, so the export is a plain parser's.
    export = NegationGraphParser.export

    def _build_other_tasks(self) -> None:
        if not isinstance(self.encoder, TransformerWordEncoder) or self.encoder.mix is None:
            raise ConfigurationError("multitask training needs a transformer with layer_attention")
        relations = self.vocab.get_token_to_index_vocabulary(ENHANCED_NAMESPACE)
        if not relations:
            raise ConfigurationError(
                "multitask training needs the negation_multitask reader, and a treebank among the "
                "training paths"
            )
        self._relation_ids = {name: index + 1 for name, index in relations.items()}
        self.syntax_mix = deepcopy(self.encoder.mix)
        self.syntax_scorer = self._lazy_scorer.construct(
            input_dim=self.encoder.get_output_dim(), num_labels=len(relations) + 1
        )

    def forward(self, sentences: list[Sentence]) -> dict[str, Any]:
        treebank = [
            (sentence, sentence.syntax)
            for sentence in sentences
            if sentence.syntax and not sentence.annotated
        ]
        if not (self.training and treebank):
            return super().forward(sentences)
        with training_autocast(self._bfloat16, self._device):
            loss = self._syntax_weight * self._syntax_loss(treebank)
        if others := [
            sentence for sentence in sentences if sentence.annotated or not sentence.syntax
        ]:
            loss = loss + super().forward(others)["loss"]
        return {"loss": loss}

    def _syntax_loss(self, treebank: Sequence[tuple[Sentence, Syntax]]) -> torch.Tensor:
        words = self.encoder([sentence.tokens for sentence, _ in treebank], self.syntax_mix)
        lengths = [len(sentence.tokens) for sentence, _ in treebank]
        graphs = [
            {arc: self._relation_ids[name] for arc, name in enhanced_graph(syntax).items()}
            for _, syntax in treebank
        ]
        rows = [list(range(length + 1)) for length in lengths]
        logits, gold = scored_cells(self.syntax_scorer, words, lengths, rows, graphs)
        predicted = logits.argmax(1)
        self._right_arcs += int(((predicted == gold) & (gold > 0)).sum())
        self._all_arcs += int((predicted > 0).sum() + (gold > 0).sum())
        return torch.nn.functional.cross_entropy(logits, gold)

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        """In training there is also `syntax_f1`, on the labelled arcs of the enhanced graphs."""
        metrics = super().get_metrics(reset)
        if self._all_arcs:
            metrics["syntax_f1"] = round(200 * self._right_arcs / self._all_arcs, 2)
        if reset:
            self._right_arcs = self._all_arcs = 0
        return metrics
