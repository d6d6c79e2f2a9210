"""Which files the names on a command line stand for."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from negation_parsing.common.file_kinds import JUNK, MARKER_FILES, refuse_unfinished
from negation_parsing.common.files import expand_folders, natural_order
from negation_parsing.documents.input_record import InputRecord
from negation_parsing.errors import InputError
from negation_parsing.inference.tables.reading import Reading, file_records, stream_records

STANDARD = "-"


class InputFile(NamedTuple):
    """`path` is None for standard input. `identifier` is the id of a file that is one text."""

    path: Path | None
    identifier: str = ""


def folder_files(
    folder: Path, note: Callable[[str], None] | None = None, output: Path | None = None
) -> list[Path]:
    """What lies below `folder` and is not hidden, in natural order. `note` hears of what is not.

    A broken link, a link to a folder or an unreadable folder is listed too, so that it becomes a
    bad record and is not passed over. `output` is the folder of a job that is going on.
    """
    listed: list[Path] = []
    unreadable: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable.append):
        if Path(parent) == output:
            folders.clear()
            continue
        refuse_unfinished(Path(parent))
        folders[:] = [name for name in folders if not name.startswith(".")]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        names = (name for name in files + links if name[0] != "." and name not in MARKER_FILES)
        listed += [Path(parent, name) for name in names]
    kept = []
    for file in sorted(listed + [Path(error.filename) for error in unreadable], key=natural_order):
        is_special = os.path.exists(file) and not os.path.isfile(file) and not os.path.isdir(file)
        if not is_special and not JUNK.fullmatch(file.name):
            kept.append(file)
        elif note:
            kind = "a pipe, a socket or a device" if is_special else "a backup or a system's file"
            note(f"left out {file}, which is {kind}")
    return kept


def list_inputs(names: Sequence[str], note: Callable[[str], None] | None = None) -> list[InputFile]:
    """The files that these names stand for, with each folder's files in its place."""
    files = []
    for name in names:
        path = Path(expand_folders(name))
        if name == STANDARD:
            files.append(InputFile(None))
        elif not os.path.lexists(path):
            raise InputError("no such file or folder", str(path))
        elif not path.is_dir():
            files.append(InputFile(path, name))
        else:
            listed = folder_files(path, note)
            if not listed:
                raise InputError("this folder has no files", name)
            base = path if len(names) == 1 else path.parent
            files += [InputFile(file, file.relative_to(base).as_posix()) for file in listed]
    return files


def records_of(files: Sequence[InputFile], reading: Reading) -> Iterator[InputRecord]:
    for file in files:
        if file.path is None:
            yield from stream_records(sys.stdin.buffer, "standard input", "", reading)
        else:
            yield from file_records(file.path, file.identifier, reading)
