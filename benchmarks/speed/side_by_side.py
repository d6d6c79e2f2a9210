"""Time our model, medspaCy and negspacy on the same texts, on one core. Use an idle machine.

Ours writes all instances as JSON lines. The peers are given the entities, and flag them.
"""

import argparse
import json
import math
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.results_folder import add_record_option, write_result
from benchmarks.speed.processes import Finished, keep_to_cores, our_command, run_command
from benchmarks.systems import comparing
from benchmarks.systems.comparing import LARGE, PACKAGED, System
from benchmarks.systems.models import export_digest
from benchmarks.systems.peers import MEDSPACY, NEGSPACY, PEERS, WITH_SENTENCIZER, Case
from benchmarks.systems.worker import WARM_UP
from negation_parsing.errors import InputError
from negation_parsing.training.recipes.runs import hardware

RECORD = "side_by_side"
# Kept apart, so that a new packaged model can be timed without training the large one again.
LARGE_RECORD = "large_speed"
# How many sentences are timed a call each. They are spread evenly over the texts.
_SENTENCES = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    comparing.add_comparison_options(parser)
    parser.add_argument("--large", type=Path, metavar="EXPORT", help="time this large hybrid")
    parser.add_argument(
        "--large-every",
        type=int,
        default=5,
        metavar="N",
        help="give the large hybrid every Nth text of each file (default: %(default)s)",
    )
    parser.add_argument("--repeats", type=int, default=3, help="default: %(default)s")
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    if min(arguments.repeats, arguments.large_every) < 1:
        raise InputError("--repeats and --large-every must be at least 1")
    files = comparing.read_cases(arguments.cases, arguments.only)
    export = arguments.large or arguments.model
    result: dict[str, Any] = {"model_sha256": export_digest(export)}
    systems = [
        comparing.our_system(LARGE if arguments.large else PACKAGED, export),
        *comparing.peer_systems(arguments.peers_python, NEGSPACY, MEDSPACY, WITH_SENTENCIZER),
    ]
    texts = {}
    for system in systems:
        step = arguments.large_every if system.title == LARGE else 1
        texts[system] = [case for cases in files.values() for case in cases[::step]]
    every_case = [case for cases in files.values() for case in cases]
    sentences = [each for case in every_case for each in comparing.sentences_of(case)]
    if not sentences:
        raise InputError("these cases have no text")
    sentences = sentences[:: math.ceil(len(sentences) / _SENTENCES)]
    result |= {"hardware": hardware(), "cores": keep_to_cores(1)}
    result |= {"files": [file.stem for file in files], "sentences": len(sentences)}
    result["systems"] = _measure(texts, sentences, arguments.repeats)
    write_result(LARGE_RECORD if arguments.large else RECORD, result, arguments.record)


def _measure(
    texts: dict[System, list[Case]], sentences: list[Case], repeats: int
) -> dict[str, Any]:
    starts: dict[System, list[Finished]] = {system: [] for system in texts}
    passes: dict[System, list[Finished]] = {system: [] for system in texts}
    rates: dict[System, list[float]] = {system: [] for system in texts}
    with tempfile.TemporaryDirectory() as scratch:
        # In turns, so that a slow spell of the machine falls on every system. Each pass has a new
        # process, so that no cache of words carries over.
        for repeat in range(1, repeats + 1):
            for system, cases in texts.items():
                print(f"{repeat} of {repeats}: {system.title}", file=sys.stderr, flush=True)
                starts[system].append(_first_answer(system, Path(scratch)))
                passes[system].append(system.work("time", cases, Path(scratch)))
                report = json.loads(system.work("time-each", sentences, Path(scratch)).output)
                rates[system].append(round(len(sentences) / report["seconds"], 1))
    return {
        system.title: _figures(cases, starts[system], passes[system])
        | {"calls_a_second": rates[system]}
        for system, cases in texts.items()
    }


def _first_answer(system: System, scratch: Path) -> Finished:
    """A whole process that answers one sentence: `annotate`, or a script for a peer."""
    if system.name in PEERS:
        return system.work("flags", [WARM_UP], scratch)
    file = scratch / "sentence.txt"
    file.write_text(WARM_UP["text"], encoding="utf-8")
    return run_command(our_command("annotate", system.name, file))


def _figures(cases: list[Case], starts: list[Finished], passes: list[Finished]) -> dict[str, Any]:
    words = sum(len(case["text"].split()) for case in cases)
    reports = [json.loads(finished.output) for finished in passes]
    return {
        "version": reports[0]["version"],
        "words": words,
        "words_a_second": [round(words / report["seconds"], 1) for report in reports],
        "peak_megabytes": max(finished.peak_megabytes for finished in passes),
        "first_answer_seconds": [round(finished.seconds, 3) for finished in starts],
        "first_answer_megabytes": max(finished.peak_megabytes for finished in starts),
    }
