"""What a model is trained to do. The reader decides it, and the vocabulary carries it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.data.fields import MetadataField

from negation_parsing.annotation import Sentence
from negation_parsing.mappings import Affixes, Mapping
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH, from_stored
from negation_parsing.text.learned_affixes import Finding, with_findings

# AllenNLP adds no padding to a namespace that ends in "labels".
_NAMESPACE = "negation_task_labels"
# The affixes that the training data has, beyond those of the task.
LEARNED_AFFIXES = "negation_affix_labels"


@dataclass(frozen=True)
class Task:
    mapping: str
    phenomena: tuple[str, ...]
    affixes: Affixes
    language: Language = ENGLISH

    def build_mapping(self) -> Mapping:
        return Mapping.by_name(self.mapping, self.affixes)

    def as_token(self) -> str:
        return json.dumps(asdict(self) | {"language": self.language.as_data()})

    @classmethod
    def from_token(cls, token: str) -> "Task":
        stored = json.loads(token)
        affixes, language = Affixes(**stored["affixes"]), from_stored(stored.get("language"))
        return cls(stored["mapping"], tuple(stored["phenomena"]), affixes, language)

    @staticmethod
    def is_in(vocabulary: Vocabulary) -> bool:
        return bool(vocabulary.get_token_to_index_vocabulary(_NAMESPACE))

    @classmethod
    def from_vocabulary(cls, vocabulary: Vocabulary) -> "Task":
        """With the affixes that were learned."""
        task = cls.as_configured(vocabulary)
        findings = [tuple(json.loads(token)) for token in learned_affixes(vocabulary)]
        return replace(task, affixes=with_findings(task.affixes, findings))

    @classmethod
    def as_configured(cls, vocabulary: Vocabulary) -> "Task":
        tasks = set(map(cls.from_token, vocabulary.get_token_to_index_vocabulary(_NAMESPACE)))
        if len(tasks) != 1:
            raise ConfigurationError(
                "build the vocabulary from negation readers that agree on mapping, phenomenon, "
                f"language and affixes; it has {len(tasks)} such settings"
            )
        return tasks.pop()


def learned_affixes(vocabulary: Vocabulary) -> list[str]:
    # Merely asking for a namespace would add an empty one to the archive.
    if LEARNED_AFFIXES not in vocabulary.get_namespaces():
        return []
    return list(vocabulary.get_token_to_index_vocabulary(LEARNED_AFFIXES))


# Every sentence is counted, and a language's lists are long.
_token_of = lru_cache(1)(Task.as_token)


class SentenceField(MetadataField):
    """A sentence, which reaches the model as it is. The model's encoder tokenises it.

    `findings` are the affixes that it teaches the model.
    """

    __slots__ = ["findings", "task"]

    def __init__(self, sentence: Sentence, task: Task, findings: Sequence[Finding] = ()) -> None:
        super().__init__(sentence)
        self.task = task
        self.findings = findings

    def __len__(self) -> int:
        return len(self.metadata.tokens)

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        counter[_NAMESPACE][_token_of(self.task)] += 1
        for finding in self.findings:
            counter[LEARNED_AFFIXES][json.dumps(finding)] += 1

    def empty_field(self) -> "SentenceField":
        return SentenceField(Sentence(()), self.task)

    def human_readable_repr(self) -> Any:
        return list(self.metadata.tokens)

    def __str__(self) -> str:
        return f"SentenceField({' '.join(self.metadata.tokens)!r})"
