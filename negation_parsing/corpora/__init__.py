"""Corpus formats and splits. Nothing here imports torch."""

from negation_parsing.corpora.base import Corpus, Dropped
from negation_parsing.corpora.reading import read_corpus
from negation_parsing.corpora.writing import write_corpus

__all__ = ["Corpus", "Dropped", "read_corpus", "write_corpus"]
