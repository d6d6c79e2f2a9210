"""Compile the BLLIP parser into the environment of this command, and download its model.

It needs a C++ compiler, which CC and CXX may name, and takes some minutes.
"""

import importlib
import os
from argparse import ArgumentParser, Namespace

from negation_parsing.cli import note
from negation_parsing.common.installing import pip_install
from negation_parsing.conversion import bllip

REQUIREMENT = "bllipparser==2021.11.7"
# One template calls `size_helper` by an old name, which compilers have begun to check though
# nothing uses it. The parser also has the keyword `register`, which C++17 removed.
COMPILER_FLAGS = "-Dsize_=size_helper -Wno-register"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--no-model", action="store_true", help="leave out the model's download")


def run(arguments: Namespace) -> None:
    flags = f"{os.environ.get('CPPFLAGS', '')} {COMPILER_FLAGS}".strip()
    pip_install([REQUIREMENT], {"CPPFLAGS": flags})
    if not arguments.no_model:
        importlib.invalidate_caches()
        bllip.provide_model()
    note("the parser is installed")
