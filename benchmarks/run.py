"""Train a config, or go on with its broken run, then score dev and test and record the result."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

import recorded
from experiment_sets import run_name
from recording import record

from negation_parsing.errors import InputError
from negation_parsing.files import RUNS_VARIABLE, expand_folders
from negation_parsing.recipes.runs import seeded, train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--name", help="default: the config's name and the seed")
    parser.add_argument("--overrides", type=json.loads, default={}, help="as in allennlp train")
    parser.add_argument(
        "--runs",
        type=Path,
        default=expand_folders(f"${RUNS_VARIABLE}"),
        help="where the weights go",
    )
    parser.add_argument("--results", type=Path, default=recorded.RESULTS)
    parser.add_argument("--dev-only", action="store_true", help="leave test unseen; record nothing")
    arguments = parser.parse_args()
    config = arguments.config
    name = arguments.name or run_name(config, arguments.seed)
    if (arguments.results / name).exists():
        sys.exit(f"{name} is already recorded")
    os.environ[RUNS_VARIABLE] = str(arguments.runs)
    folder = arguments.runs / name
    try:
        training = train(config, seeded(arguments.overrides, arguments.seed), folder)
        if not arguments.dev_only:
            record(folder, arguments.results / name, training)
    except (InputError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
