"""Score the Norwegian and Spanish runs' predictions, with intervals. This needs the corpora."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.packaged import corpora
from benchmarks.papers.languages import BENCHMARKS, Benchmark, recorded_runs
from benchmarks.recorded_runs import read_all_predictions
from benchmarks.results_folder import add_record_option, write_result
from negation_parsing.scoring import score
from negation_parsing.scoring.figures import figure_at

RECORD = "languages"


def _measure_rows(runs: Sequence[Path], benchmark: Benchmark) -> dict[str, Any]:
    gold = benchmark.evaluation.gold()
    seeds = list(map(read_all_predictions, runs))
    rows = {}
    for phenomenon in dict.fromkeys(row.phenomenon for row in benchmark.measures):
        scores = score(gold, *seeds, suite=benchmark.suite, phenomenon=phenomenon, bootstrap=True)
        by_seed = [figures for _, figures in scores.systems] or [scores.figures]
        for row in benchmark.measures:
            if row.phenomenon == phenomenon:
                f1 = (*row.row, "f1")
                rows[row.title] = {
                    "seeds": [figure_at(figures, f1) for figures in by_seed],
                    "mean": figure_at(scores.figures, f1),
                    "interval": figure_at(scores.intervals or {}, f1),
                }
    return rows


def measure() -> dict[str, Any]:
    recorded = {name: benchmark for name, benchmark in BENCHMARKS.items() if recorded_runs(name)}
    packaged = {name: corpora.record_of(each) for each, name in corpora.CORPUS_OF_LANGUAGE.items()}
    return {
        "rows": {name: _measure_rows(recorded_runs(name), each) for name, each in recorded.items()},
        "packaged": {
            name: _measure_rows([run], BENCHMARKS[name])
            for name, run in packaged.items()
            if run.exists()
        },
    }


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    write_result(RECORD, measure(), arguments.record)
