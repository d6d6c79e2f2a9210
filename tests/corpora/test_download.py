"""Every request here goes to a server that the test starts."""

import contextlib
import csv
import hashlib
import io
import re
import tarfile
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

import pytest

from negation_parsing.corpora import distributions, downloading, read_corpus
from negation_parsing.corpora.distributions import DISTRIBUTIONS
from negation_parsing.errors import InputError

BIG = "bioscope/abstracts.xml"
CONTENT = bytes(range(256)) * 800
FILES = {
    "starsem-st-2012-data/cd-sco/corpus/dev/a.txt": b"d 0 0 Go _ _ _ ***\n",
    "bioscope/BioScope.dtd": b"<!-- -->",
    BIG: CONTENT,
    "SFU_Review_Corpus_Negation_Speculation/CARS/no1done.xml": b"<DOCUMENT/>",
    "UD_English-EWT/LICENSE.txt": b"terms",
    "cd-sco-ajpar/dev.txt": b"trees",
}


class Handler(BaseHTTPRequestHandler):
    """Serves `server.folder`. A request for `BIG` or an archive uses up one of `server.faults`."""

    def do_GET(self):
        name = unquote(self.path[1:])
        self.server.requests.append(name)
        is_faulty = name == BIG or "/tar.gz/" in name
        fault = self.server.faults.pop(0) if is_faulty and self.server.faults else None
        if fault == "hang up":
            return
        if isinstance(fault, tuple):
            self.send_response(fault[0])
            self.send_header("Retry-After", fault[1])
            self.end_headers()
            return
        if isinstance(fault, int) or not (self.server.folder / name).is_file():
            self.send_error(fault or 404)
            return
        body = (self.server.folder / name).read_bytes()
        body = {"corrupt": body[::-1], "short": b"<html>", "long": body * 2}.get(fault, body)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloading, "BACKOFF_SECONDS", 0)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.faults = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(distributions, "GITHUB", server.url)
        monkeypatch.setattr(distributions, "GITHUB_ARCHIVES", server.url)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def fetch(server, save, run, tmp_path, monkeypatch):
    """Runs the command on `FILES`, with a manifest to match and the default folder `data`."""
    server.folder = tmp_path / "served"
    lines = []
    for name, content in FILES.items():
        save(f"served/{name}", content)
        digest = hashlib.sha256(content).hexdigest()
        lines.append(f"{digest}\t{len(content)}\t{name}\towner/corpora\tc0ffee\tall data/{name}\n")
    monkeypatch.setattr(distributions, "MANIFEST", save("manifest.txt", "".join(lines)))
    monkeypatch.delenv("NEGATION_DATA", raising=False)
    monkeypatch.chdir(tmp_path)
    return lambda *more, **options: run("download", "--mirror", server.url, *more, **options)


def contents(folder):
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_three_corpora_come_with_credit_and_terms(fetch, data):
    output = fetch().out
    assert contents(data) == dict(list(FILES.items())[:4])
    for words in "Morante", "Szarvas", "Konstantinova", "research use", "GPL-3.0-or-later":
        assert words in output


@pytest.mark.parametrize("name, words", [("nubes", "BY-SA 3.0"), ("norec_neg", "BY-NC 4.0")])
def test_an_empty_file_and_a_short_line_of_the_manifest(
    server, save, run, data, monkeypatch, name, words
):
    server.folder = save("served/owner/corpus/c0ffee/a b.txt", "Sin picor").parents[3]
    full, empty = (hashlib.sha256(content).hexdigest() for content in (b"Sin picor", b""))
    lines = f"{empty}\t0\t{name}/a b.ann\towner/corpus\tc0ffee\ta b.ann\n"
    lines += f"{full}\t9\t{name}/a b.txt\n"
    monkeypatch.setattr(distributions, "MANIFEST", save("manifest.txt", lines))
    assert words in run("download", data, "--only", name).out
    assert contents(data / name) == {"a b.ann": b"", "a b.txt": b"Sin picor"}


def test_choosing_corpora_and_the_folder(fetch, tmp_path, monkeypatch):
    monkeypatch.setenv("NEGATION_DATA", str(tmp_path / "set"))
    assert "CC BY-SA 4.0" in fetch("--also", "ewt", "--also", "ajpar").out
    assert contents(tmp_path / "set") == FILES
    assert "set NEGATION_DATA=" in fetch("--only", "ajpar", "named").err
    assert list(contents(tmp_path / "named")) == ["cd-sco-ajpar/dev.txt"]


def test_verified_files_are_skipped_and_a_changed_one_is_kept_aside(fetch, server, data):
    fetch()
    server.requests.clear()
    (data / BIG).write_bytes(CONTENT[::-1])
    assert "fails its checksum" in fetch().err
    assert server.requests == [BIG]
    assert (data / BIG).read_bytes() == CONTENT
    assert (data / "bioscope/.abstracts.xml.old1").read_bytes() == CONTENT[::-1]


@pytest.mark.parametrize("faults", [[503, 429], ["hang up"], ["cut", "corrupt"], ["short", "long"]])
def test_passing_faults(fetch, server, data, faults):
    server.faults = list(faults)
    fetch()
    assert contents(data) == dict(list(FILES.items())[:4])
    assert server.requests.count(BIG) == len(faults) + 1


