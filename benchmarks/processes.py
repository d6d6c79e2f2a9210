"""Timing a whole command."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from subprocess import PIPE
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: int


def our_command(*arguments: str | Path | int) -> list[str]:
    return [sys.executable, "-m", "negation_parsing", *map(str, arguments)]


def cost_of(command: list[str]) -> Cost:
    # A child's peak memory starts from its parent's, so a small process goes in between.
    with tempfile.TemporaryFile() as log:
        done = subprocess.run([sys.executable, __file__, *command], stdout=PIPE, stderr=log)
        if done.returncode:
            log.seek(0)
            sys.exit(f"error: {' '.join(command)} failed:\n{log.read().decode()[-2000:]}")
    return Cost(*json.loads(done.stdout))


def _measure(command: list[str]) -> None:
    start = time.perf_counter()
    status = subprocess.call(command, stdout=sys.stderr)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(json.dumps([seconds, peak >> (20 if sys.platform == "darwin" else 10)]))
    sys.exit(status)


if __name__ == "__main__":
    _measure(sys.argv[1:])
