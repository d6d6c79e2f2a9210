"""Batches of like length, with few of the sentences that hold no cue."""

import math
import random
from collections.abc import Sequence

from allennlp.common.checks import ConfigurationError
from allennlp.data import BatchSampler, Instance


@BatchSampler.register("negation")
class NegationBatchSampler(BatchSampler):
    """Each epoch takes every sentence with a cue, and the next share of those without.

    # Parameters

    batch_size : sentences in a batch.
    cue_free_share : the share of cue-free sentences in an epoch. All come up before any repeats.
    sort_by_length : batch sentences of about one length, which saves padding.
    """

    def __init__(
        self, batch_size: int, cue_free_share: float = 1.0, sort_by_length: bool = True
    ) -> None:
        if batch_size < 1 or not 0 < cue_free_share <= 1:
            raise ConfigurationError("batch_size must be positive, and cue_free_share in (0, 1]")
        self._batch_size = batch_size
        self._share = cue_free_share
        self._sort_by_length = sort_by_length
        # A recovered run replays the finished epochs' batches without training on them, so
        # the batches must not depend on what training draws from the shared generator.
        self._seed = random.getrandbits(64)
        self._epoch = 0

    def get_batch_indices(self, instances: Sequence[Instance]) -> list[list[int]]:
        chosen, cue_free, quota = self._partition(instances)
        random.Random(self._seed).shuffle(cue_free)
        chosen += [cue_free[(self._epoch * quota + i) % len(cue_free)] for i in range(quota)]
        self._epoch += 1
        draw = random.Random(self._seed + self._epoch)
        draw.shuffle(chosen)
        if self._sort_by_length:
            # The jitter varies the batches from epoch to epoch.
            chosen.sort(key=lambda i: len(instances[i]["sentences"]) * draw.uniform(0.95, 1.05))
        batches = [
            chosen[i : i + self._batch_size] for i in range(0, len(chosen), self._batch_size)
        ]
        draw.shuffle(batches)
        return batches

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        with_cue, _, quota = self._partition(instances)
        return math.ceil((len(with_cue) + quota) / self._batch_size)

    def get_batch_size(self) -> int:
        return self._batch_size

    def _partition(self, instances: Sequence[Instance]) -> tuple[list[int], list[int], int]:
        """The indices with a cue, those without, and how many of those an epoch takes."""
        with_cue: list[int] = []
        cue_free: list[int] = []
        for index, instance in enumerate(instances):
            field = instance["sentences"]
            has_cue = any(map(field.metadata.instances, field.task.phenomena))
            (with_cue if has_cue else cue_free).append(index)
        return with_cue, cue_free, math.ceil(self._share * len(cue_free))
