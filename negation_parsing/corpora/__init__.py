"""Corpus formats and splits. Nothing here imports torch."""

from negation_parsing.corpora.base import Corpus, Dropped
from negation_parsing.corpora.formats import CorpusFormat
from negation_parsing.corpora.reading import read_corpus
from negation_parsing.corpora.writing import write_corpus

__all__ = ["Corpus", "CorpusFormat", "Dropped", "read_corpus", "write_corpus"]
