"""Measure, record and rerun the figures in the docs. Run this from the top of the checkout."""

import argparse
import subprocess
import sys
from importlib import import_module

from negation_parsing.common import signals
from negation_parsing.errors import InputError, explain_missing

# Each command's module and summary. A module has `add_arguments` and `run`, and is imported on use.
COMMANDS = {
    "run": ("training.command", "train and record a config or a set of experiments"),
    "rerun": ("training.rerun", "train a recorded table's runs again, stating the cost first"),
    "rebuild": ("rebuild", "write a recorded run's test predictions as a corpus file"),
    "teach": ("training.teach", "label raw text for self-training, by a vote of three models"),
    "tables": ("tables.command", "rewrite the docs' tables and plots from the records"),
    "packaged": ("packaged.corpora", "a packaged model on its corpus"),
    "entities": ("packaged.entities", "its entity flags, beside negspacy and medspaCy"),
    "calibration": ("packaged.calibration", "its confidence against how often it is right"),
    "learning": ("packaged.learning", "what `learn` gains, and what it forgets"),
    "packaged-languages": ("packaged.languages", "each language's speed, and Spanish flags"),
    "cohort": ("speed.cohort", "from files to a table of verdicts, beside medspaCy"),
    "speed": ("speed.side_by_side", "words a second, beside negspacy and medspaCy"),
    "front-ends": ("speed.front_ends", "words a second of each front end, on one core and two"),
    "extreme-inputs": ("speed.extreme_inputs", "time on extreme inputs, at two sizes"),
    "scaling": ("speed.scaling", "time and memory of `annotate` as its input grows"),
    "trimming": ("speed.trimming", "what trimming saves of a vocabulary, and the words it changes"),
    "scoring-speed": ("speed.scoring", "time of `score` as its input grows"),
    "recipe-scores": ("papers.best_scores", "the best system's scores, with intervals"),
    "language-scores": ("papers.language_scores", "the Norwegian and Spanish models' scores"),
    "sineva-findings": ("papers.sineva_findings", "test the findings of Sineva's thesis"),
    "yoshida-findings": ("papers.yoshida_findings", "test the findings of Yoshida et al."),
    "ceilings": ("papers.ceilings", "the negations that each mapping cannot represent"),
    "language-fit": ("papers.language_fit", "how each language's rules and affixes fit a corpus"),
    "scope-rules": ("papers.scope_rules", "the scope rules, beside their published scores"),
    "scope-conversion": ("papers.scope_conversion", "how well conversion restores a scope"),
}


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    subparsers = parser.add_subparsers(metavar="NAME", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary)
        if words[:1] == [name]:
            module = import_module(f"benchmarks.{module_name}")
            subparser.description = module.__doc__
            subparser.set_defaults(run=module.run)
            module.add_arguments(subparser)
    return parser.parse_args(words)


def main(words: list[str]) -> None:
    try:
        arguments = parse(words)
        with signals.unwinding() as received:
            try:
                arguments.run(arguments)
            except KeyboardInterrupt:
                sys.exit(128 + received[0] if received else 130)
    except ModuleNotFoundError as error:
        advice = explain_missing(error)
        if advice is None:
            raise
        sys.exit(f"error: {advice}")
    except (InputError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])
