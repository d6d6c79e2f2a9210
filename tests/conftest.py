import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def corpora():
    """The folder of the real corpora."""
    if not os.environ.get("NEGATION_DATA"):
        pytest.skip("NEGATION_DATA is not set")
    return Path(os.environ["NEGATION_DATA"]).resolve()


@pytest.fixture(scope="session")
def cli():
    """Runs `negation-parsing`, which must succeed, or with `fails` give one clean error."""

    def run(*arguments, fails=False, **options):
        command = [Path(sys.executable).with_name("negation-parsing"), *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert bool(result.returncode) == fails, result.stderr
        return result

    return run
