"""Batches of like length, with few of the sentences that hold no cue."""

import math
import random
from collections.abc import Sequence

from allennlp.common.checks import ConfigurationError
from allennlp.data import BatchSampler, Instance

from negation_parsing.dataset_readers.treebank_reader import TreeField
from negation_parsing.decoding.gate import Gate, learn_gate
from negation_parsing.text.batching import group_by_length


@BatchSampler.register("negation")
class NegationBatchSampler(BatchSampler):
    """Each epoch takes every sentence with a cue, and the next share of those without.

    # Parameters

    batch_size : sentences in a batch.
    cue_free_share : the share of cue-free sentences in an epoch. All come up before any repeats.
    sort_by_length : batch sentences of about one length, which saves padding.
    treebank_share : in multitask training, the share of the treebank's sentences in an epoch.
        They rotate too, and have batches of their own.
    keep_lookalikes : every epoch also takes the hard negatives: cue-free sentences with a word
        that could be a cue. With only a share, such words would seem to be cues too often.
    max_words : a batch with more words is divided, which bounds the memory of training. As in the
        hybrid's work, a sentence counts once, and once more for each of its cues.
    """

    def __init__(
        self,
        batch_size: int,
        cue_free_share: float = 1.0,
        sort_by_length: bool = True,
        treebank_share: float = 1.0,
        keep_lookalikes: bool = False,
        max_words: int = None,  # type: ignore[assignment]
    ) -> None:
        if batch_size < 1 or not (0 <= cue_free_share <= 1 and 0 < treebank_share <= 1):
            raise ConfigurationError(
                "batch_size must be positive, cue_free_share in [0, 1] and treebank_share in (0, 1]"
            )
        if max_words is not None and max_words < 1:
            raise ConfigurationError("max_words must be positive")
        self._batch_size = batch_size
        self._max_words = max_words or math.inf
        self._shares = cue_free_share, treebank_share
        self._sort_by_length = sort_by_length
        # A recovered run replays the finished epochs' batches without training on them, so
        # the batches must not depend on what training draws from the shared generator.
        self._seed = random.getrandbits(64)
        self._epoch = 0
        self._keep_hard_negatives = keep_lookalikes
        self._gate: Gate | None = None

    def get_batch_indices(self, instances: Sequence[Instance]) -> list[list[int]]:
        batches = self._next_batches(instances)
        self._epoch += 1
        return batches

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        return len(self._next_batches(instances))

    def get_batch_size(self) -> int:
        return self._batch_size

    def _next_batches(self, instances: Sequence[Instance]) -> list[list[int]]:
        draw = random.Random(self._seed + self._epoch + 1)
        batches: list[list[int]] = []
        for chosen in self._choose(instances):
            draw.shuffle(chosen)
            lengths = [self._length_to_sort_by(instances[index], draw) for index in chosen]
            for group in group_by_length(lengths, max_size=self._batch_size):
                batches += self._divided([chosen[place] for place in group], instances)
        draw.shuffle(batches)
        return batches

    def _divided(self, batch: list[int], instances: Sequence[Instance]) -> list[list[int]]:
        if len(batch) == 1 or sum(_words(instances[index]) for index in batch) <= self._max_words:
            return [batch]
        return self._divided(batch[::2], instances) + self._divided(batch[1::2], instances)

    def _length_to_sort_by(self, instance: Instance, draw: random.Random) -> float:
        if not self._sort_by_length:
            return 0
        # The jitter varies the batches from epoch to epoch.
        return len(instance["sentences"]) * draw.uniform(0.95, 1.05)

    def _choose(self, instances: Sequence[Instance]) -> tuple[list[int], list[int]]:
        """The indices of this epoch's negation sentences, and of its treebank sentences."""
        gate = self._possible_cues(instances) if self._keep_hard_negatives else None
        every_epoch: list[int] = []
        cue_free: list[int] = []
        treebank: list[int] = []
        for index, instance in enumerate(instances):
            field = instance["sentences"]
            if isinstance(field, TreeField):
                treebank.append(index)
            else:
                has_cue = any(map(field.metadata.instances, field.task.phenomena))
                always = has_cue or (gate and gate.admits(field.metadata.tokens))
                (every_epoch if always else cue_free).append(index)
        some_cue_free, some_treebank = map(self._next_share, (cue_free, treebank), self._shares)
        return every_epoch + some_cue_free, some_treebank

    def _possible_cues(self, instances: Sequence[Instance]) -> Gate:
        if self._gate is None:
            fields = [instance["sentences"] for instance in instances]
            labelled = [field for field in fields if not isinstance(field, TreeField)]
            sentences = (field.metadata for field in labelled)
            task = labelled[0].task if labelled else None
            self._gate = learn_gate(sentences, task.phenomena, task.language) if task else Gate()
        return self._gate

    def _next_share(self, indices: list[int], share: float) -> list[int]:
        random.Random(self._seed).shuffle(indices)
        quota = math.ceil(share * len(indices))
        return [indices[(self._epoch * quota + i) % len(indices)] for i in range(quota)]


def _words(instance: Instance) -> int:
    field = instance["sentences"]
    if isinstance(field, TreeField):
        return len(field)
    cues = sum(len(field.metadata.instances(name)) for name in field.task.phenomena)
    return len(field) * (1 + cues)
