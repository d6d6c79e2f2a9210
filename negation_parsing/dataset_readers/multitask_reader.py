"""Negation corpora and treebanks in one list of training paths."""

from collections.abc import Iterator

from allennlp.data import DatasetReader, Instance

from negation_parsing.annotation import Syntax
from negation_parsing.corpora.syntax.conllu import is_treebank, read_treebank
from negation_parsing.corpora.syntax.trees import check_parsable
from negation_parsing.dataset_readers.corpus_reader import CorpusReader
from negation_parsing.dataset_readers.treebank_reader import TreeField
from negation_parsing.errors import InputError
from negation_parsing.mappings import Graph

ENHANCED_NAMESPACE = "enhanced_labels"


def enhanced_graph(syntax: Syntax) -> Graph:
    """The enhanced graph without its subtypes, most of which are words: *obl:because_of*."""
    return {(head, word): relation.partition(":")[0] for head, word, relation in syntax.enhanced}


class EnhancedGraphField(TreeField):
    __slots__: list[str] = []

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        for relation in enhanced_graph(self.metadata.syntax).values():
            counter[ENHANCED_NAMESPACE][relation] += 1


@DatasetReader.register("negation_multitask")
class MultitaskReader(CorpusReader):
    """`negation_corpus`, with the same settings, which also reads CoNLL-U with enhanced graphs."""

    def _read_one(self, name: str) -> Iterator[Instance]:
        if not is_treebank(name):
            yield from super()._read_one(name)
            return
        for sentence in read_treebank(name):
            check_parsable(sentence)
            if not (sentence.syntax and sentence.syntax.enhanced):
                raise InputError(
                    "this sentence has no enhanced graph in its DEPS column", sentence.location
                )
            yield Instance({"sentences": EnhancedGraphField(sentence)})
