"""Writing sentences in any format that we can write."""

from collections.abc import Iterable
from pathlib import Path

from negation_parsing.annotation import Sentence
from negation_parsing.corpora import graph_conll, jsonl, starsem
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_output
from negation_parsing.mappings import DEFAULT_MAPPING, Mapping

WRITABLE_FORMATS = ("starsem", "graph", "jsonl")


def write_corpus(
    sentences: Iterable[Sentence],
    path: str | Path,
    format: str = "starsem",
    mapping: str | Mapping = DEFAULT_MAPPING,
) -> None:
    """Write `sentences` atomically. `mapping` says how to encode a graph file."""
    if format not in WRITABLE_FORMATS:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(WRITABLE_FORMATS)}")
    if isinstance(mapping, str):
        mapping = Mapping.by_name(mapping)
    with atomic_output(path) as stream:
        if format == "graph":
            graph_conll.write(sentences, stream, mapping)
        elif format == "jsonl":
            jsonl.write(sentences, stream)
        else:
            starsem.write(sentences, stream)
