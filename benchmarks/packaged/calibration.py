"""Compare a model's confidence in negations with how often it is right, on a labelled corpus."""

import argparse
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks.evaluations import CORPORA
from benchmarks.results_folder import add_record_option, write_result
from benchmarks.systems.models import export_digest
from negation_parsing import Sentence, load
from negation_parsing.annotation import NEGATION
from negation_parsing.corpora import read_corpus
from negation_parsing.runtime import PACKAGED_MODEL
from negation_parsing.runtime.folder import is_export
from negation_parsing.scoring.breakdown import sentence_errors
from negation_parsing.scoring.figures import ratio

RECORD = "packaged_calibration"
_BIN_EDGES = (0.0, 0.9, 0.99, 1.0)


class Outcome(NamedTuple):
    confidence: float
    cue_right: bool
    all_right: bool


def calibration(gold: Sequence[Sentence], predictions: Sequence[Sentence]) -> dict[str, Any]:
    bins: dict[int, list[Outcome]] = {}
    for expected, found in zip(gold, predictions, strict=True):
        gold_cues = [negation.cue for negation in expected.negations]
        wrong = [error.system for error in sentence_errors(expected, found)]
        for negation in found.negations:
            assert negation.confidence is not None
            outcome = Outcome(negation.confidence, negation.cue in gold_cues, negation not in wrong)
            index = bisect_right(_BIN_EDGES[1:-1], outcome.confidence)
            bins.setdefault(index, []).append(outcome)
    rows = []
    for index, outcomes in sorted(bins.items()):
        row = {"from": _BIN_EDGES[index], "to": _BIN_EDGES[index + 1], "count": len(outcomes)}
        for key in Outcome._fields:
            row[key] = round(fmean(getattr(outcome, key) for outcome in outcomes), 4)
        rows.append(row)
    gaps = sum(row["count"] * abs(row["confidence"] - row["cue_right"]) for row in rows)
    error = ratio(gaps, sum(row["count"] for row in rows))
    return {"bins": rows, "expected_calibration_error": round(error, 4)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", nargs="?", type=Path, default=PACKAGED_MODEL, help="default: the packaged model"
    )
    parser.add_argument(
        "corpus",
        nargs="?",
        default=f"{CORPORA['conandoyle'].corpus}#dev",
        help="default: ConanDoyle-neg dev",
    )
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    gold = read_corpus(arguments.corpus)
    gold.require(NEGATION)
    predictions = list(load(arguments.model).annotate_sentences(gold))
    result = {"corpus": arguments.corpus, **calibration(gold.sentences, predictions)}
    if is_export(arguments.model):
        result["model_sha256"] = export_digest(arguments.model)
    write_result(RECORD, result, arguments.record)
