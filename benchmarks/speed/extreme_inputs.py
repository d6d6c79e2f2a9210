"""Time inputs that could take without bound, at one size and at ten times that, on one core."""

import argparse
import os
import random
import string
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.results_folder import add_record_option, write_result
from benchmarks.speed import processes
from benchmarks.systems.models import add_model_option, export_digest
from negation_parsing.training.recipes.runs import hardware

RECORD = "extreme_inputs"

_LIMIT_SECONDS = 60
# Long enough for the model to have loaded and be at work.
_SECONDS_BEFORE_INTERRUPT = 3
_FINDINGS = ("fever", "dry cough", "chest pain", "asthma", "colon cancer", "rash", "stroke")
_NOTE_LINES = (
    "\nFAMILY HISTORY:",
    "\nASSESSMENT AND PLAN:",
    "- {finding}",
    "{finding}\tNo",
    "Heart rate {number}, regular",
    "She has had {finding} for {number} days, and takes two tablets at night.",
    "There is no sign of {finding}.",
    "Return if {finding} develops.",
)

Outcome = dict[str, Any]


class Setting(NamedTuple):
    model: Path
    scratch: Path

    def file_of(self, text: str) -> Path:
        file = self.scratch / "input.txt"
        file.write_text(text, encoding="utf-8")
        return file

    def annotating(self, source: Path) -> list[str]:
        output = self.scratch / "output.jsonl"
        return processes.our_command("annotate", self.model, source, "-o", output)


def _run(command: list[str], prints_seconds: bool = False) -> Outcome:
    finished = processes.run_command(command, check=False, limit_seconds=_LIMIT_SECONDS)
    seconds = finished.seconds
    if finished.status is None:
        outcome = "unfinished"
    elif finished.status < 0 or "Traceback" in finished.errors:
        outcome = "crashed"
    elif finished.status > 0:
        outcome = "refused"
    else:
        outcome = "answered"
        seconds = float(finished.output) if prints_seconds else seconds
    return {
        "outcome": outcome,
        "seconds": round(seconds, 3),
        "peak_megabytes": finished.peak_megabytes,
    }


def _repeated_cue(setting: Setting, cues: int) -> Outcome:
    return _run(setting.annotating(setting.file_of("no, " * cues)))


def _no_full_stop(setting: Setting, megabytes: int) -> Outcome:
    ten_bytes = "some word "
    return _run(setting.annotating(setting.file_of(ten_bytes * 100_000 * megabytes)))


def _long_words(setting: Setting, words: int) -> Outcome:
    chance = random.Random(1)
    text = " ".join("".join(chance.choices(string.ascii_lowercase, k=90)) for _ in range(words))
    return _run(setting.annotating(setting.file_of(text)))


def _note(megabytes: int) -> str:
    chance, lines, size = random.Random(1), [], 0
    while size < megabytes * 1_000_000:
        line = chance.choice(_NOTE_LINES)
        lines.append(line.format(finding=chance.choice(_FINDINGS), number=chance.randrange(2, 99)))
        size += len(lines[-1]) + 1
    return "\n".join(lines[:-1])


def _long_note(setting: Setting, megabytes: int) -> Outcome:
    return _run(setting.annotating(setting.file_of(_note(megabytes))))


def _long_list(setting: Setting, items: int) -> Outcome:
    lines = "".join(f"- {finding}\n" for finding in random.Random(1).choices(_FINDINGS, k=items))
    return _run(setting.annotating(setting.file_of(f"FAMILY HISTORY:\n{lines}")))


def _python_call(name: str, _: Setting, size: int) -> Outcome:
    command = [sys.executable, "-m", "benchmarks.speed.extreme_calls", name, str(size)]
    return _run(command, prints_seconds=True)


def _interrupt(setting: Setting, megabytes: int) -> Outcome:
    command = setting.annotating(setting.file_of(_note(megabytes)))
    seconds = processes.seconds_to_stop(command, _SECONDS_BEFORE_INTERRUPT, _LIMIT_SECONDS)
    if seconds is None:
        return {"outcome": "ended before it"}
    outcome = "stopped" if seconds < _LIMIT_SECONDS else "unfinished"
    return {"outcome": outcome, "seconds": round(seconds, 3)}


def _named_pipes(setting: Setting, pipes: int) -> Outcome:
    folder = setting.scratch / "notes"
    folder.mkdir()
    (folder / "note.txt").write_text("No fever.", encoding="utf-8")
    for number in range(pipes):
        os.mkfifo(folder / f"pipe{number}.txt")
    return _run(setting.annotating(folder))


class ExtremeInput(NamedTuple):
    title: str
    size: int
    measure: Callable[[Setting, int], Outcome]


INPUTS = {
    "cues": ExtremeInput("`annotate`: one sentence of *no,* N times", 500, _repeated_cue),
    "no-full-stop": ExtremeInput("`annotate`: N MB of words with no full stop", 1, _no_full_stop),
    "long-words": ExtremeInput("`annotate`: N random words of 90 letters", 1000, _long_words),
    "long-note": ExtremeInput("`annotate`: one note of N MB", 1, _long_note),
    "long-list": ExtremeInput("`annotate`: a heading over a list of N items", 5000, _long_list),
    "is-negated": ExtremeInput(
        "`is_negated` for each of a document's N negations",
        5000,
        partial(_python_call, "is_negated"),
    ),
    "official": ExtremeInput(
        "The official suite on a sentence of N cues", 3000, partial(_python_call, "official")
    ),
    "interrupt": ExtremeInput("Ctrl-C in `annotate` on one note of N MB", 3, _interrupt),
    "pipes": ExtremeInput("`annotate`: a folder with a note and N named pipes", 1, _named_pipes),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", nargs="+", choices=INPUTS, default=list(INPUTS))
    add_model_option(parser)
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    result: dict[str, Any] = {
        "model_sha256": export_digest(arguments.model),
        "hardware": hardware(),
        "cores": processes.keep_to_cores(1),
        "inputs": {},
    }
    for name in arguments.only:
        _, smaller_size, measure = INPUTS[name]
        for size in smaller_size, 10 * smaller_size:
            with tempfile.TemporaryDirectory() as scratch:
                outcome = measure(Setting(arguments.model.resolve(), Path(scratch)), size)
            result["inputs"].setdefault(name, []).append({"size": size, **outcome})
    write_result(RECORD, result, arguments.record)
