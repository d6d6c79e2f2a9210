"""Options that several subcommands take."""

from argparse import ArgumentParser, ArgumentTypeError

from negation_parsing.mappings import DEFAULT_MAPPING

CORPUS_HELP = "a file or folder in any format; #train, #dev or #test after it picks a split"


def add_mapping(parser: ArgumentParser, purpose: str = "how to decode a graph file") -> None:
    parser.add_argument(
        "--mapping", default=DEFAULT_MAPPING, help=f"{purpose} (default: %(default)s)"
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
        type=_count,
        metavar="N",
        help="processes for the constituency parser (default: one for each core)",
    )


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)
