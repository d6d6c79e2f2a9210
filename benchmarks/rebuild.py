"""Rebuild a recorded run's test predictions as a *SEM file, from the corpus in $NEGATION_DATA.

An OUT that ends in .jsonl is JSON Lines, and holds every phenomenon under its own name.
"""

import argparse
import sys
from pathlib import Path

# Python puts this script's folder on the path, but the package is found from the folder above.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.recorded_runs import read_all_predictions, read_predictions, read_run
from benchmarks.results_folder import results_folder
from negation_parsing.annotation import NEGATION
from negation_parsing.corpora import write_corpus
from negation_parsing.errors import InputError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", metavar="NAME", help="a folder in benchmarks/results, or a path")
    parser.add_argument("output", metavar="OUT")
    parser.add_argument("--phenomenon", help="for a *SEM file; default: the run's first")
    parser.add_argument("--test", default="", metavar="LABEL", help="one of its other_tests")
    arguments = parser.parse_args()
    folder = results_folder() / arguments.name
    if not folder.is_dir():
        folder = Path(arguments.name)
    try:
        if Path(arguments.output).suffix.lower() == ".jsonl":
            write_corpus(read_all_predictions(folder, arguments.test), arguments.output, "jsonl")
            return
        phenomenon = arguments.phenomenon or (read_run(folder)["phenomena"] or [NEGATION])[0]
        write_corpus(read_predictions(folder, phenomenon, arguments.test), arguments.output)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
