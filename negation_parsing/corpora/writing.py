"""Writing sentences in any format that we can write."""

from collections.abc import Iterable
from pathlib import Path

from negation_parsing.annotation import Sentence
from negation_parsing.corpora.formats import graph_conll, jsonl, starsem
from negation_parsing.corpora.formats.brat import documents as brat
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_output
from negation_parsing.mappings import DEFAULT_MAPPING, Mapping

WRITABLE_FORMATS = ("starsem", "graph", "jsonl", "brat")


def write_corpus(
    sentences: Iterable[Sentence],
    path: str | Path,
    format: str = "starsem",
    mapping: str | Mapping = DEFAULT_MAPPING,
) -> None:
    """Write `sentences` atomically, as they come. `mapping` says how to encode a graph file.

    For brat, `path` is a new or empty folder.
    """
    if format not in WRITABLE_FORMATS:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(WRITABLE_FORMATS)}")
    if isinstance(mapping, str):
        mapping = Mapping.by_name(mapping)
    try:
        _write(sentences, path, format, mapping)
    except UnicodeEncodeError as error:
        context = error.object[max(error.start - 20, 0) : error.end]
        raise InputError(
            f"UTF-8 cannot hold the lone surrogate in {context!r}; write JSON Lines instead",
            str(path),
        ) from None


def _write(sentences: Iterable[Sentence], path: str | Path, format: str, mapping: Mapping) -> None:
    if format == "brat":
        brat.write(sentences, path)
        return
    with atomic_output(path) as stream:
        if format == "graph":
            graph_conll.write(sentences, stream, mapping)
        elif format == "jsonl":
            jsonl.write(sentences, stream)
        else:
            starsem.write(sentences, stream)
