"""Universal Dependencies, for syntactic pre-training and multitask training."""

from collections.abc import Iterator, Sequence
from os import PathLike
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField

from negation_parsing.annotation import Sentence
from negation_parsing.corpora.syntax.conllu import read_treebank
from negation_parsing.corpora.syntax.trees import check_parsable
from negation_parsing.dataset_readers.boundary import without_traceback

# The name that allennlp-models' parser looks for.
RELATIONS_NAMESPACE = "head_tags"


class TreeField(MetadataField):
    """A sentence with its `syntax`."""

    __slots__: list[str] = []

    def __len__(self) -> int:
        return len(self.metadata.tokens)

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        for relation in self.metadata.syntax.relations:
            counter[RELATIONS_NAMESPACE][relation] += 1

    def human_readable_repr(self) -> Any:
        return list(self.metadata.tokens)


@DatasetReader.register("ud_treebank")
class TreebankReader(DatasetReader):
    """Reads CoNLL-U as instances with one field, `sentences`."""

    def _read(self, file_path: str | PathLike[str]) -> Iterator[Instance]:
        with without_traceback():
            yield from map(self.text_to_instance, read_treebank(str(file_path)))

    def text_to_instance(self, sentence: Sentence | Sequence[str]) -> Instance:
        if not isinstance(sentence, Sentence):
            sentence = Sentence(tuple(sentence), annotation={})
        check_parsable(sentence)
        return Instance({"sentences": TreeField(sentence)})
