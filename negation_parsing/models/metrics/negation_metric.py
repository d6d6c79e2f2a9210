"""The thesis's seven columns as a registered Metric."""

from collections.abc import Sequence

import torch
from allennlp.common.util import is_distributed
from allennlp.nn.util import dist_reduce_sum
from allennlp.training.metrics import Metric

from negation_parsing.annotation import Negation
from negation_parsing.scoring import thesis


def summed_over_workers(rows: Sequence[Sequence[int]], width: int) -> torch.Tensor:
    """The sum of this batch's rows of counts, and in a distributed run of the other workers'."""
    counts = torch.tensor(rows, dtype=torch.long).reshape(-1, width).sum(0)
    if is_distributed():
        on_gpu = torch.distributed.get_backend() == "nccl"
        counts = dist_reduce_sum(counts.cuda() if on_gpu else counts).cpu()
    return counts


@Metric.register("negation")
class NegationMetric(Metric):
    """F1 in percent, on decoded negations against the original gold, by the scorer's own code.

    # Parameters

    as_published : reproduce the faults of the thesis's scorer.
    """

    def __init__(self, as_published: bool = False) -> None:
        self._as_published = as_published
        self.reset()

    def __call__(
        self, predictions: Sequence[Sequence[Negation]], gold: Sequence[Sequence[Negation]]
    ) -> None:
        """Each argument holds one sequence of negations for each sentence."""
        rows = [
            thesis.sentence_counts(expected, predicted, self._as_published)
            for predicted, expected in zip(predictions, gold, strict=True)
        ]
        self._counts += summed_over_workers(rows, thesis.COUNTS_LENGTH)

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        columns = thesis.columns(self._counts.tolist())
        if reset:
            self.reset()
        return columns

    def reset(self) -> None:
        self._counts = torch.zeros(thesis.COUNTS_LENGTH, dtype=torch.long)
