"""Train the runs behind a recorded table again, and print the new table below the recorded one.

It states the cost first, goes on where it stopped, and leaves the committed records alone.
"""

import argparse
import os
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from benchmarks.papers import best_scores, language_scores, sineva_findings, yoshida_findings
from benchmarks.results_folder import COMMITTED_RESULTS, RESULTS_VARIABLE, write_result
from benchmarks.tables.command import TABLES
from benchmarks.training.jobs import Workspace
from benchmarks.training.planning import add_training_options, choose_jobs, work_through
from negation_parsing.common.files import RUNS_VARIABLE, expand_folders
from negation_parsing.errors import InputError

# No recorded experiment has more seeds than these.
_SEEDS = range(1, 6)


class Source(NamedTuple):
    """A table's sets of runs, the names that it uses of them, and what scores their records."""

    sets: tuple[str, ...]
    only: tuple[str, ...] = ("*",)
    scoring: ModuleType | None = None


_BEST = Source(("best",), scoring=best_scores)
_YOSHIDA = Source(("yoshida-minilm", "yoshida-bert", "yoshida-roberta"), scoring=yoshida_findings)
_ON_CONANDOYLE = ("minilm-mappings", "minilm-quarter", "roberta", "thesis-minilm", "thesis-roberta")
SOURCES = {
    "best": _BEST,
    "best_errors": _BEST,
    "ablation": Source(("ablation",)),
    "candidates": Source(("candidates",)),
    "languages": Source(("languages",), scoring=language_scores),
    "transfer": Source(("transfer", "languages")),
    "conandoyle": Source(_ON_CONANDOYLE),
    "syntax_trials": Source(("syntax-trials",)),
    "reannotated": Source(("minilm-domains",), ("*_reannotated_*",)),
    "other_domains": Source(("minilm-domains",), ("*_bioscope_*", "*_sfu_*")),
    "cross_domain": Source(("minilm-domains",)),
    "gold_cues": Source(("minilm-mappings", "minilm-domains"), ("*_negbert_*",)),
    "findings": Source((*_ON_CONANDOYLE, "minilm-domains"), scoring=sineva_findings),
    "yoshida": _YOSHIDA,
    "yoshida_differences": _YOSHIDA,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", choices=SOURCES, help=", ".join(SOURCES))
    parser.add_argument("--cost", action="store_true", help="only say what it takes")
    parser.add_argument("--only", nargs="+", metavar="GLOB", help="rerun only these of its runs")
    parser.add_argument(
        "--runs",
        type=Path,
        default=Path(expand_folders(f"${RUNS_VARIABLE}"), "rerun"),
        help="where weights and new records go (default: %(default)s)",
    )
    add_training_options(parser)


def run(arguments: argparse.Namespace) -> None:
    source, table = SOURCES[arguments.table], TABLES[arguments.table]
    candidates = choose_jobs(source.sets, _SEEDS, arguments.only or source.only)
    jobs = [job for job in candidates if job.is_recorded(COMMITTED_RESULTS)]
    if not jobs:
        raise InputError("--only matches none of this table's runs")
    weights = arguments.runs.resolve()
    workspace = Workspace(
        weights,
        weights / "results",
        arguments.overrides,
        arguments.cuda_device,
        text=arguments.text,
    )
    work_through(jobs, workspace, dry_run=arguments.cost)
    if arguments.cost:
        return
    os.environ[RESULTS_VARIABLE] = str(COMMITTED_RESULTS)
    print(f"\nAs recorded:\n\n{table()}")
    os.environ[RESULTS_VARIABLE] = str(workspace.results)
    if source.scoring:
        write_result(source.scoring.RECORD, source.scoring.measure(), record=True)
    print(f"Rerun, with its records in {workspace.results}:\n\n{table()}")
