"""The one exception that stands for a mistake in what the user gave us."""

from importlib import import_module
from typing import Any


class InputError(ValueError):
    """Bad input. The message names the place, such as ``dev.txt:12``, and the cause."""

    def __init__(self, cause: str, location: str = "") -> None:
        super().__init__(f"{location}: {cause}" if location else cause)
        self.cause = cause
        self.location = location

    def at(self, location: str) -> "InputError":
        """The same error, placed at `location` unless it already has a place."""
        return InputError(self.cause, self.location or location)


def missing_extra(module: str, extra: str) -> InputError:
    return InputError(f"this needs {module}; install it, or negation_parsing[{extra}]")


def import_extra(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise missing_extra(module, extra) from None
