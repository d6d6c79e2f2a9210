"""The time and peak memory of a whole command."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

_ROOT = Path(__file__).resolve().parents[2]
_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "RAYON")


class Finished(NamedTuple):
    """`status` is None for a command that was killed at its time limit."""

    seconds: float
    peak_megabytes: int
    status: int | None
    output: str
    errors: str


def our_command(*arguments: str | Path | int) -> list[str]:
    return [sys.executable, "-m", "negation_parsing", *map(str, arguments)]


def keep_to_cores(count: int) -> list[int] | None:
    """Give later commands so many threads and, where the system can pin them, cores, by number."""
    os.environ.update({f"{library}_NUM_THREADS": str(count) for library in _THREAD_VARIABLES})
    if not hasattr(os, "sched_setaffinity"):
        return None
    cores = sorted(os.sched_getaffinity(0))[-count:]
    os.sched_setaffinity(0, cores)
    return cores


def run_command(
    command: Sequence[str | Path], check: bool = True, limit_seconds: float | None = None
) -> Finished:
    """Run `command` from the top of the checkout. With `check`, its failure ends this program."""
    words = list(map(str, command))
    # A child's peak memory starts from its parent's, so this small script goes in between.
    measuring = [sys.executable, "-I", __file__, json.dumps([words, limit_seconds])]
    report = subprocess.run(measuring, stdout=subprocess.PIPE, cwd=_ROOT, check=True).stdout
    finished = Finished(*json.loads(report))
    if check and finished.status != 0:
        sys.exit(f"error: {' '.join(words)} failed:\n{finished.errors[-2000:]}")
    return finished


def seconds_to_stop(command: list[str], after_seconds: float, limit_seconds: float) -> float | None:
    """How long `command` goes on after Ctrl-C, up to the limit. None if it ended before that."""
    with subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=_ROOT,
        # A shell has its background jobs ignore Ctrl-C, and their children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        time.sleep(after_seconds)
        if process.poll() is not None:
            return None
        start = time.perf_counter()
        process.send_signal(signal.SIGINT)
        try:
            process.wait(limit_seconds)
        except subprocess.TimeoutExpired:
            process.kill()
        return time.perf_counter() - start


def _measure(command: list[str], limit_seconds: float | None) -> Finished:
    start = time.perf_counter()
    try:
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", errors="replace", timeout=limit_seconds
        )
        status, output, errors = done.returncode, done.stdout, done.stderr
    except subprocess.TimeoutExpired:
        status, output, errors = None, "", ""
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    units_in_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return Finished(seconds, peak // units_in_megabyte, status, output, errors)


if __name__ == "__main__":
    print(json.dumps(_measure(*json.loads(sys.argv[1]))))
