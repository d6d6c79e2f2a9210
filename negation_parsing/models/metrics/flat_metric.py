"""The flat suite's F1 of cues and of scopes, for a corpus that has flat tags."""

from collections.abc import Sequence

import torch
from allennlp.training.metrics import Metric

from negation_parsing.annotation import Sentence
from negation_parsing.models.metrics.negation_metric import summed_over_workers
from negation_parsing.scoring import flat


class FlatSpanMetric(Metric):
    """It counts only the sentences that have `flat_spans`, and has no columns without any."""

    def __init__(self, phenomenon: str) -> None:
        self._phenomenon = phenomenon
        self.reset()

    def __call__(self, predictions: Sequence[Sentence], gold: Sequence[Sentence]) -> None:
        rows = [
            (1, *flat.sentence_counts(expected, predicted, self._phenomenon))
            for predicted, expected in zip(predictions, gold, strict=True)
            if expected.flat_spans is not None and self._phenomenon in expected.annotated
        ]
        self._counts += summed_over_workers(rows, len(self._counts))

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        sentences, *counts = self._counts.tolist()
        if reset:
            self.reset()
        return flat.columns(counts) if sentences else {}

    def reset(self) -> None:
        self._counts = torch.zeros(1 + flat.COUNTS_LENGTH, dtype=torch.long)
