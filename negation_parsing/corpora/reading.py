"""Reading a corpus in any format, whole or one split."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from negation_parsing.annotation import Sentence
from negation_parsing.corpora.base import Corpus, Dropped
from negation_parsing.corpora.detection import (
    check_complete,
    corpus_files,
    detect_format,
    files_outside_splits,
    parse_name,
    split_entries,
)
from negation_parsing.corpora.formats import graph_conll, jsonl, starsem
from negation_parsing.corpora.formats.brat import documents as brat
from negation_parsing.errors import InputError
from negation_parsing.files import read_text, split_lines
from negation_parsing.mappings import DEFAULT_MAPPING, Mapping

# Where ConanDoyle-neg's splits lie below the upper folders of its distribution.
_INNER_FOLDERS = ("cd-sco/corpus", "corpus")


def read_corpus(name: str | Path, mapping: str | Mapping = DEFAULT_MAPPING) -> Corpus:
    """Read a file or folder; ``#train``, ``#dev`` or ``#test`` after its name picks a split.

    The format is recognised from the content. `mapping` says how to decode a graph file.
    """
    path, split = parse_name(name)
    if isinstance(mapping, str):
        mapping = Mapping.by_name(mapping)
    every_file = _files(path, split)
    files = {file: own for file, own in every_file.items() if not split or own in (split, "")}
    formats = {file: _format_of(file) for file in files}
    phenomena: set[str] = set()
    if "brat" in formats.values():
        phenomena = brat.phenomena_in(file for file in every_file if detect_format(file) == "brat")
    if set(formats.values()) == {"brat"}:
        files = {file: files[file] for file in brat.in_order(list(files))}
    ignored: Counter[str] = Counter()
    items = [
        replace(item, split=file_split) if file_split else item
        for file, file_split in files.items()
        for item in (
            brat.read(file, phenomena, ignored)
            if formats[file] == "brat"
            else _read_file(file, formats[file], mapping, "" if file_split else split)
        )
    ]
    if split:
        if not all(item.split for item in items):
            raise InputError(f"this corpus has no splits; leave out #{split}", str(path))
        items = [item for item in items if item.split == split]
    sentences = [item for item in items if isinstance(item, Sentence)]
    if not sentences:
        raise InputError(f"there are no sentences{split and f' in the {split} split'}", str(path))
    first = next(iter(files))
    return Corpus(
        f"{path}#{split}" if split else str(path),
        formats[first],
        sentences,
        [item for item in items if isinstance(item, Dropped)],
        list(formats.values()) == ["starsem"] and starsem.ends_without_blank_line(first),
        ignored,
    )


def _files(path: Path, split: str) -> dict[Path, str]:
    """The corpus's files, each with the split that its place in the folder gives it."""
    if not path.is_dir():
        if not path.is_file():
            raise InputError("a corpus must be a file or a folder, not a pipe", str(path))
        return {path: ""}
    check_complete(path)
    for folder in (path, *(path / inner for inner in _INNER_FOLDERS)):
        if folder.is_dir() and (entries := split_entries(folder)):
            files = {file: own for own, entry in entries.items() for file in corpus_files(entry)}
            return files if split else files | dict.fromkeys(files_outside_splits(folder), "")
    return dict.fromkeys(corpus_files(path), "")


def _format_of(path: Path) -> str:
    if found := detect_format(path):
        return found
    if path.suffix == ".txt" and any(path.parent.glob("*.ann")):
        raise InputError(
            f"this brat text has no {path.stem}.ann; an empty one says that it has no negation",
            str(path),
        )
    lines = enumerate(split_lines(read_text(path)), 1)
    number, line = next(((number, line) for number, line in lines if line.strip()), (0, ""))
    if not line:
        raise InputError("the file is empty", str(path))
    if line.lstrip().startswith("["):
        raise InputError(
            "this looks like a JSON array; JSON Lines has one object a line and no brackets",
            f"{path}:{number}",
        )
    raise InputError(
        f"no corpus format begins with {line[:40]!r}; expected *SEM columns, graph CoNLL, "
        "BioScope or SFU XML, JSON Lines or brat",
        f"{path}:{number}",
    )


def _read_file(
    path: Path, format_name: str, mapping: Mapping, split: str
) -> Iterator[Sentence | Dropped]:
    """`split` lets a format skip work; the caller still filters."""
    if format_name == "starsem":
        return starsem.read(path)
    if format_name == "graph":
        return graph_conll.read(path, mapping)
    if format_name == "jsonl":
        return jsonl.read(path)
    from negation_parsing.corpora.formats import bioscope, sfu  # Only these need lxml.

    if format_name == "bioscope":
        return bioscope.read(path, split)
    return sfu.read(path) if not split or sfu.split_of(path) in (split, "") else iter(())
