"""Add the training stack, AllenNLP on a current torch, to the environment of this command.

It installs fixed versions, in place of any others that are there.
"""

import sys
from argparse import ArgumentParser, Namespace

from negation_parsing.cli import note
from negation_parsing.common.files import read_text
from negation_parsing.common.installing import pip_install, shipped_folder
from negation_parsing.errors import InputError

_NEWEST_PYTHON = (3, 13)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--print",
        action="store_true",
        help="only print the versions, as a requirements file to install with --no-deps",
    )


def run(arguments: Namespace) -> None:
    lock = shipped_folder("requirements") / "training.txt"
    if arguments.print:
        print(read_text(lock), end="")
        return
    if sys.version_info[:2] > _NEWEST_PYTHON:
        newest = ".".join(map(str, _NEWEST_PYTHON))
        raise InputError(f"the training stack needs Python 3.10 to {newest}")
    note(f"installing the training stack into {sys.prefix}")
    # The lock is complete, and overrides AllenNLP's version caps, so pip must not resolve it again.
    pip_install(["--no-deps", "--requirement", str(lock)])
    note("now try: negation-parsing init")
