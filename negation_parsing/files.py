"""Reading text, and writing it so that a failure leaves nothing half written."""

import hashlib
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from negation_parsing.errors import InputError

DATA_VARIABLE = "NEGATION_DATA"
RUNS_VARIABLE = "NEGATION_RUNS"
STAGING_PREFIX = ".partial-"
_DEFAULT_FOLDERS = {DATA_VARIABLE: "data", RUNS_VARIABLE: "runs"}


def expand_folders(name: str | Path) -> str:
    """`name` with ``$NEGATION_DATA`` and ``$NEGATION_RUNS`` replaced, as configs write them."""
    text = str(name)
    for variable, default in _DEFAULT_FOLDERS.items():
        text = text.replace(f"${variable}", os.environ.get(variable) or default)
    return text


def decode(data: bytes, name: str, first_line: int = 1) -> str:
    """`data` as text, less a byte order mark. Line ends stay as they are."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + error.object.count(b"\n", 0, error.start)
        raise InputError("this is not UTF-8 text; save it as UTF-8", f"{name}:{line}") from None


def read_text(path: Path) -> str:
    return decode(path.read_bytes(), str(path))


def digest_of(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, breaks only at LF, CRLF and CR: words can hold the others."""
    return with_plain_line_ends(text).split("\n")


def refuse_overwrite(output: str | Path | None, inputs: Iterable[str | Path | None]) -> None:
    """Raise `InputError` if `output` is a file that is read, under whatever name or link.

    An input is a file, a folder (which stands for every file under it), or a corpus's name with
    its ``#split``. ``-`` is standard input or output. None and missing files are passed over.
    """
    written = _identity(1 if str(output) == "-" else output) if output else None
    if not written:
        return
    for name in filter(None, inputs):
        if any(_identity(file) == written for file in _files_named(name)):
            source = "standard input" if str(name) == "-" else name
            raise InputError(
                f"the output would overwrite a file that is read as {source}; name another file",
                "standard output" if str(output) == "-" else str(output),
            )


def _identity(file: str | Path | int) -> tuple[int, int] | None:
    """What all names of a regular file share. Writing to a pipe or a device destroys nothing."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _files_named(name: str | Path) -> Iterator[str | int]:
    if str(name) == "-":
        yield 0
        return
    path = expand_folders(name)
    if not os.path.exists(path):
        path = path.rpartition("#")[0]
    yield path
    seen_folders = set()
    for folder, subfolders, files in os.walk(path, followlinks=True):
        if (real_folder := os.path.realpath(folder)) in seen_folders:
            subfolders.clear()
            continue
        seen_folders.add(real_folder)
        yield from (os.path.join(folder, file) for file in files)


@contextmanager
def _staged(target: Path) -> Iterator[Path]:
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=STAGING_PREFIX) as folder:
        yield Path(folder) / target.name


@contextmanager
def atomic_output(path: str | Path) -> Iterator[TextIO]:
    """A UTF-8 stream that becomes `path` once the block succeeds. ``-`` is standard output."""
    if str(path) == "-":
        yield sys.stdout
        return
    if Path(path).is_dir():
        raise InputError("this is a folder; name a file to write", str(path))
    if Path(path).exists() and not Path(path).is_file():
        # A pipe or a device cannot be replaced.
        with open(path, "w", encoding="utf-8", newline="") as stream:
            yield stream
        return
    with atomic_file(path) as staged, open(staged, "w", encoding="utf-8", newline="") as stream:
        yield stream


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """Where to write a file that becomes `path` once the block succeeds."""
    target = Path(path).resolve()
    with _staged(target) as staged:
        yield staged
        if target.exists():
            shutil.copymode(target, staged)
        os.replace(staged, target)


@contextmanager
def atomic_folder(path: str | Path) -> Iterator[Path]:
    """An empty folder that becomes `path` once the block succeeds. It replaces no one's files."""
    target = Path(path).resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError("this already exists; name a new or empty folder", str(path))
    with _staged(target) as staged:
        staged.mkdir()
        yield staged
        os.replace(staged, target)
