"""Score a packaged model on its dev split. With --record, score test too, and keep both."""

import argparse
import json
from pathlib import Path
from typing import Any

from benchmarks.evaluations import CORPORA
from benchmarks.papers.languages import BENCHMARKS
from benchmarks.results_folder import add_record_option, results_folder, write_json
from benchmarks.systems.models import export_digest
from benchmarks.training.recording import dev_scores, record_test
from negation_parsing import InputError, load
from negation_parsing.common.files import RUNS_VARIABLE
from negation_parsing.runtime import PACKAGED_MODELS
from negation_parsing.training.recipes.runs import log_of

RECORD = "packaged"
CORPUS_OF_LANGUAGE = {"norwegian": "norec", "spanish": "nerubios"}


def record_of(language: str) -> Path:
    return results_folder() / (f"{RECORD}_{language}" if language in CORPUS_OF_LANGUAGE else RECORD)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trained-in",
        type=Path,
        metavar="RUN",
        help="the student's folder in its build, for the record of how it was trained",
    )
    parser.add_argument("--language", choices=PACKAGED_MODELS, default="english")
    parser.add_argument("--model", type=Path, metavar="EXPORT", help="in place of that language's")
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    record = record_of(arguments.language)
    arguments.model = arguments.model or PACKAGED_MODELS[arguments.language]
    if arguments.record and record.exists():
        raise InputError("this is recorded already; delete it to record a new model", str(record))
    details: dict[str, Any] = {"model_sha256": export_digest(arguments.model)}
    config = (arguments.model / "export.json").read_text(encoding="utf-8")
    if arguments.trained_in:
        training, config = _training_and_config(arguments.trained_in)
        details |= training
    model, evaluation = load(arguments.model), CORPORA["conandoyle"]
    if arguments.language in CORPUS_OF_LANGUAGE:
        evaluation = BENCHMARKS[CORPUS_OF_LANGUAGE[arguments.language]].evaluation
    details["dev"] = dev_scores(model, evaluation)
    if arguments.record:
        record_test(model, evaluation, details, config, record)
    else:
        write_json(details, "-")


def _training_and_config(student: Path) -> tuple[dict[str, Any], str]:
    """How the student was trained, and its config, without the paths of the builder's machine."""
    log = log_of(student).read_text(encoding="utf-8")
    config = (student / "config.json").read_text(encoding="utf-8")
    # The recipe's config lies in training_configs/recipes, beside the fixtures that it names.
    home = Path(json.loads(log)["config"]).parents[2]
    for folder, name in (student.resolve().parent, f"${RUNS_VARIABLE}/"), (home, ""):
        if folder.is_absolute():
            log, config = (text.replace(f"{folder}/", name) for text in (log, config))
    training = json.loads(log)
    del training["finished"]
    training["seed"] = json.loads(config).get("random_seed")
    return training, config
