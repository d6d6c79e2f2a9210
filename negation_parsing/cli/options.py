"""Options that several subcommands take."""

import json
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from importlib import import_module
from typing import TYPE_CHECKING, Any

from negation_parsing.annotation import NEGATION
from negation_parsing.cli import note
from negation_parsing.documents.records import ERROR
from negation_parsing.errors import InputError
from negation_parsing.mappings import DEFAULT_MAPPING
from negation_parsing.text.languages import SHIPPED, names_file

if TYPE_CHECKING:
    from negation_parsing.corpora import Corpus

CORPUS_HELP = "a file or folder in any format; #train, #dev or #test after it picks a split"


def add_mapping(parser: ArgumentParser, purpose: str = "how to decode a graph file") -> None:
    parser.add_argument(
        "--mapping", default=DEFAULT_MAPPING, help=f"{purpose} (default: %(default)s)"
    )


def add_reading(
    parser: ArgumentParser, mapping_purpose: str = "how to decode a graph file"
) -> None:
    """The options that say how to read a corpus."""
    add_mapping(parser, mapping_purpose)
    add_brat_types(parser)
    add_language(parser, "how to split text that has no tokens, and which affixes can be cues")
    add_packages(parser)


def corpus_settings(arguments: Namespace) -> dict[str, Any]:
    """The options of `add_reading`, as keywords for `read_corpus` and the scorers."""
    return {name: getattr(arguments, name) for name in ("mapping", "brat_types", "language")}


def read_corpus(name: str, arguments: Namespace) -> "Corpus":
    """Read a corpus as the options of `add_reading` say, and report what was left out."""
    from negation_parsing import corpora  # Commands that read no corpus need not wait for this.

    corpus = corpora.read_corpus(name, **corpus_settings(arguments))
    note(corpus.dropped_report())
    return corpus


def add_language(parser: ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--language",
        metavar="NAME",
        help=f"{purpose}: {', '.join(SHIPPED)} or a JSON file (default: english)",
    )


def language_file(arguments: Namespace) -> str | None:
    return arguments.language if names_file(arguments.language) else None


def add_brat_types(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--brat-types",
        metavar="NAME=MEANING,...",
        help="what a brat corpus's own types mean, as in NegCue=negation,Xcope=scope; "
        "or a JSON file that says so",
    )


def add_phenomenon(parser: ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--phenomenon",
        default=NEGATION,
        type=str.lower,
        metavar="NAME",
        help=f"{purpose}, such as speculation (default: %(default)s)",
    )


def add_trees(parser: ArgumentParser, other_use: str = "") -> None:
    parser.add_argument(
        "--trees",
        metavar="FILE",
        help=f"for the syntactic mappings: a CoNLL-U file, or a UD parser's archive{other_use}",
    )


def add_parser_workers(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workers",
        type=count,
        metavar="N",
        help="processes for the constituency parser (default: one for each core)",
    )


def add_annotating(parser: ArgumentParser) -> None:
    parser.add_argument("--text-column", metavar="NAME", help="the column or JSON key to read")
    parser.add_argument(
        "--on-error",
        choices=("stop", "record"),
        default="stop",
        help="at a bad record: stop (default), or write the error in its place and go on",
    )
    parser.add_argument(
        "--no-gate", action="store_true", help="have an export read every sentence, as archives do"
    )
    add_packages(parser)


def add_thresholds(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--threshold",
        type=_threshold,
        action="append",
        default=[],
        metavar="FLAG=SCORE",
        help="the score above which a flag is true, as in negated=0.2 (default: 0.5); repeatable",
    )


def _threshold(text: str) -> tuple[str, float]:
    flag, _, score = text.partition("=")
    try:
        return flag.strip().lower(), float(score)
    except ValueError:
        raise ArgumentTypeError("expected a flag and a score, as in negated=0.2") from None


def note_unanswered(counts: Counter[str]) -> None:
    """Takes the counts of `counting_unanswered`."""
    for reason, count in counts.most_common():
        if reason == ERROR:
            note(f'bad records, with an "error" in place of an answer: {count}')
        else:
            note(f"{count:,} text{'s were' if count > 1 else ' was'} not read: {reason}")


def add_packages(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--include-package",
        action="append",
        default=[],
        metavar="MODULE",
        help="import a module that registers your own format, mapping or model parts",
    )


def import_packages(arguments: Namespace) -> None:
    # As with AllenNLP's option, the module may lie in the current folder.
    if arguments.include_package and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    for module in arguments.include_package:
        try:
            import_module(module)
        except ImportError as error:
            raise InputError(str(error), f"--include-package {module}") from None


def count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)


def overrides(text: str) -> dict[str, Any]:
    try:
        given = json.loads(text)
    except ValueError:
        given = None
    if not isinstance(given, dict):
        raise InputError('--overrides takes a JSON object, such as {"trainer.num_epochs": 2}')
    return given
