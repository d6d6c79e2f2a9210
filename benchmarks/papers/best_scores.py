"""Score the best system's recorded predictions, with intervals. This needs the corpora."""

import argparse
import statistics
from typing import Any

from benchmarks.papers.best_system import FULL_NEGATION, ROWS, SCOPES, Measure, Task, recorded_runs
from benchmarks.recorded_runs import read_predictions
from benchmarks.results_folder import add_record_option, write_result
from negation_parsing.scoring import break_down

RECORD = "best"
_OTHER_MEASURES = {
    FULL_NEGATION: {
        "corrected A": FULL_NEGATION._replace(as_published=False),
        "corrected B": FULL_NEGATION._replace(
            as_published=False, row=("scope_level_b", "full_negation_no_punct")
        ),
    },
    SCOPES: {
        "scope tokens": SCOPES._replace(row=("rows", "scope_tokens")),
        "with punctuation": Measure("extended", False, ("token_level", "scope_full_cue")),
    },
}
ERROR_GROUPS = {
    "Cue missed": ("missed_cue",),
    "Cue spurious": ("spurious_cue",),
    "Cue in part": ("partial_cue",),
    "Scope's left": ("scope_short_left", "scope_long_left"),
    "Scope's right": ("scope_short_right", "scope_long_right"),
    "Scope otherwise": (
        "missed_scope",
        "spurious_scope",
        "scope_gap",
        "scope_filled_gap",
        "scope_wrong_piece",
    ),
    "Event": ("missed_event", "spurious_event", "wrong_event"),
}


def _measure_row(name: str, row: Task) -> dict[str, Any]:
    gold = row.evaluation.gold()
    seeds = [read_predictions(folder) for folder in recorded_runs(name)]
    scores = row.measure.scores(gold, seeds, bootstrap=True)
    errors_by_seed = [break_down(gold, predictions).counts for predictions in seeds]
    mean_errors = {}
    for title, kinds in ERROR_GROUPS.items():
        totals = [sum(errors[kind]["total"] for kind in kinds) for errors in errors_by_seed]
        mean_errors[title] = round(statistics.fmean(totals), 1)
    return {
        "negations": sum(len(sentence.negations) for sentence in gold),
        "seeds": [row.measure.f1(gold, predictions) for predictions in seeds],
        "mean": row.measure.f1_in(scores.figures),
        "interval": row.measure.f1_in(scores.intervals),
        "beside": {
            title: other.f1(gold, *seeds) for title, other in _OTHER_MEASURES[row.measure].items()
        },
        "errors": mean_errors,
    }


def measure() -> dict[str, Any]:
    rows = {name: _measure_row(name, row) for name, row in ROWS.items() if recorded_runs(name)}
    return {"rows": rows}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    write_result(RECORD, measure(), arguments.record)
