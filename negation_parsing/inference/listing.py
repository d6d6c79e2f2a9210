"""Which files the names on a command line stand for."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from negation_parsing.common.files import expand_folders
from negation_parsing.errors import InputError
from negation_parsing.inference.input_record import InputRecord
from negation_parsing.inference.tables.reading import Reading, file_entries, stream_entries

STANDARD = "-"

# What `bulk` and Spark write beside the parts.
_MARKERS = ("_SUCCESS", "_job.json", "_metadata", "_common_metadata")
_LITTER = re.compile(r"(?is)(eh)?thumbs\.db|desktop\.ini|icon\r|~\$.*|#.*#|.*(~|\.bak|\.swp|\.tmp)")


class InputFile(NamedTuple):
    """`path` is None for standard input. `identifier` is the id of a file that is one text."""

    path: Path | None
    identifier: str = ""


def folder_files(folder: Path, note: Callable[[str], Any] = len) -> list[Path]:
    """What lies below `folder` and is not hidden, in natural order. `note` hears of what is not.

    A broken link, a link to a folder or an unreadable folder is listed too, so that it becomes a
    bad record and is not passed over.
    """
    from negation_parsing.corpora.detection import natural_order

    found: list[Path] = []
    unreadable: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        names = (name for name in files + links if name[0] != "." and name not in _MARKERS)
        found += [Path(parent, name) for name in names]
    kept = []
    for file in sorted(found + [Path(error.filename) for error in unreadable], key=natural_order):
        if _LITTER.fullmatch(file.name):
            note(f"left out {file}, which is a backup or a system's own file")
        elif os.path.exists(file) and not os.path.isfile(file) and not os.path.isdir(file):
            note(f"left out {file}, which is a named pipe, a socket or a device")
        else:
            kept.append(file)
    return kept


def list_inputs(
    names: Sequence[str],
    note: Callable[[str], Any] = len,
    left_out: Callable[[Path], bool] = lambda _: False,
) -> list[InputFile]:
    """`left_out` picks files in a folder that are no input, such as the output."""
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
            found = [file for file in folder_files(path, note) if not left_out(file)]
            if not found:
                raise InputError("this folder has no files", name)
            base = path if len(names) == 1 else path.parent
            files += [InputFile(file, file.relative_to(base).as_posix()) for file in found]
    return files


def entries_of(files: Sequence[InputFile], reading: Reading) -> Iterator[InputRecord]:
    for file in files:
        if file.path is None:
            yield from stream_entries(sys.stdin.buffer, "standard input", "", reading)
        else:
            yield from file_entries(file.path, file.identifier, reading)
