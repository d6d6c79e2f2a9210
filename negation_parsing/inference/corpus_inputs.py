"""Telling a corpus, whose tokens are kept, from people's own texts."""

import os
from pathlib import Path

from negation_parsing.common import file_kinds
from negation_parsing.common.files import expand_folders
from negation_parsing.errors import InputError
from negation_parsing.inference.listing import STANDARD, folder_files

_HEAD_CHARACTERS = 1 << 16


def is_corpus(name: str, format_name: str | None = None) -> bool:
    """Whether `name` is a corpus. Without a format, a folder that also has texts is refused."""
    is_table = file_kinds.format_of_name(name) and os.path.isfile(expand_folders(name))
    if name == STANDARD or is_table:
        return format_name == "corpus"
    # Imported here, since a pipe or a table should not wait for the corpus formats.
    from negation_parsing.corpora.detection import parse_name

    path, split = parse_name(name)
    if split or format_name:
        return bool(split) or format_name == "corpus"
    if not path.is_dir():
        return _kind(path) == "corpus"
    examples: dict[str, Path] = {}
    for file in folder_files(path):
        examples.setdefault(_kind(file), file)
    if "corpus" in examples and "text" in examples:
        corpus_file, text_file = (examples[kind].relative_to(path) for kind in ("corpus", "text"))
        raise InputError(
            f"this folder mixes a corpus ({corpus_file}) with other texts ({text_file}); "
            "annotate them apart",
            name,
        )
    return "corpus" in examples


def _kind(file: Path) -> str:
    """It is `corpus`, `text`, or `either`, as JSON Lines and a README are."""
    from negation_parsing.corpora.detection import detect_format

    if not os.path.isfile(file) or not os.access(file, os.R_OK):
        return "text"
    if table_format := file_kinds.format_of_name(file):
        return "either" if table_format == file_kinds.JSONL else "text"
    corpus_format = detect_format(file)
    if corpus_format in ("starsem", "graph"):
        with file.open(encoding="utf-8-sig", errors="replace") as stream:
            head = stream.read(_HEAD_CHARACTERS)
        return "corpus" if file_kinds.has_token_rows(head) else "either"
    if corpus_format:
        return "either" if corpus_format in ("jsonl", "json", "parquet") else "corpus"
    return "either" if file_kinds.PAPERWORK.fullmatch(file.name) else "text"
