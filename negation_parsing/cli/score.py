"""Score a system's output against gold. Several systems give the mean and the spread.

A recorded run's folder can stand for a system, and then needs no GOLD before it.
With --entities, it gives each flag's precision, recall and F1 on labelled entities.
"""

import gc
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from negation_parsing.cli import flag_scoring, note, options
from negation_parsing.cli.streams import spell_out_controls
from negation_parsing.common.files import print_result
from negation_parsing.errors import InputError
from negation_parsing.scoring import Breakdown, Comparison, Scores, score
from negation_parsing.scoring.recorded import is_recorded_run
from negation_parsing.scoring.resampling import SAMPLES, SEED, Bootstrap
from negation_parsing.scoring.suites import SUITES

if TYPE_CHECKING:
    from negation_parsing.scoring.flags import FlagReport

# The control characters that JSON does not escape. A terminal would obey them.
_RAW_IN_JSON = re.compile(r"[\x7f-\x9f]")


def add_arguments(parser: ArgumentParser) -> None:
    gold = parser.add_argument("gold", help=options.CORPUS_HELP)
    systems = parser.add_argument("system", nargs="+", help="the same sentences, in any format")
    # -g and -s can stand in. Optional `nargs` would forbid an option between the two names.
    gold.required = systems.required = False
    parser.add_argument(
        "-g", metavar="GOLD", help="gold, as the *SEM 2012 script takes it; implies its suite"
    )
    parser.add_argument("-s", metavar="SYSTEM", action="append", help="the system, likewise")
    parser.add_argument("--bootstrap", action="store_true", help="add 95%% confidence intervals")
    parser.add_argument(
        "--recall",
        type=flag_scoring.share,
        metavar="SHARE",
        help="with --entities: find each flag's threshold for this recall, such as 0.95",
    )
    add_suite_options(parser)
    add_common_options(parser)


def add_suite_options(parser: ArgumentParser) -> None:
    parser.add_argument("--suite", choices=SUITES, help="which scores (default: extended)")
    parser.add_argument(
        "--as-published",
        action="store_true",
        help="reproduce the published scorer's faults, as the official suite always does",
    )
    parser.add_argument(
        "--samples", type=int, default=SAMPLES, help="bootstrap samples (default: %(default)s)"
    )
    parser.add_argument(
        "--seed", type=int, default=SEED, help="the bootstrap's seed (default: %(default)s)"
    )


def add_common_options(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    flag_scoring.add_arguments(parser)
    options.add_phenomenon(parser, "what to score")
    options.add_reading(parser)


def run(arguments: Namespace) -> None:
    if arguments.entities:
        _score_flags(arguments)
        return
    if arguments.recall or arguments.threshold:
        raise InputError("--recall and --threshold are for labelled entities; add --entities KEY")
    named = [arguments.gold, *(arguments.system or ())] if arguments.gold else []
    if is_recorded_run(arguments.gold):
        named.insert(0, arguments.gold)
    flagged = [arguments.g, *arguments.s] if arguments.g and arguments.s else []
    if len(named or flagged) < 2 or (named and (arguments.g or arguments.s)):
        raise InputError(
            "name GOLD SYSTEM, or -g GOLD -s SYSTEM, or a recorded run's folder, "
            "or LABELS --entities KEY"
        )
    with no_cycle_collection():
        scores = score(
            *(named or flagged),
            suite=arguments.suite or ("official" if flagged else "extended"),
            as_published=arguments.as_published,
            bootstrap=arguments.bootstrap,
            samples=arguments.samples,
            seed=arguments.seed,
            phenomenon=arguments.phenomenon,
            **options.corpus_settings(arguments),
        )
    show(scores, arguments.json)
    if scores.suite == "official" and not arguments.json:
        note("the headline row is Full negation")
        note(f"signature: {scores.signature}")


def _score_flags(arguments: Namespace) -> None:
    from negation_parsing.scoring.flags import score_flags

    if not arguments.gold or len(arguments.system or ()) > 1:
        raise InputError("name LABELS and at most one system; compare takes two")
    _, [texts] = flag_scoring.judged(arguments, arguments.system or [None])
    bootstrap = Bootstrap(arguments.samples, arguments.seed)
    show(score_flags(texts, bootstrap, arguments.recall), arguments.json)


def show(result: "Scores | Comparison | Breakdown | FlagReport", as_json: bool) -> None:
    for remark in result.notes:
        note(remark)
    if as_json:
        print_result(_RAW_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", result.as_json()))
    else:
        print_result(spell_out_controls(result.as_text()))


@contextmanager
def no_cycle_collection() -> Iterator[None]:
    """Sentences hold no cycles, and searching them for some takes as long as reading them."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
