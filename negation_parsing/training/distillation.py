"""Gold corpora, and raw text that a stronger model labels."""

import logging
from pathlib import Path
from typing import Any

from allennlp.data import DatasetReader, Instance

from negation_parsing.annotation import Sentence
from negation_parsing.common.files import digest_of, expand_folders
from negation_parsing.corpora.syntax.cache import Tokens
from negation_parsing.dataset_readers.corpus_reader import CorpusReader
from negation_parsing.errors import InputError
from negation_parsing.inference.raw_text import read_raw_text
from negation_parsing.models.loading import load_teacher
from negation_parsing.text import MAX_SENTENCE_TOKENS
from negation_parsing.training.pseudo_labels import pseudo_label

logger = logging.getLogger(__name__)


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
        wanted = [Sentence(tokens) for tokens in new if len(tokens) <= self._max_tokens]
        teacher = Path(expand_folders(self._teacher))
        if not teacher.is_file():
            raise InputError("the teacher must be a model.tar.gz", str(teacher))
        phenomena = self._task.phenomena
        teacher_id = f"distillation {phenomena} {self._gated} {digest_of(teacher)}"
        labelled = pseudo_label(wanted, teacher_id, lambda: self._load(teacher), self._gated)
        return [
            sentence.with_annotation({name: sentence.instances(name) for name in phenomena})
            for sentence in filter(None, labelled)
        ]

    def _load(self, teacher: Path) -> Any:
        model = load_teacher(teacher, self._device)
        if lacking := [name for name in self._task.phenomena if name not in model.phenomena]:
            raise InputError(f"the teacher does not mark {lacking[0]}", str(teacher))
        if self._gated and not model.gate:
            logger.warning("%s has no gate, so it labels every sentence", teacher)
        return model
