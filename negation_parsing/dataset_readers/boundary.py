"""Bad input ends AllenNLP's commands as it ends ours: with one message and no traceback."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from allennlp.common.checks import ConfigurationError

from negation_parsing.errors import InputError


class FatalInputError(InputError, SystemExit):
    """Ends the `allennlp` command with its message. It is never raised in another program."""

    def __init__(self, cause: str, location: str = "") -> None:
        super().__init__(cause, location)
        self.code = f"error: {self}"


@contextmanager
def without_traceback(location: str = "") -> Iterator[None]:
    """Under the `allennlp` command, end with a bad input's message and no traceback.

    Python callers get the error itself, since a `SystemExit` would stop their event loop.
    """
    try:
        yield
    except InputError as error:
        kind = FatalInputError if _is_in_allennlp_command() else InputError
        raise kind(error.cause, error.location or location) from None
    except ConfigurationError as error:
        if _is_in_allennlp_command():
            raise FatalInputError(error.message, location) from None
        raise


def _is_in_allennlp_command() -> bool:
    """Whether `allennlp.commands.main` is among our callers. It has no hook for errors."""
    callers = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(None))
    return "allennlp.commands" in callers
