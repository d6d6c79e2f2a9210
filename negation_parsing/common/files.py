"""Reading text, and writing it so that a failure leaves nothing half written."""

import errno
import gzip
import hashlib
import os
import shutil
import stat
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO, cast

from negation_parsing.common.file_kinds import GZIP_START
from negation_parsing.errors import InputError

DATA_VARIABLE = "NEGATION_DATA"
RUNS_VARIABLE = "NEGATION_RUNS"
STAGING_PREFIX = ".partial-"
_DEFAULT_FOLDERS = {DATA_VARIABLE: "data", RUNS_VARIABLE: "runs"}
_MAX_LINKS = 40
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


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


def read_bytes(path: Path, limit: int = -1) -> bytes:
    """A file's content, or its first `limit` bytes. A gzip file is unpacked."""
    with path.open("rb") as file:
        if not file.peek(len(GZIP_START)).startswith(GZIP_START):
            return file.read(limit)
        try:
            return gzip.GzipFile(fileobj=file).read(limit)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise InputError("this gzip file is damaged or cut short", str(path)) from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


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


def _descriptor_named(path: str | Path) -> int | None:
    """The open file that `path` stands for, as ``/dev/stdout`` stands for 1."""
    name = os.path.abspath(path)
    for _ in range(_MAX_LINKS):
        folder, last = os.path.split(name)
        if last.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(last) if os.path.exists(name) else None
        if not os.path.islink(name):
            return None
        name = os.path.join(folder, os.readlink(name))
    raise InputError("this link leads in a circle; name another output", str(path))


def _is_stream(path: str | Path) -> bool:
    """Whether `path` is a pipe, a device or an open file, none of which can be replaced."""
    if os.path.isdir(path):
        raise InputError("this is a folder; name a file to write", str(path))
    is_open = _descriptor_named(path) is not None
    return is_open or (os.path.exists(path) and not os.path.isfile(path))


@contextmanager
def _opened_in_place(path: str | Path, mode: str, **options: Any) -> Iterator[IO[Any]]:
    # Opening /dev/stdout by its name would empty the file that the shell is appending to.
    descriptor = _descriptor_named(path)
    file = path if descriptor is None else os.dup(descriptor)
    with _naming_output(path), open(file, mode, **options) as stream:
        yield stream


@contextmanager
def _naming_output(path: str | Path) -> Iterator[None]:
    """A failed write names no file, or a staged one. Errors in reading keep their own names."""
    try:
        yield
    except OSError as error:
        is_staged = STAGING_PREFIX in str(error.filename)
        if is_staged or (error.filename is None and error.errno in _NO_ROOM):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


@contextmanager
def _staged(path: str | Path) -> Iterator[Path]:
    """A place beside `path`, whose content replaces `path` once the block succeeds."""
    target = Path(os.path.realpath(path))
    try:
        if not os.path.lexists(target.parent):
            target.parent.mkdir(parents=True, exist_ok=True)
        staging = tempfile.TemporaryDirectory(dir=target.parent, prefix=STAGING_PREFIX)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    with _naming_output(path), staging as folder:
        staged = Path(folder) / target.name
        yield staged
        if target.is_file():
            shutil.copymode(target, staged)
        os.replace(staged, target)


@contextmanager
def atomic_output(path: str | Path) -> Iterator[TextIO]:
    """A UTF-8 stream that becomes `path` once the block succeeds. ``-`` is standard output."""
    if str(path) == "-":
        with _naming_output("standard output"):
            yield sys.stdout
            sys.stdout.flush()
    elif _is_stream(path):
        with _opened_in_place(path, "w", encoding="utf-8", newline="") as stream:
            yield cast(TextIO, stream)
    else:
        with _staged(path) as staged, open(staged, "w", encoding="utf-8", newline="") as file:
            yield file


def print_result(text: str, end: str = "\n") -> None:
    """Like `print`, but the error of a full disk names standard output."""
    with atomic_output("-") as stream:
        stream.write(text + end)


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """Where to write a file that becomes `path` once the block succeeds."""
    if not _is_stream(path):
        with _staged(path) as staged:
            yield staged
        return
    with _naming_output(path), tempfile.TemporaryDirectory(prefix=STAGING_PREFIX) as folder:
        staged = Path(folder) / Path(path).name
        yield staged
        with staged.open("rb") as content, _opened_in_place(path, "wb") as stream:
            shutil.copyfileobj(content, stream)


@contextmanager
def atomic_folder(path: str | Path) -> Iterator[Path]:
    """An empty folder that becomes `path` once the block succeeds. It replaces no one's files."""
    is_taken = any(Path(path).iterdir()) if os.path.isdir(path) else os.path.exists(path)
    if is_taken or _descriptor_named(path) is not None:
        raise InputError("this already exists; name a new or empty folder", str(path))
    with _staged(path) as staged:
        staged.mkdir()
        yield staged
