"""Score the packaged model on ConanDoyle-neg dev. With --record, score test too, and keep both."""

import argparse
import json
from pathlib import Path
from typing import Any

from benchmarks.evaluations import CORPORA
from benchmarks.results_folder import add_record_option, results_folder, write_json
from benchmarks.systems.models import add_model_option, export_digest
from benchmarks.training.recording import dev_scores, record_test
from negation_parsing import InputError, load
from negation_parsing.recipes.runs import log_of

RECORD = "packaged"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trained-in",
        type=Path,
        metavar="RUN",
        help="the student's folder in its build, for the record of how it was trained",
    )
    add_model_option(parser)
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    record = results_folder() / RECORD
    if arguments.record and record.exists():
        raise InputError("this is recorded already; delete it to record a new model", str(record))
    details: dict[str, Any] = {"model_sha256": export_digest(arguments.model)}
    config = arguments.model / "export.json"
    if arguments.trained_in:
        config = arguments.trained_in / "config.json"
        details |= json.loads(log_of(arguments.trained_in).read_bytes())
        details.pop("finished")
        details["seed"] = json.loads(config.read_bytes()).get("random_seed")
    model, evaluation = load(arguments.model), CORPORA["conandoyle"]
    details["dev"] = dev_scores(model, evaluation)
    if arguments.record:
        record_test(model, evaluation, details, config, record)
    else:
        write_json(details, "-")
