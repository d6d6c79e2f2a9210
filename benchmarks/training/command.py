"""Train and record configs or sets of experiments. Skip what is recorded, and resume what broke.

Several of these may run at once on one --runs folder; each takes the next free run.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from benchmarks.results_folder import COMMITTED_RESULTS, results_folder
from benchmarks.training.jobs import ConfigJob, Workspace
from benchmarks.training.planning import SET_NAMES, add_training_options, choose_jobs, work_through
from negation_parsing.common.files import RUNS_VARIABLE, expand_folders
from negation_parsing.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("targets", nargs="+", metavar="CONFIG|SET", help=", ".join(SET_NAMES))
    parser.add_argument("--seeds", nargs="+", type=int, default=(), help="default: the usual ones")
    parser.add_argument("--only", nargs="+", default=["*"], metavar="GLOB", help="of runs' names")
    parser.add_argument("--name", help="of a single config's run; default: its name and the seed")
    parser.add_argument("--list", action="store_true", help="only say what is left, and its cost")
    parser.add_argument("--dev-only", action="store_true", help="leave test unseen; record nothing")
    parser.add_argument("--runs", type=Path, default=_usual_weights(), help="where weights go")
    parser.add_argument("--results", type=Path, default=results_folder(), help="where records go")
    add_training_options(parser)


def _usual_weights() -> Path:
    return Path(expand_folders(f"${RUNS_VARIABLE}")).resolve()


def run(arguments: argparse.Namespace) -> None:
    workspace = Workspace(
        arguments.runs.resolve(),
        arguments.results.resolve(),
        arguments.overrides,
        arguments.cuda_device,
        arguments.dev_only,
        arguments.text,
    )
    jobs = choose_jobs(arguments.targets, arguments.seeds, arguments.only)
    if arguments.name:
        if len(jobs) > 1 or not isinstance(jobs[0], ConfigJob):
            raise InputError("--name is for one config and one seed")
        jobs = [replace(jobs[0], name=arguments.name)]
    elif workspace.overrides and _uses_usual_folders(workspace):
        raise InputError(
            "--overrides changes the experiments; give them a --name, or other --runs and --results"
        )
    work_through(jobs, workspace, dry_run=arguments.list)


def _uses_usual_folders(workspace: Workspace) -> bool:
    writes_records = workspace.results == COMMITTED_RESULTS and not workspace.dev_only
    return writes_records or workspace.weights == _usual_weights()
