"""A cache for functions that run once for each word."""

from collections.abc import Callable
from typing import TypeVar

_MAX_KEYS = 1 << 16
# Longer strings seldom recur, and would let the cache hold much text.
_MAX_KEY_CHARACTERS = 40

_Value = TypeVar("_Value")


class Memo(dict[str, _Value]):
    """Remembers a function's results for short strings. A look-up costs far less than a call."""

    def __init__(self, function: Callable[[str], _Value]) -> None:
        self._function = function

    def __missing__(self, key: str) -> _Value:
        value = self._function(key)
        if len(self) >= _MAX_KEYS:
            self.clear()
        if len(key) <= _MAX_KEY_CHARACTERS:
            self[key] = value
        return value
