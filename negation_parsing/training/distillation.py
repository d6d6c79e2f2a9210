"""Gold corpora, and raw text that a stronger model labels."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from allennlp.data import DatasetReader, Instance

from negation_parsing.annotation import Negation, Part, Piece, Sentence
from negation_parsing.common.files import digest_of, expand_folders
from negation_parsing.corpora.syntax.cache import Tokens, cached_parses
from negation_parsing.dataset_readers.corpus_reader import CorpusReader
from negation_parsing.errors import InputError
from negation_parsing.inference.raw_text import read_raw_text
from negation_parsing.models.loading import load_teacher
from negation_parsing.text import MAX_SENTENCE_TOKENS
from negation_parsing.text.batching import group_by_length

logger = logging.getLogger(__name__)

# Labels are stored after each batch of this many sentences.
_BATCH_SIZE = 256


@DatasetReader.register("negation_distillation")
class DistillationReader(CorpusReader):
    """For training only: give the config a plain `validation_dataset_reader`.

    # Parameters

    teacher : the archive that labels the text.
    raw_text : a text file, corpus or treebank, or a list of them. Their labels are ignored.
    device : where the teacher runs.
    gate : leave out the sentences that the teacher's gate skips, which saves labelling them.
    max_tokens : leave out the raw sentences that are longer, which cost the most to label.

    The other settings are those of `negation_corpus`.
    """

    def __init__(
        self,
        teacher: str,
        raw_text: Any,
        device: str = "auto",
        gate: bool = False,
        max_tokens: int = MAX_SENTENCE_TOKENS,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._teacher, self._device, self._gated = teacher, device, gate
        self._max_tokens = max_tokens
        self._raw_text = [raw_text] if isinstance(raw_text, str) else raw_text

    def _corpora(self, names: list[str]) -> list[list[Instance]]:
        corpora = super()._corpora(names)
        gold = [instance["sentences"].metadata for corpus in corpora for instance in corpus]
        if all(sentence.split in ("dev", "test") for sentence in gold):
            return corpora
        labelled = self._labelled({sentence.tokens for sentence in gold})
        if self._mapping.needs_trees and self._trees:
            labelled = self._with_trees(labelled)
        logger.info("%s labelled %d sentences", self._teacher, len(labelled))
        return [*corpora, list(map(self.text_to_instance, labelled))]

    def _labelled(self, known: set[Tokens]) -> list[Sentence]:
        sentences = [
            sentence
            for name in self._raw_text
            for sentence in read_raw_text(name, language=self.language)
        ]
        for sentence in sentences:
            if sentence.split in ("dev", "test"):
                raise InputError(
                    f"this sentence is in a {sentence.split} split; put #train after the corpus",
                    sentence.location,
                )
        new = dict.fromkeys(
            sentence.tokens for sentence in sentences if sentence.tokens not in known
        )
        wanted = [tokens for tokens in new if len(tokens) <= self._max_tokens]
        teacher = Path(expand_folders(self._teacher))
        if not teacher.is_file():
            raise InputError("the teacher must be a model.tar.gz", str(teacher))
        identity = f"teacher {self._task.phenomena} {self._gated} {digest_of(teacher)}"
        labels = cached_parses(identity, wanted, lambda missing: self._label(teacher, missing))
        return [
            Sentence(tokens).with_annotation(
                {name: map(_negation, stored) for name, stored in labels[tokens].items()}
            )
            for tokens in wanted
            if labels[tokens] is not None
        ]

    def _label(self, teacher: Path, missing: Sequence[Tokens]) -> Iterator[tuple[Tokens, Any]]:
        model = load_teacher(teacher, self._device)
        if lacking := [name for name in self._task.phenomena if name not in model.phenomena]:
            raise InputError(f"the teacher does not mark {lacking[0]}", str(teacher))
        if self._gated and (gate := getattr(model, "gate", None)):
            yield from ((tokens, None) for tokens in missing if not gate.admits(tokens))
            missing = list(filter(gate.admits, missing))
        elif self._gated:
            logger.warning("%s has no gate, so it labels every sentence", teacher)
        for group in group_by_length(list(map(len, missing)), max_size=_BATCH_SIZE):
            for sentence in model.annotate([Sentence(missing[index]) for index in group]):
                labels = {
                    name: list(map(_parts, sentence.instances(name)))
                    for name in self._task.phenomena
                }
                yield sentence.tokens, labels


def _parts(instance: Negation) -> list[Part]:
    """What the cache keeps of an instance. It has a fourth part if the teacher marks targets."""
    parts = [instance.cue, instance.scope, instance.event]
    return parts if instance.target is None else [*parts, instance.target]


def _negation(parts: list[list[list[Any]]]) -> Negation:
    cue, scope, event, *target = (tuple(Piece(*piece) for piece in part) for part in parts)
    return Negation(cue, scope, event, target=target[0] if target else None)
