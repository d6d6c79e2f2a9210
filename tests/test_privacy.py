"""Nothing tries to reach another host. Each program runs where the network has only loopback."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = Path(sys.executable).with_name("negation-parsing")
# ONNX Runtime's telemetry waits ten seconds before its first report.
LINGER = "import time; time.sleep(12)"
RECORD = json.dumps({"text": "She has no fever."})
PROGRAMS = {
    "api": f"python -c 'import negation_parsing; negation_parsing.load()(\"No.\"); {LINGER}'",
    "annotate": f"(cat notes.jsonl; sleep 13) | {COMMAND} annotate --batch-size 1",
    "bulk": f"{COMMAND} bulk notes.jsonl -o parts --workers 1",
    "spacy": (
        'python -c \'import spacy; nlp = spacy.blank("en"); nlp.add_pipe("negation_parsing"); '
        f'nlp("No."); {LINGER}\''
    ),
}
ADDRESS = re.compile(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"')
LOOPBACK = re.compile(r"(::ffff:)?127\..*|::1")


class Watched:
    """A shell command with an empty home, whose every attempt to send is traced."""

    def __init__(self, command, folder):
        self.home, self.trace, self.log = folder / "home", folder / "trace", folder / "log"
        self.home.mkdir()
        (folder / "notes.jsonl").write_text(RECORD + "\n")
        # CI=1 would switch the telemetry off by itself.
        variables = {name: os.environ[name] for name in ("PYTHONPATH",) if name in os.environ}
        variables["HOME"] = str(self.home)
        variables["PATH"] = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
        strace = "strace -f -qq --seccomp-bpf -e trace=connect,sendto,sendmsg,sendmmsg -o trace"
        script = f'ip link set lo up && exec {strace} bash -eo pipefail -c "$0"'
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                ["unshare", "--map-root-user", "--net", "bash", "-c", script, command],
                cwd=folder,
                env=variables,
                stdout=log,
                stderr=log,
            )

    def attempts(self):
        """The calls that named another host, or looked up a name."""
        assert self.process.wait() == 0, self.log.read_text()[-2000:]
        return [
            call
            for call in self.trace.read_text().splitlines()
            if "htons(53)" in call or not all(map(LOOPBACK.fullmatch, ADDRESS.findall(call)))
        ]

    def files_in_home(self):
        """All but the key with which Ray keeps this machine's other users out of its workers."""
        files = {path for path in self.home.rglob("*") if path.is_file()}
        return sorted(files - {self.home / ".ray/auth_token"})


@pytest.fixture(scope="module")
def watch(tmp_path_factory):
    if not all(map(shutil.which, ("ip", "strace", "unshare"))):
        pytest.skip("this needs ip, strace and unshare")
    if subprocess.run(["unshare", "--map-root-user", "--net", "true"]).returncode:
        pytest.skip("this user may not make a network namespace")
    return lambda command: Watched(command, tmp_path_factory.mktemp("private"))


@pytest.fixture(scope="module")
def running(watch):
    """They start together, since each spends most of its time waiting."""
    return {name: watch(command) for name, command in PROGRAMS.items()}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_front_end_reaches_no_host_and_leaves_nothing_at_home(name, running):
    assert running[name].attempts() == []
    assert running[name].files_in_home() == []


def test_an_attempt_would_be_seen(watch):
    assert watch("getent hosts example.invalid || true").attempts()


def test_a_forked_child_exits(watch):
    program = (
        'import os, sys, negation_parsing; negation_parsing.load()("No."); '
        "child = os.fork(); sys.exit(child and os.waitpid(child, 0)[1])"
    )
    assert watch(f"timeout 60 python -c '{program}'").attempts() == []


def test_training_from_a_folder_reaches_no_host(watch, root, tiny_overrides):
    overrides = shlex.quote(json.dumps(tiny_overrides | {"trainer.num_epochs": 1}))
    config = root / "training_configs/quickstart.jsonnet"
    training = watch(
        f"allennlp train {config} -s run -o {overrides} --include-package negation_parsing && "
        f"{COMMAND} export run/model.tar.gz fast"
    )
    assert training.attempts() == []


# Stands in for the Hugging Face hub, on loopback. It notes each request, and has no models.
MOCK_HUB = """
import http.server, subprocess, sys, threading

class Hub(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        print(self.path, file=open("requests", "a"))
        self.send_error(404)

    do_HEAD = do_POST = do_GET

server = http.server.HTTPServer(("127.0.0.1", 8000), Hub)
threading.Thread(target=server.serve_forever, daemon=True).start()
subprocess.run(sys.argv[1:])
"""


def test_training_asks_only_for_the_encoder_that_its_config_names(watch, root):
    config = root / "training_configs/quickstart.jsonnet"
    overrides = shlex.quote(json.dumps({"model.encoder.model_name": "someone/encoder"}))
    training = watch(
        f"HF_ENDPOINT=http://127.0.0.1:8000 python -c {shlex.quote(MOCK_HUB)} "
        f"allennlp train {config} -s run -o {overrides} --include-package negation_parsing"
    )
    assert training.attempts() == []
    requests = (training.home.parent / "requests").read_text().split()
    assert requests and all("someone/encoder" in request for request in requests)
