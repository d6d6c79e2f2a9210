"""Classes by name, for the parts that users can extend without AllenNLP."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from negation_parsing.errors import InputError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_Class = TypeVar("_Class", bound=type)


def registering(registry: dict[str, Any], name: str) -> Callable[[_Class], _Class]:
    """A class decorator that puts its class in `registry` as `name`."""

    def add(registered: _Class) -> _Class:
        registry[name] = registered
        return registered

    return add


def load_entry_point(entry_point: "EntryPoint", base: type, noun: str) -> Any:
    """The subclass of `base` that an installed package offers. Messages call it a `noun`."""
    try:
        loaded = entry_point.load()
    except (ImportError, AttributeError) as error:
        raise InputError(f"the {noun} {entry_point.name!r} cannot be loaded: {error}") from None
    if not (isinstance(loaded, type) and issubclass(loaded, base)):
        raise InputError(f"{entry_point.value} is not a subclass of {base.__name__}")
    return loaded
