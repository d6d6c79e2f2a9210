"""Test whether two systems differ, by a paired bootstrap over the sentences or texts.

A recorded run's folder can stand for a system, and as A it needs no GOLD before it.
"""

from argparse import ArgumentParser, Namespace

from negation_parsing.cli import flag_scoring, options, score
from negation_parsing.errors import InputError
from negation_parsing.scoring import compare
from negation_parsing.scoring.recorded import is_recorded_run
from negation_parsing.scoring.resampling import Bootstrap


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", help=options.CORPUS_HELP)
    parser.add_argument("a", help="one system's output, such as a baseline's")
    last = parser.add_argument("b", help="the other's; differences are B less A")
    # Optional `nargs` would forbid an option between the names.
    last.required = False
    score.add_suite_options(parser)
    score.add_common_options(parser)


def run(arguments: Namespace) -> None:
    systems = [arguments.a, arguments.b]
    if arguments.entities:
        from negation_parsing.scoring.flags import compare_flags

        _, (first, second) = flag_scoring.judged(arguments, systems)
        bootstrap = Bootstrap(arguments.samples, arguments.seed)
        score.show(compare_flags(first, second, bootstrap), arguments.json)
        return
    if arguments.b is None:
        if not is_recorded_run(arguments.gold):
            raise InputError("name GOLD A B, or the folders of two recorded runs")
        systems = [arguments.gold, arguments.a]
    with score.no_cycle_collection():
        comparison = compare(
            arguments.gold,
            systems[0],
            systems[1],
            suite=arguments.suite or "extended",
            as_published=arguments.as_published,
            samples=arguments.samples,
            seed=arguments.seed,
            phenomenon=arguments.phenomenon,
            **options.corpus_settings(arguments),
        )
    score.show(comparison, arguments.json)
