"""Count a system's errors by kind of error and of cue, and list the sentences behind each count.

With --entities, it lists the flags that are missed or spurious, each in its context.
"""

from argparse import ArgumentParser, Namespace

from negation_parsing.annotation import FLAGS
from negation_parsing.cli import flag_scoring, options, score
from negation_parsing.errors import InputError
from negation_parsing.scoring import break_down
from negation_parsing.scoring.breakdown import CUE_KINDS, ERROR_KINDS
from negation_parsing.scoring.recorded import is_recorded_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", help=options.CORPUS_HELP)
    system = parser.add_argument(
        "system", help="the same sentences, in any format; or a recorded run, which needs no GOLD"
    )
    system.required = False
    parser.add_argument(
        "--kind",
        action="append",
        choices=ERROR_KINDS,
        metavar="KIND",
        help="list only this kind of error, one of %(choices)s; repeatable",
    )
    parser.add_argument(
        "--cue-kind", action="append", choices=CUE_KINDS, help="list only this kind of cue"
    )
    parser.add_argument(
        "--flag", action="append", choices=FLAGS, help="with --entities: list only this flag"
    )
    parser.add_argument("--limit", type=int, help="list at most this many sentences for each count")
    score.add_common_options(parser)


def run(arguments: Namespace) -> None:
    if (arguments.limit or 0) < 0:
        raise InputError(f"--limit must be 0 or more, not {arguments.limit}")
    if arguments.entities:
        _list_flags(arguments)
        return
    if arguments.system is None and not is_recorded_run(arguments.gold):
        raise InputError("name GOLD SYSTEM, or a recorded run's folder, or LABELS --entities KEY")
    with score.no_cycle_collection():
        breakdown = break_down(
            arguments.gold,
            arguments.system or arguments.gold,
            phenomenon=arguments.phenomenon,
            **options.corpus_settings(arguments),
        )
    kinds, cue_kinds = arguments.kind or ERROR_KINDS, arguments.cue_kind or CUE_KINDS
    score.show(breakdown.listing(kinds, cue_kinds, arguments.limit), arguments.json)


def _list_flags(arguments: Namespace) -> None:
    from negation_parsing.scoring.flag_errors import list_errors

    labelled, [texts] = flag_scoring.judged(arguments, [arguments.system])
    documents, _, locations = zip(*labelled, strict=True)
    flags = arguments.flag or FLAGS
    score.show(list_errors(documents, locations, texts, flags, arguments.limit), arguments.json)
