"""What a model is trained to do. The reader decides it, and the vocabulary carries it."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.data.fields import MetadataField

from negation_parsing.annotation import Sentence
from negation_parsing.mappings import Affixes, Mapping

# AllenNLP adds no padding to a namespace that ends in "labels".
_NAMESPACE = "negation_task_labels"


@dataclass(frozen=True)
class Task:
    mapping: str
    phenomena: tuple[str, ...]
    affixes: Affixes

    def build_mapping(self) -> Mapping:
        return Mapping.by_name(self.mapping, self.affixes)

    @staticmethod
    def is_in(vocabulary: Vocabulary) -> bool:
        return bool(vocabulary.get_token_to_index_vocabulary(_NAMESPACE))

    @classmethod
    def from_vocabulary(cls, vocabulary: Vocabulary) -> "Task":
        tasks = list(vocabulary.get_token_to_index_vocabulary(_NAMESPACE))
        if len(tasks) != 1:
            raise ConfigurationError(
                "build the vocabulary from negation readers that agree on mapping, phenomenon and "
                f"affixes; it has {len(tasks)} such settings"
            )
        settings = json.loads(tasks[0])
        return cls(
            settings["mapping"], tuple(settings["phenomena"]), Affixes(**settings["affixes"])
        )


class SentenceField(MetadataField):
    """A sentence, which reaches the model as it is. The model's encoder tokenises it."""

    __slots__ = ["task"]

    def __init__(self, sentence: Sentence, task: Task) -> None:
        super().__init__(sentence)
        self.task = task

    def __len__(self) -> int:
        return len(self.metadata.tokens)

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        counter[_NAMESPACE][json.dumps(asdict(self.task))] += 1

    def empty_field(self) -> "SentenceField":
        return SentenceField(Sentence(()), self.task)

    def human_readable_repr(self) -> Any:
        return list(self.metadata.tokens)

    def __str__(self) -> str:
        return f"SentenceField({' '.join(self.metadata.tokens)!r})"
