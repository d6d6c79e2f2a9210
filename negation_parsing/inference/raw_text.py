"""Sentences for a model to label, from anything that holds text."""

from negation_parsing.annotation import Sentence
from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.syntax.conllu import is_treebank, read_treebank
from negation_parsing.errors import InputError
from negation_parsing.inference.corpus_inputs import is_corpus
from negation_parsing.inference.listing import list_inputs, records_of
from negation_parsing.inference.tables.reading import Reading
from negation_parsing.text import check_length
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH


def read_raw_text(
    name: str, brat_types: str | None = None, language: Language = ENGLISH
) -> list[Sentence]:
    """`name` is a treebank, or a corpus, file or folder that `annotate` reads."""
    if is_treebank(name):
        return read_treebank(name)
    if is_corpus(name):
        return read_corpus(name, brat_types=brat_types, language=language).sentences
    sentences = []
    for record in records_of(list_inputs([name]), Reading()):
        try:
            for sentence in record.document(language).to_sentences():
                check_length(sentence)
                sentences.append(sentence)
        except InputError as error:
            raise error.at(record.location) from None
    if not sentences:
        raise InputError("there are no sentences", name)
    return sentences
