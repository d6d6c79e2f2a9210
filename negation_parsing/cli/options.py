"""Options that several subcommands take."""

from argparse import ArgumentParser

from negation_parsing.mappings import DEFAULT_MAPPING

CORPUS_HELP = "a file or folder in any format; #train, #dev or #test after it picks a split"


def add_mapping(parser: ArgumentParser, purpose: str = "how to decode a graph file") -> None:
    parser.add_argument(
        "--mapping", default=DEFAULT_MAPPING, help=f"{purpose} (default: %(default)s)"
    )


def add_trees(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trees",
        metavar="FILE",
        help="for the syntactic mappings: a CoNLL-U file, or a UD parser's archive",
    )
