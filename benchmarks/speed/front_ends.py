"""Time each front end on sentences, notes and reviews, start-up apart. Use an idle machine.

A FILE is a .jsonl file of cases, or raw text, which is cut into texts at line ends.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.results_folder import add_record_option, write_result
from benchmarks.speed.processes import keep_to_cores, run_command
from benchmarks.systems.comparing import read_file, sentences_of
from benchmarks.systems.models import add_model_option, export_digest
from negation_parsing.common.cores import usable_cores
from negation_parsing.common.files import read_text, split_lines
from negation_parsing.errors import InputError
from negation_parsing.training.recipes.runs import hardware

RECORD = "front_ends"
FRONT_ENDS = {
    "python": "Python API",
    "annotate": "`annotate`",
    "spacy": "spaCy",
    "pandas": "pandas",
    "bulk": "`bulk`",
}
# The words at which raw text is cut. For sentences, those texts are then split.
_INPUTS = {"sentences": 400, "notes": 400, "reviews": 80}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name in _INPUTS:
        parser.add_argument(f"--{name}", type=Path, metavar="FILE")
    parser.add_argument(
        "--words", type=int, default=100_000, help="to take of each file (default: %(default)s)"
    )
    parser.add_argument("--cores", type=int, nargs="+", default=[1, 2], help="default: 1 2")
    parser.add_argument("--only", nargs="+", choices=FRONT_ENDS, default=list(FRONT_ENDS))
    add_model_option(parser)
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    files = {name: file for name in _INPUTS if (file := getattr(arguments, name))}
    if not files:
        raise InputError("give a file for --sentences, --notes or --reviews")
    if min(arguments.words, *arguments.cores) < 1 or max(arguments.cores) > usable_cores():
        raise InputError(f"--words must be at least 1, and --cores from 1 to {usable_cores()}")
    inputs = {name: read_texts(name, file, arguments.words) for name, file in files.items()}
    result: dict[str, Any] = {"model_sha256": export_digest(arguments.model)}
    result |= {"hardware": hardware(), "inputs": {}, "rows": []}
    for name, texts in inputs.items():
        words = sum(len(text.split()) for text in texts)
        result["inputs"][name] = {"file": files[name].name, "texts": len(texts), "words": words}
    # The most cores first, since each step narrows this process's own.
    for cores in sorted(set(arguments.cores), reverse=True):
        keep_to_cores(cores)
        for front_end in arguments.only:
            print(f"{front_end}, cores: {cores}", file=sys.stderr, flush=True)
            rates = {
                name: _measure(front_end, arguments.model.resolve(), texts, cores)
                for name, texts in inputs.items()
            }
            result["rows"].append({"front_end": front_end, "cores": cores, "words_a_second": rates})
    write_result(RECORD, result, arguments.record)


def read_texts(kind: str, file: Path, words: int) -> list[str]:
    """The file's first texts, none twice, until they have `words` or the file ends."""
    texts: Iterable[str]
    if file.suffix == ".jsonl":
        texts = (case["text"] for case in read_file(file))
    else:
        texts = _cut(split_lines(read_text(file)), _INPUTS[kind])
    if kind == "sentences":
        texts = (
            each["text"] for text in texts for each in sentences_of({"text": text, "entities": []})
        )
    chosen: dict[str, None] = {}
    for text in texts:
        if words <= 0:
            break
        if text.strip() and text not in chosen:
            chosen[text] = None
            words -= len(text.split())
    if not chosen:
        raise InputError("this file has no text", str(file))
    return list(chosen)


def _cut(lines: Iterable[str], words: int) -> Iterator[str]:
    held, count = [], 0
    for line in lines:
        held.append(line)
        count += len(line.split())
        if count >= words:
            yield "\n".join(held)
            held, count = [], 0
    yield "\n".join(held)


def _measure(front_end: str, export: Path, texts: list[str], cores: int) -> float | None:
    """In a new process, so that no cache of words carries over."""
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "texts.jsonl")
        file.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), "utf-8")
        module = [sys.executable, "-m", "benchmarks.speed.front_end_calls"]
        return json.loads(run_command([*module, front_end, export, file, str(cores)]).output)
