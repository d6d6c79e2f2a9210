import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def results(tmp_path):
    """Where `benchmark` keeps records."""
    return tmp_path / "results"


@pytest.fixture
def benchmark(results):
    """Runs `python -m benchmarks`, which must succeed, or with `fails` give a clean error."""

    def run(*arguments, fails=False, **variables):
        environment = os.environ | {"NEGATION_RESULTS": str(results)}
        environment |= {name: str(value) for name, value in variables.items()}
        words = [json.dumps(word) if isinstance(word, dict) else str(word) for word in arguments]
        command = [sys.executable, "-m", "benchmarks", *words]
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr[-3000:]
        assert bool(done.returncode) == fails, done.stderr[-3000:]
        return done

    return run
