"""Bad input ends AllenNLP's commands as it ends ours: with one message and no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

from negation_parsing.errors import InputError


class FatalInputError(InputError, SystemExit):
    """Python code can catch this as an `InputError`; uncaught, it exits with its message."""

    def __init__(self, cause: str, location: str = "") -> None:
        super().__init__(cause, location)
        self.code = f"error: {self}"


@contextmanager
def without_traceback(location: str = "") -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FatalInputError(error.cause, error.location or location) from None
