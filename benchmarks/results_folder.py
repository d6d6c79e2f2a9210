"""Where records are kept, and the benchmarks whose record is one JSON file."""

import argparse
import json
import os
from pathlib import Path
from typing import Any

from negation_parsing.common.files import atomic_output
from negation_parsing.errors import InputError

ROOT = Path(__file__).resolve().parents[1]
COMMITTED_RESULTS = ROOT / "benchmarks" / "results"
RESULTS_VARIABLE = "NEGATION_RESULTS"
FORMAT_VERSION = 1


class NotRecorded(InputError):
    """A benchmark has no record."""


def results_folder() -> Path:
    """The committed records, unless $NEGATION_RESULTS names another folder."""
    return Path(os.environ.get(RESULTS_VARIABLE) or COMMITTED_RESULTS)


def add_record_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--record", action="store_true", help="keep the result for the docs")


def write_json(value: dict[str, Any], path: str | Path) -> None:
    with atomic_output(path) as stream:
        stream.write(json.dumps({"format_version": FORMAT_VERSION, **value}, indent=1) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    """A record, less its format version."""
    if not path.is_file():
        raise NotRecorded("this has not been recorded", str(path))
    value = json.loads(path.read_bytes())
    version = value.pop("format_version")
    if version != FORMAT_VERSION:
        raise InputError(f"unknown format version {version}", str(path))
    return value


def write_result(name: str, result: dict[str, Any], record: bool) -> None:
    """As the benchmark's record, or else to standard output."""
    write_json(result, results_folder() / f"{name}.json" if record else "-")


def read_result(name: str) -> dict[str, Any]:
    return read_json(results_folder() / f"{name}.json")
