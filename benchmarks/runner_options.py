"""The options of the commands that train sets of runs."""

import argparse
import json
import os
import sys
from pathlib import Path

import recorded

from negation_parsing.files import RUNS_VARIABLE, expand_folders

ROOT = Path(__file__).resolve().parents[1]


def add_runs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cuda-device", type=int, help="train and test on this GPU")
    parser.add_argument("--overrides", type=json.loads, default={}, help="as in allennlp train")
    parser.add_argument(
        "--runs", type=Path, default=expand_folders(f"${RUNS_VARIABLE}"), help="where weights go"
    )


def enter(runs: Path) -> Path:
    """The absolute form of `runs`, which the configs will now find."""
    # Records name their configs from the top of the checkout.
    if Path.cwd() != ROOT:
        sys.exit("error: run this from the top folder of the checkout")
    os.environ[RUNS_VARIABLE] = str(runs.resolve())
    return runs.resolve()


def parse(parser: argparse.ArgumentParser) -> argparse.Namespace:
    parser.add_argument("--seeds", nargs="+", type=int, help="default: each experiment's own")
    parser.add_argument("--only", nargs="+", default=["*"], metavar="GLOB", help="of runs' names")
    parser.add_argument("--list", action="store_true", help="only say what is left to do")
    add_runs(parser)
    parser.add_argument("--results", type=Path, default=recorded.RESULTS)
    arguments = parser.parse_args()
    usual = {Path(parser.get_default("runs")).resolve(), recorded.RESULTS}
    arguments.runs, arguments.results = enter(arguments.runs), arguments.results.resolve()
    if arguments.overrides and usual & {arguments.runs, arguments.results}:
        parser.error(
            "--overrides changes the experiments; give them their own --runs and --results"
        )
    return arguments
