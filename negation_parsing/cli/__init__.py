"""The ``negation-parsing`` command. A subcommand is a module, imported only when it runs.

Each has ``add_arguments(parser)`` and ``run(arguments)``, and its docstring is its help.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from negation_parsing import __version__
from negation_parsing.errors import InputError

PROGRAM = "negation-parsing"
COMMANDS = {
    "annotate": "mark negation in text, JSON Lines, CSV or a corpus",
    "export": "write a fast model, which needs no torch",
    "bulk": "annotate large JSON Lines or Parquet files on Ray",
    "view": "draw scopes, graphs and errors as a page",
    "score": "score a system's output against gold",
    "compare": "test whether two systems differ",
    "errors": "break a system's errors down by kind",
    "download": "fetch the corpora and verify them",
    "stats": "count a corpus's sentences and negations",
    "convert": "write a corpus in another format or annotation scheme",
    "rules": "give cues their scopes by rule, from constituency trees",
    "init": "copy the training configs and the sample corpus into a folder",
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = _parser(argv[0] if argv else "").parse_args(argv)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except InputError as error:
        return _fail(str(error))
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Keep Python from flushing again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    return 0


def note(message: str) -> None:
    """Tell the user something, if there is anything, apart from the command's output."""
    if message:
        print(f"{PROGRAM}: {message}", file=sys.stderr)


def _fail(message: str) -> int:
    note(f"error: {message}")
    return 1


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM, description="Find, convert and score negation cues, scopes and events."
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name == chosen:
            module = import_module(f"{__name__}.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
