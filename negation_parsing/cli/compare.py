"""Test whether two systems differ, by a paired bootstrap over the sentences."""

from argparse import ArgumentParser, Namespace

from negation_parsing.cli import options, score
from negation_parsing.scoring import compare


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", help=options.CORPUS_HELP)
    parser.add_argument("a", help="one system's output, such as a baseline's")
    parser.add_argument("b", help="the other's; differences are B less A")
    score.add_suite_options(parser)
    score.add_common_options(parser)


def run(arguments: Namespace) -> None:
    with score.no_cycle_collection():
        comparison = compare(
            arguments.gold,
            arguments.a,
            arguments.b,
            suite=arguments.suite or "extended",
            as_published=arguments.as_published,
            samples=arguments.samples,
            seed=arguments.seed,
            phenomenon=arguments.phenomenon,
            mapping=arguments.mapping,
        )
    score.show(comparison, arguments.json)
