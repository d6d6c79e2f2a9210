"""Reading text, and writing it so that a failure leaves nothing half written."""

import errno
import gzip
import hashlib
import io
import os
import re
import shutil
import stat
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TextIO, cast

from negation_parsing.common.file_kinds import GZIP_START, is_gzip_name
from negation_parsing.errors import InputError

DATA_VARIABLE = "NEGATION_DATA"
RUNS_VARIABLE = "NEGATION_RUNS"
STAGING_PREFIX = ".partial-"
LOCK = f"{STAGING_PREFIX}lock"
_DEFAULT_FOLDERS = {DATA_VARIABLE: "data", RUNS_VARIABLE: "runs"}
_MAX_LINKS = 40
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# All but the tab and the line feed, each as JSON would escape it.
_CONTROLS = {code: f"\\u{code:04x}" for code in (*range(9), *range(11, 32), *range(127, 160))}


def expand_folders(name: str | Path) -> str:
    """`name` with ``$NEGATION_DATA`` and ``$NEGATION_RUNS`` replaced, as configs write them."""
    text = str(name)
    for variable, default in _DEFAULT_FOLDERS.items():
        text = text.replace(f"${variable}", os.environ.get(variable) or default)
    return text


def natural_order(path: Path) -> list[str]:
    return [re.sub(r"\d+", lambda number: number[0].zfill(12), part) for part in path.parts]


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


def refuse_output_inside(output: str | Path | None, inputs: Iterable[str]) -> None:
    """Raise `InputError` if `output` lies in an input folder, where a later run would read it."""
    if not output:
        return
    written = _identity(1 if str(output) == "-" else output)
    places = set() if str(output) == "-" else {os.path.realpath(output), _beside(output)}
    for name in inputs:
        folder = os.path.realpath(expand_folders(name))
        if name == "-" or not os.path.isdir(folder):
            continue
        is_inside = any(Path(place).is_relative_to(folder) for place in places)
        if is_inside or (written and written in map(_identity, _files_named(name))):
            raise InputError(
                f"the output is inside the input folder {name}, so it would overwrite an input "
                "or be read as one later; write it outside that folder",
                "standard output" if str(output) == "-" else str(output),
            )


def _beside(path: str | Path) -> str:
    """Where `path` itself lies, even if it is a link."""
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)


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
def _opened_in_place(path: str | Path) -> Iterator[IO[bytes]]:
    # Opening /dev/stdout by its name would empty the file that the shell is appending to.
    descriptor = _descriptor_named(path)
    file = path if descriptor is None else os.dup(descriptor)
    with naming_output(path), open(file, "wb") as stream:
        yield stream


@contextmanager
def naming_output(path: str | Path) -> Iterator[None]:
    """Name `path` in the error of a failed write. Errors in reading keep their own names."""
    try:
        yield
    except OSError as error:
        is_staged = STAGING_PREFIX in f"{error.filename} {error.filename2}"
        if is_staged or (error.filename is None and error.errno in _NO_ROOM):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


def take_lock(file: IO[bytes]) -> bool:
    """Lock `file` until it is closed or this process dies. False if its disk has no locks.

    Raises `BlockingIOError` if another process holds the lock.
    """
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise BlockingIOError from None
    except OSError:
        return False
    return True


@contextmanager
def _scratch(target: Path) -> Iterator[Path]:
    """A name like `target` in a folder beside it, which is locked while in use and then removed.

    What a killed process left on its way to `target` is removed first.
    """
    for earlier in target.parent.glob(f"{STAGING_PREFIX}*"):
        # Its owner takes the lock before it writes, so a free lock means that the owner is dead.
        if os.path.lexists(earlier / target.name) and not earlier.is_symlink():
            with suppress(OSError), open(earlier / LOCK, "ab") as lock:
                if take_lock(lock):
                    shutil.rmtree(earlier, ignore_errors=True)
    with (
        tempfile.TemporaryDirectory(dir=target.parent, prefix=STAGING_PREFIX) as folder,
        open(Path(folder, LOCK), "ab") as lock,
    ):
        take_lock(lock)
        yield Path(folder, target.name)


def _prepared(path: str | Path) -> Path:
    """Where `path` leads, in a folder that exists."""
    target = Path(os.path.realpath(path))
    try:
        if not os.path.lexists(target.parent):
            target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    return target


@contextmanager
def _staged(path: str | Path) -> Iterator[Path]:
    """A place beside `path`, whose content replaces `path` once the block succeeds."""
    target = _prepared(path)
    with naming_output(path), _scratch(target) as staged:
        yield staged
        if target.is_file():
            shutil.copymode(target, staged)
        os.replace(staged, target)


def _unnamed_file(folder: Path) -> int | None:
    """A new file that goes with this process unless it is linked. Only Linux has them."""
    if hasattr(os, "O_TMPFILE") and os.path.isdir("/proc/self/fd"):
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666)
    return None


@contextmanager
def _replacement(path: str | Path) -> Iterator[IO[bytes]]:
    """A file that replaces `path` once the block succeeds. If it can, it has no name till then."""
    descriptor = _unnamed_file(_prepared(path).parent)
    if descriptor is None:
        with _staged(path) as staged, open(staged, "wb") as file:
            yield file
        return
    try:
        with naming_output(path), open(descriptor, "wb", closefd=False) as file:
            yield file
        with _staged(path) as staged:
            # Only with a `src_dir_fd`, which an absolute path ignores, does Python follow the link.
            os.link(f"/proc/self/fd/{descriptor}", staged, src_dir_fd=descriptor)
    finally:
        os.close(descriptor)


class _Terminal(io.TextIOBase):
    """Spells out the control characters that a terminal would obey."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def isatty(self) -> bool:
        return True

    def write(self, text: str) -> int:
        self._stream.write(text.replace("\r\n", "\n").translate(_CONTROLS))
        self._stream.flush()
        return len(text)


@contextmanager
def atomic_output(path: str | Path) -> Iterator[TextIO]:
    """A UTF-8 stream that becomes `path` once the block succeeds. ``-`` is standard output.

    A name that ends in ``.gz`` gets gzip.
    """
    with ExitStack() as stack:
        if str(path) == "-":
            stack.enter_context(naming_output("standard output"))
            stream = sys.stdout
        else:
            file: Any = stack.enter_context(
                _opened_in_place(path) if _is_stream(path) else _replacement(path)
            )
            if is_gzip_name(path):
                # Without a name and a time in it, the same text gives the same bytes.
                file = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
            stream = stack.enter_context(io.TextIOWrapper(file, "utf-8", newline=""))
        yield cast(TextIO, _Terminal(stream)) if stream.isatty() else stream
        stream.flush()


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
    temporary = tempfile.gettempdir()
    with naming_output(temporary), _scratch(Path(temporary, Path(path).name)) as staged:
        yield staged
        with staged.open("rb") as content, _opened_in_place(path) as stream:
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
