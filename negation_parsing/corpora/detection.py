"""Which files a corpus's name stands for, and which format a file has."""

import os
from pathlib import Path

from negation_parsing.common import file_kinds
from negation_parsing.common.files import DATA_VARIABLE, expand_folders, natural_order, read_bytes
from negation_parsing.corpora.base import SPLITS
from negation_parsing.corpora.formats import CorpusFormat, brat
from negation_parsing.errors import InputError

INCOMPLETE_MARKER = ".incomplete-download"

# In order of preference: ConanDoyle-neg's `test` folder is unlabelled.
_SPLIT_NAMES = {"train": ("train", "training"), "dev": ("dev",), "test": ("test-gold", "test")}
_NOT_CORPUS_SUFFIXES = (".md", ".pdf", ".ini", ".db")
_HEAD_BYTES = 1 << 16


def data_folder() -> str:
    return expand_folders(f"${DATA_VARIABLE}")


def parse_name(name: str | Path) -> tuple[Path, str]:
    """The path and the split (or an empty string) of a name like ``$NEGATION_DATA/a.xml#dev``."""
    text = expand_folders(name)
    path, split = text, ""
    if "#" in text and not os.path.exists(text):
        path, _, split = text.rpartition("#")
    if not os.path.exists(path):
        hint = ""
        if DATA_VARIABLE in str(name):
            hint = f"; run `negation-parsing download`, or set {DATA_VARIABLE} to the corpora"
        raise InputError(f"no such file or folder{hint}", path)
    if path != text and split.lower() not in SPLITS:
        raise InputError(f"unknown split {split!r}; choose from {', '.join(SPLITS)}", path)
    return Path(path), split.lower()


def check_complete(folder: Path) -> None:
    """Refuse a folder that an interrupted download or `bulk` job left with only some files."""
    for job in folder.rglob(file_kinds.JOB_FILE):
        file_kinds.refuse_unfinished(job.parent)
    folder = folder.resolve()
    for place in (folder, *folder.parents):
        if os.path.exists(place / INCOMPLETE_MARKER):
            raise InputError(
                "the download is incomplete; run `negation-parsing download` again", str(place)
            )


def _is_passed_over(name: str) -> bool:
    """Whether a file of this name, in a corpus's folder, is no part of the corpus."""
    return bool(
        name.startswith(".")
        or name.lower().endswith(_NOT_CORPUS_SUFFIXES)
        or name in file_kinds.MARKER_FILES
        or file_kinds.JUNK.fullmatch(name)
        or file_kinds.PAPERWORK.fullmatch(name)
    )


def split_entries(folder: Path) -> dict[str, Path]:
    """The files or folders in `folder` that are named after a split."""
    entries = [
        entry
        for entry in sorted(folder.iterdir())
        if not brat.Brat.recognises(entry) and not _is_passed_over(entry.name)
    ]
    entry_of_split = {}
    for split, names in _SPLIT_NAMES.items():
        for name in names:
            matches = [entry for entry in entries if entry.stem.lower() == name]
            if len(matches) > 1:
                listed = " and ".join(entry.name for entry in matches)
                raise InputError(f"{listed} could each be the {split} split", str(folder))
            if matches:
                entry_of_split[split] = matches[0]
                break
    return entry_of_split


def published_files(folder: Path) -> dict[Path, str]:
    """The files of a corpus that lies in `folder` as its authors publish it, with their splits.

    Empty if there is none. The code and notebooks that come with such a corpus are passed over.
    """
    for name, corpus_format in CorpusFormat.registered().items():
        for inner in {Path(file).parent for file in corpus_format.published_files.values()}:
            files = [file for file in sorted((folder / inner).glob("*")) if file.is_file()]
            splits = {file: corpus_format.published_split(file) for file in files}
            if any(split and detect_format(file) == name for file, split in splits.items()):
                return {
                    file: split
                    for file, split in splits.items()
                    if split or detect_format(file) == name
                }
    return {}


def files_outside_splits(folder: Path) -> list[Path]:
    """The files that lie beside a folder's splits, which need not be part of the corpus."""
    names = {name for names in _SPLIT_NAMES.values() for name in names}
    return [
        file
        for entry in sorted(folder.iterdir(), key=natural_order)
        if brat.Brat.recognises(entry) or entry.stem.lower() not in names
        if not _is_passed_over(entry.name) and not brat.is_companion(entry)
        for file in corpus_files(entry)
        if file.is_file()
    ]


def corpus_files(path: Path) -> list[Path]:
    """The corpus files at or under `path`, with numbers in their names in numeric order."""
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in path.rglob("*")
        if file.is_file()
        and not _is_passed_over(file.name)
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and not brat.is_companion(file)
    ]
    return sorted(files, key=natural_order)


def detect_format(path: Path) -> str | None:
    """The name of a file's format, from its first lines, or None if no format recognises it."""
    # The text of a brat document may begin like anything.
    if brat.Brat.recognises(path):
        return "brat"
    start = read_bytes(path, _HEAD_BYTES)
    head = start.decode("utf-8-sig", "replace").lstrip()
    is_foreign = file_kinds.foreign_format(start)
    # Formats from outside are asked first, since one may be a special kind of JSON or XML.
    for name, candidate in reversed(CorpusFormat.registered().items()):
        is_ours = candidate.__module__.startswith("negation_parsing.")
        if not (is_ours and is_foreign) and candidate.recognises(path, head):
            return name
    return None
