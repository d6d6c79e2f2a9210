"""Timing a whole command."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: int


def our_command(*arguments: str | Path | int) -> list[str]:
    return [sys.executable, "-m", "negation_parsing", *map(str, arguments)]


def cost_of(command: list[str]) -> Cost:
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            sys.exit(f"error: {' '.join(command)} failed:\n{log.read().decode()[-2000:]}")
    return Cost(seconds, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10))
