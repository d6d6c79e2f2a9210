"""Cross-validate `learn` on a file of labelled documents. Each model is thrown away."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.results_folder import add_record_option, write_result
from benchmarks.speed.processes import our_command, run_command
from benchmarks.systems import comparing
from benchmarks.systems.models import add_model_option, export_digest
from negation_parsing.training.recipes.runs import hardware

RECORD = "learning"
_ENTITIES = "--entities", "entities"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("labels", type=Path, help="a .jsonl file of cases to learn from")
    parser.add_argument("other", type=Path, help="another, which shows what is forgotten")
    parser.add_argument("--folds", type=int, default=3, help="default: %(default)s")
    add_model_option(parser)
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    cases, model = comparing.read_file(arguments.labels), arguments.model.resolve()
    other, count = arguments.other.resolve(), arguments.folds
    folds = []
    with tempfile.TemporaryDirectory() as scratch:
        learned, unseen = Path(scratch, "learned.jsonl"), Path(scratch, "unseen.jsonl")
        for fold in range(count):
            rest = [case for number, case in enumerate(cases) if number % count != fold]
            for file, part in (learned, rest), (unseen, cases[fold::count]):
                file.write_text("".join(f"{json.dumps(case)}\n" for case in part), "utf-8")
            output = Path(scratch, str(fold))
            command = our_command("learn", learned, *_ENTITIES, "--model", model, "-o", output)
            folds.append(
                {
                    "texts": len(rest),
                    "seconds": round(run_command(command).seconds, 1),
                    "wrong": [_wrong(unseen, each) for each in (model, output)],
                    "other_negated_f1": [_negated_f1(other, each) for each in (model, output)],
                }
            )
    result = {"model_sha256": export_digest(model), "hardware": hardware(), "folds": folds}
    write_result(RECORD, result | {"files": [arguments.labels.stem, other.stem]}, arguments.record)


def _scores(labels: Path, model: Path) -> dict[str, Any]:
    command = our_command("score", labels, model, *_ENTITIES, "--json", "--samples", 1)
    return json.loads(run_command(command).output)


def _wrong(labels: Path, model: Path) -> int:
    scores = _scores(labels, model)
    return scores["entities"] - scores["entities_right"]


def _negated_f1(labels: Path, model: Path) -> float:
    return _scores(labels, model)["flags"]["negated"]["f1"]
