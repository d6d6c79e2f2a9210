"""Fetching files so that only verified ones get their names, and an interruption loses little."""

import hashlib
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import requests
from tqdm import tqdm

from negation_parsing.corpora.detection import INCOMPLETE_MARKER
from negation_parsing.corpora.distributions import RemoteFile
from negation_parsing.errors import InputError

# The seconds before each further attempt. An attempt that gets further starts the count again.
RETRY_WAITS: Sequence[float] = (0.5, 2, 6)
TIMEOUT_SECONDS = 30

_CHUNK_BYTES = 1 << 14
_PASSING_STATUSES = (408, 429)
_NETWORK_ERRORS = (
    requests.ConnectionError,
    requests.Timeout,
    requests.exceptions.ChunkedEncodingError,
)


class _Retry(Exception):
    """A failure that another attempt may not meet."""


def download(files: Sequence[RemoteFile], folder: Path, report: Callable[[str], None]) -> int:
    """Make `folder` hold `files`, and return how many had to be fetched."""
    missing = [file for file in files if not _is_verified(folder / file.path, file)]
    marker = folder / INCOMPLETE_MARKER
    if missing:
        folder.mkdir(parents=True, exist_ok=True)
        # Half of a folder would otherwise read as a smaller corpus.
        marker.touch()
        for file in missing:
            _set_aside(folder / file.path, report)
        total = sum(file.size for file in missing)
        with (
            requests.Session() as session,
            tqdm(total=total, unit="B", unit_scale=True, leave=False, disable=None) as bar,
        ):
            for file in missing:
                _fetch(session, file, folder / file.path, bar)
    if marker.exists():
        marker.unlink()
    return len(missing)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _is_verified(path: Path, file: RemoteFile) -> bool:
    return (
        path.is_file()
        and _size(path) == file.size
        and hashlib.sha256(path.read_bytes()).hexdigest() == file.sha256
    )


def _set_aside(path: Path, report: Callable[[str], None]) -> None:
    """A file that fails its checksum may hold someone's edits, so it is kept."""
    if not path.exists():
        return
    copy = 1
    while (aside := path.with_name(f".{path.name}.old{copy}")).exists():
        copy += 1
    path.rename(aside)
    report(f"{path} fails its checksum; it is now {aside.name}")


def _fetch(session: requests.Session, file: RemoteFile, target: Path, bar: tqdm) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.part")
    before = bar.n
    furthest, failures = _size(partial), 0
    while True:
        try:
            if _size(partial) < file.size:
                _transfer(session, file, partial, lambda size: bar.update(before + size - bar.n))
            # An empty file needs no request.
            partial.touch()
            _verify(partial, file)
        except _Retry as error:
            if _size(partial) > furthest:
                furthest, failures = _size(partial), 0
            if failures == len(RETRY_WAITS):
                raise InputError(
                    f"{error}; run the command again to resume, or try --mirror", file.url
                ) from None
            time.sleep(RETRY_WAITS[failures])
            failures += 1
        else:
            partial.replace(target)
            bar.update(before + file.size - bar.n)
            return


def _verify(partial: Path, file: RemoteFile) -> None:
    if _size(partial) < file.size:
        raise _Retry(f"the server sent {_size(partial):,} of {file.size:,} bytes")
    if not _is_verified(partial, file):
        partial.unlink()
        raise _Retry("the file fails its SHA-256 checksum")


def _transfer(
    session: requests.Session, file: RemoteFile, partial: Path, progress: Callable[[int], object]
) -> None:
    """Add to `partial` what one request gives."""
    start = _size(partial)
    # A range of a compressed answer would not be a range of the file.
    headers = {"Accept-Encoding": "identity", **({"Range": f"bytes={start}-"} if start else {})}
    try:
        with session.get(file.url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as answer:
            if answer.status_code == 416:
                partial.unlink(missing_ok=True)
                raise _Retry("the server's file is too short to match its checksum")
            _check_status(answer, file.url)
            with partial.open("ab" if answer.status_code == 206 else "wb") as stream:
                for chunk in answer.iter_content(_CHUNK_BYTES):
                    stream.write(chunk)
                    if stream.tell() > file.size:
                        break
                    progress(stream.tell())
    except _NETWORK_ERRORS as error:
        raise _Retry(f"the connection failed ({type(error).__name__})") from None
    except requests.RequestException as error:
        raise InputError(f"the request failed: {error}", file.url) from None


def _check_status(answer: requests.Response, url: str) -> None:
    cause = f"the server answered {answer.status_code} {answer.reason}"
    if answer.status_code >= 500 or answer.status_code in _PASSING_STATUSES:
        raise _Retry(cause)
    if not answer.ok:
        raise InputError(f"{cause}; --mirror names another server", url)
