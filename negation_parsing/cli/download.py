"""Fetch the corpora and verify them. Run it again to resume, or to check what is there."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from negation_parsing.cli import note
from negation_parsing.common.files import DATA_VARIABLE
from negation_parsing.corpora.detection import data_folder
from negation_parsing.corpora.distributions import DISTRIBUTIONS, NEGATION_CORPORA
from negation_parsing.corpora.downloading import download
from negation_parsing.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        help=f"where the corpora go (default: ${DATA_VARIABLE}, or else data)",
    )
    for option, purpose in (
        ("--also", f"fetch this besides {', '.join(NEGATION_CORPORA)}"),
        ("--only", "fetch this instead of those"),
    ):
        parser.add_argument(
            option,
            action="append",
            default=[],
            choices=list(DISTRIBUTIONS),
            type=str.lower,
            help=f"{purpose}; may be repeated",
        )
    parser.add_argument(
        "--mirror", metavar="URL", help="a server laid out like DIR, to use in place of GitHub"
    )


def run(arguments: Namespace) -> None:
    mirror = arguments.mirror
    if mirror is not None and not mirror.lower().startswith(("http://", "https://")):
        raise InputError(f"--mirror must start with http:// or https://, unlike {mirror!r}")
    root = Path(arguments.folder or data_folder())
    if root.exists() and not root.is_dir():
        raise InputError("this is a file; name a folder for the corpora", str(root))
    for name in dict.fromkeys([*(arguments.only or NEGATION_CORPORA), *arguments.also]):
        distribution = DISTRIBUTIONS[name]
        print(f"{distribution.credit}\n  terms: {distribution.terms}", flush=True)
        files, folder = distribution.files(mirror), root / distribution.folder
        fetched = download(files, folder, note)
        print(f"  {folder}: {len(files)} files verified, {fetched} of them fetched now", flush=True)
    if root.resolve() != Path(data_folder()).resolve():
        note(f"set {DATA_VARIABLE}={root.resolve()} so that the training configs find the corpora")
