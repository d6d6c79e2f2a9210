"""Rebuild a recorded run's test predictions as a *SEM file, from the corpus in $NEGATION_DATA.

An OUT that ends in .jsonl is JSON Lines, and holds every phenomenon under its own name.
"""

import argparse
from pathlib import Path

from benchmarks.recorded_runs import read_all_predictions, read_predictions, read_run
from benchmarks.results_folder import results_folder
from negation_parsing.annotation import NEGATION
from negation_parsing.corpora import write_corpus


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a folder in benchmarks/results, or a path")
    parser.add_argument("output", metavar="OUT")
    parser.add_argument("--phenomenon", help="for a *SEM file; default: the run's first")
    parser.add_argument("--test", default="", metavar="LABEL", help="one of its other_tests")


def run(arguments: argparse.Namespace) -> None:
    folder = results_folder() / arguments.name
    if not folder.is_dir():
        folder = Path(arguments.name)
    if Path(arguments.output).suffix.lower() == ".jsonl":
        write_corpus(read_all_predictions(folder, arguments.test), arguments.output, "jsonl")
        return
    phenomenon = arguments.phenomenon or (read_run(folder)["phenomena"] or [NEGATION])[0]
    write_corpus(read_predictions(folder, phenomenon, arguments.test), arguments.output)
