"""The ``negation-parsing`` command. A subcommand is a module, imported only when it runs.

Each has ``add_arguments(parser)`` and ``run(arguments)``, and its docstring is its help.
"""

import argparse
import atexit
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from negation_parsing import __version__
from negation_parsing.cli import streams
from negation_parsing.common import signals
from negation_parsing.errors import InputError, explain_missing, require_training

PROGRAM = "negation-parsing"
COMMANDS = {
    "annotate": "mark negation in text, JSON Lines, CSV or a corpus",
    "export": "write a fast model, which needs no torch",
    "bulk": "annotate large JSON Lines or Parquet files on Ray",
    "view": "review flags, or draw scopes, graphs and errors, on a page",
    "summary": "say what is most often negated in a collection, or count verdicts",
    "score": "score a system's output against gold",
    "compare": "test whether two systems differ",
    "errors": "break a system's errors down by kind",
    "learn": "teach a packaged model your corrections of entities' flags",
    "download": "fetch the corpora and verify them",
    "stats": "count a corpus's sentences and negations",
    "convert": "write a corpus in another format or annotation scheme",
    "rules": "give cues their scopes by rule, from constituency trees",
    "init": "copy the training configs and the sample corpus into a folder",
    "build-model": "download, train, export and evaluate a model from a recipe",
    "check-device": "train each kind of model on a GPU, and compare it with the CPU",
    "install-training": "add AllenNLP and torch to this environment",
    "install-parser": "compile the BLLIP parser, for the scope rules, and fetch its model",
}
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_NEED_TRAINING = ("check-device", "export", "learn")


def main(argv: Sequence[str] | None = None) -> int:
    with signals.unwinding() as received:
        try:
            streams.prepare()
            _run(sys.argv[1:] if argv is None else argv)
        except BaseException as error:
            # An interrupted import can end in any exception, so the signal is what counts.
            if received:
                return 128 + received[0]
            return _report(error)
        finally:
            streams.drop_unwritable_output()
    return 0


def note(message: str) -> None:
    """Tell the user something, if there is anything, apart from the command's output."""
    if message:
        print(f"{PROGRAM}: {streams.spell_out_controls(message)}", file=sys.stderr)


def _run(argv: Sequence[str]) -> None:
    chosen = argv[0] if argv else ""
    arguments = _parser(chosen).parse_args(argv)
    if chosen in _NEED_TRAINING:
        require_training(chosen)
    if getattr(arguments, "include_package", None):
        from negation_parsing.cli.options import import_packages  # It imports this module.

        import_packages(arguments)
    # Otherwise, collecting cycles takes a fifth of a job that holds a long list of terms.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    arguments.run(arguments)
    sys.stdout.flush()


def _report(error: BaseException) -> int:
    """The exit status, after one message. An error that is our own fault keeps its traceback."""
    if isinstance(error, KeyboardInterrupt):
        return 130
    if isinstance(error, BrokenPipeError):
        # The reader, such as `head`, has all it wants.
        return 141
    if isinstance(error, ModuleNotFoundError):
        error = explain_missing(error) or error
    if isinstance(error, OSError) and error.filename:
        note(f"error: {error.filename}: {error.strerror}")
    elif isinstance(error, InputError | OSError):
        note(f"error: {error}")
    else:
        raise error
    return 1


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(streams.spell_out_controls(message))


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog=PROGRAM, description="Find, convert and score negation cues, scopes and events."
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name == chosen:
            module = import_module(f"{__name__}.{name.replace('-', '_')}")
            command.description = module.__doc__
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