@pytest.mark.parametrize("status", [403, 429, 503])
def test_it_waits_as_long_as_the_server_asks(fetch, server, monkeypatch, status):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    server.faults = [(status, "90")]
    assert "wait for 90 s" in fetch().err
    assert waits == [90]


def write_archive(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"repository-commit/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


@pytest.mark.parametrize("faults", [[], ["cut", 429, "short"]])
def test_many_files_come_in_one_archive(fetch, run, server, save, data, monkeypatch, faults):
    monkeypatch.setattr(downloading, "FEW_FILES", 1)
    server.faults, archive = list(faults), "owner/corpora/tar.gz/c0ffee"
    packed = {f"all data/{name}": content for name, content in FILES.items()}
    # Git can change a file's line ends as it packs it.
    changed = "all data/bioscope/BioScope.dtd"
    save(f"served/owner/corpora/c0ffee/{changed}", packed[changed])
    write_archive(server.folder / archive, {"../other": b"x", **packed, changed: b"changed"})
    run("download", "--only", "bioscope")
    assert contents(data) == dict(list(FILES.items())[1:3])
    assert server.requests == [archive] * (len(faults) + 1) + [f"owner/corpora/c0ffee/{changed}"]


@pytest.mark.parametrize(
    "fault, attempts, message",
    [
        (404, 1, "404"),
        (500, 6, "500"),
        ("hang up", 3, "connection failed"),
        ("corrupt", 3, "checksum"),
        ("long", 3, "checksum"),
        ("short", 3, "checksum"),
        ("cut", 3, "checksum"),
    ],
)
def test_lasting_faults(fetch, server, data, fault, attempts, message):
    server.faults = [fault] * 9
    assert re.search(f"{BIG}: .*{message}", fetch(fails=True).err)
    assert server.requests.count(BIG) == attempts
    assert not (data / BIG).exists()
    with pytest.raises(InputError, match="download is incomplete"):
        read_corpus(data / "bioscope")


def test_a_failed_run_resumes(fetch, server, data):
    server.faults = [404]
    fetch(fails=True)
    server.requests.clear()
    fetch()
    assert server.requests[0] == BIG
    assert contents(data) == dict(list(FILES.items())[:4])


def test_mistakes(fetch, save, server):
    assert "this is a file" in fetch(save("file", ""), fails=True).err
    assert "must start with http" in fetch("--mirror", "served", fails=True).err
    assert not server.requests


def test_without_a_mirror_files_come_from_their_repositories(fetch, run, server, save, data):
    for name, content in FILES.items():
        save(f"github/owner/corpora/c0ffee/all data/{name}", content)
    server.folder = data.with_name("github")
    run("download", "--also", "ewt", "--also", "ajpar")
    assert contents(data) == FILES


def test_every_corpus_has_files_at_fixed_commits():
    pinned = re.compile(r"https://raw\.githubusercontent\.com/[^/]+/[^/]+/[0-9a-f]{40}/\S+")
    for distribution in DISTRIBUTIONS.values():
        assert distribution.files()
        assert all(pinned.fullmatch(file.url) for file in distribution.files())


@pytest.fixture
def remote_paths(corpora):
    """Each local path's repository, commit and path, from the table kept with the corpora."""
    if not (corpora / "REMOTE.tsv").is_file():
        pytest.skip("the corpora have no REMOTE.tsv")
    with (corpora / "REMOTE.tsv").open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    folders = {distribution.folder for distribution in DISTRIBUTIONS.values()}
    return {
        row["local"]: f"{row['repository']}/{row['commit']}/{row['path']}"
        for row in rows
        if row["local"].split("/")[0] in folders
    }


def test_the_manifest_has_the_published_addresses(remote_paths):
    assert remote_paths == {
        f"{distribution.folder}/{file.path}": unquote(file.url).split("/", 3)[3]
        for distribution in DISTRIBUTIONS.values()
        for file in distribution.files()
    }


def test_the_real_corpora_come_from_a_server_laid_out_like_github(
    corpora, remote_paths, server, run, data
):
    server.folder = data.with_name("github")
    for local, remote in remote_paths.items():
        (server.folder / remote).parent.mkdir(parents=True, exist_ok=True)
        (server.folder / remote).symlink_to(corpora / local)
    for commit in {"/".join(remote.split("/")[:3]) for remote in remote_paths.values()}:
        repository, _, digest = commit.rpartition("/")
        archive = server.folder / repository / "tar.gz" / digest
        write_archive(archive, contents(server.folder / commit))
    run("download", data, *(f"--also={name}" for name in DISTRIBUTIONS))
    assert contents(data) == {local: (corpora / local).read_bytes() for local in remote_paths}
    assert len(server.requests) < 50


def test_the_real_corpora_come_from_a_mirror(corpora, server, cli, data):
    server.folder, server.faults = corpora, ["cut"]
    output = cli("download", data, "--mirror", server.url)
    assert "401 files verified, 401 of them fetched" in output.stdout
    assert (data / BIG).read_bytes() == (corpora / BIG).read_bytes()
