"""Fetching a corpus's files. Only a file that matches its checksum gets its name."""

import hashlib
import io
import tarfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import requests
import urllib3
from requests.adapters import HTTPAdapter
from tqdm import tqdm

from negation_parsing.common.files import atomic_file, digest_of
from negation_parsing.corpora.detection import INCOMPLETE_MARKER
from negation_parsing.corpora.distributions import RemoteFile
from negation_parsing.errors import InputError

# Without a Retry-After header, the waits between attempts add up to thirty times this.
BACKOFF_SECONDS = 2.0
TIMEOUT_SECONDS = 30
# A repository holds more than the corpus, so up to this many files are fetched one by one.
FEW_FILES = 10

# For a file that arrives cut short or damaged, which urllib3 does not try again.
_ATTEMPTS = 3
_BROKEN_TRANSFER = (urllib3.exceptions.HTTPError, tarfile.TarError, EOFError)

Report = Callable[[str], None]


def download(files: Sequence[RemoteFile], folder: Path, report: Report) -> int:
    """Make `folder` hold `files`, and return how many had to be fetched."""
    missing = [file for file in files if not _is_verified(folder / file.path, file)]
    marker = folder / INCOMPLETE_MARKER
    if missing:
        folder.mkdir(parents=True, exist_ok=True)
        # Half of a folder would otherwise read as a smaller corpus.
        marker.touch()
    for file in missing:
        _set_aside(folder / file.path, report)
    with _session(report) as session:
        for archive in {file.archive for file in missing if file.archive}:
            members = {file.member: file for file in missing if file.archive == archive}
            if len(members) > FEW_FILES:
                _unpack(session, archive, members, folder)
        rest = [file for file in missing if not (folder / file.path).exists()]
        for file in tqdm(rest, unit="file", leave=False, disable=None):
            _fetch(session, file, folder)
    marker.unlink(missing_ok=True)
    return len(missing)


def _is_verified(path: Path, file: RemoteFile) -> bool:
    return path.is_file() and digest_of(path) == file.sha256


def _set_aside(path: Path, report: Report) -> None:
    """Rename a file that fails its checksum, since it may hold someone's edits."""
    if not path.exists():
        return
    copy = 1
    while (aside := path.with_name(f".{path.name}.old{copy}")).exists():
        copy += 1
    path.rename(aside)
    report(f"{path} fails its checksum; it is now {aside.name}")


def _session(report: Report) -> requests.Session:
    class Retry(urllib3.Retry):
        # GitHub answers too many requests with 403 as well.
        RETRY_AFTER_STATUS_CODES = frozenset({403, 429, 503})

        def sleep(self, response: Any = None) -> None:
            if response and (seconds := self.get_retry_after(response)):
                report(f"the server asks us to wait for {seconds:.0f} s")
            super().sleep(response)

    retry = Retry(
        total=5,
        connect=2,
        read=2,
        status_forcelist=(408, 429, 500, 502, 503, 504),
        backoff_factor=BACKOFF_SECONDS,
        raise_on_status=False,
    )
    session = requests.Session()
    for scheme in "http://", "https://":
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    return session


def _get(session: requests.Session, url: str) -> requests.Response:
    try:
        answer = session.get(url, stream=True, timeout=TIMEOUT_SECONDS)
    except requests.RequestException as error:
        raise _failure(f"the connection failed ({type(error).__name__})", url) from None
    if not answer.ok:
        answer.close()
        raise _failure(f"the server answered {answer.status_code} {answer.reason}", url)
    answer.raw.decode_content = True
    return answer


def _failure(cause: str, url: str) -> InputError:
    return InputError(f"{cause}; run the command again to resume, or try --mirror", url)


def _unpack(
    session: requests.Session, url: str, members: dict[str, RemoteFile], folder: Path
) -> None:
    """Take `members` from a repository's archive as it arrives, and stop after the last of them."""
    for _ in range(_ATTEMPTS):
        with (
            suppress(*_BROKEN_TRANSFER),
            _get(session, url) as answer,
            tarfile.open(fileobj=answer.raw, mode="r|gz") as archive,
        ):
            for member in archive:
                # The first folder is named for the repository and the commit.
                file = members.get(member.name.partition("/")[2])
                if file and member.isfile():
                    _save(archive.extractfile(member), file, folder)
                    del members[file.member]
                if not members:
                    break
            return
    raise _failure("the archive arrives damaged or cut short", url)


def _fetch(session: requests.Session, file: RemoteFile, folder: Path) -> None:
    if not file.size and _save(io.BytesIO(), file, folder):
        return
    for _ in range(_ATTEMPTS):
        with suppress(*_BROKEN_TRANSFER), _get(session, file.url) as answer:
            if _save(answer.raw, file, folder):
                return
    raise _failure("the file fails its SHA-256 checksum", file.url)


def _save(stream: Any, file: RemoteFile, folder: Path) -> bool:
    """Write the stream's content as `file`, if it has the right checksum."""
    content = b""
    while len(content) <= file.size and (block := stream.read(1 << 20)):
        content += block
    if hashlib.sha256(content).hexdigest() != file.sha256:
        return False
    with atomic_file(folder / file.path) as staged:
        staged.write_bytes(content)
    return True
