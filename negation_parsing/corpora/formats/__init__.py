"""The corpus formats. Each module registers its own."""

from negation_parsing.corpora.formats import (
    bioscope,
    brat,
    graph_conll,
    jsonl,
    nerubios,
    norec,
    parquet,
    sfu,
    starsem,
)
from negation_parsing.corpora.formats.base import CorpusFormat, FormatSettings

__all__ = [
    "CorpusFormat",
    "FormatSettings",
    "bioscope",
    "brat",
    "graph_conll",
    "jsonl",
    "nerubios",
    "norec",
    "parquet",
    "sfu",
    "starsem",
]
