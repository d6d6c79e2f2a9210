"""What a mapping between negations and dependency graphs is, and the registry of mappings."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar

from negation_parsing.annotation import Negation, Sentence
from negation_parsing.errors import InputError
from negation_parsing.mappings.affixes import Affixes

Graph = dict[tuple[int, int], str]
"""The label of each (head, dependent) arc. Tokens count from 1, and 0 is the root."""

ROOT = 0
CUE, MULTIWORD, SCOPE, EVENT = "CUE", "M", "S", "E"

ENTRY_POINT_GROUP = "negation_parsing.mappings"

_registry: dict[str, type["Mapping"]] = {}
_MappingType = TypeVar("_MappingType", bound=type["Mapping"])


class Mapping(ABC):
    """An encoding of a sentence's negations as one graph. The root's arcs are the `CUE` arcs."""

    labels: ClassVar[tuple[str, ...]] = (CUE, MULTIWORD, SCOPE, EVENT)
    only_cues_are_heads: ClassVar[bool] = False
    """If true, a parser need not score the arcs of any other token."""
    arcs_hang_from_cues: ClassVar[bool] = False
    """If true, decoding ignores any arc that no path from the root reaches."""
    needs_trees: ClassVar[bool] = False
    """If true, `encode` needs the `syntax` of a sentence that has a negation."""

    def __init__(self, affixes: Affixes | None = None) -> None:
        self.affixes = affixes or Affixes()

    @abstractmethod
    def encode(self, sentence: Sentence) -> Graph:
        """The graph of `sentence.negations`."""

    @abstractmethod
    def decode(self, tokens: Sequence[str], graph: Graph) -> tuple[Negation, ...]:
        """Valid negations, in cue order, from any graph over `tokens`."""

    def count_lost(self, sentence: Sentence) -> int:
        """How many of the sentence's negations a round trip changes."""
        recovered = self.decode(sentence.tokens, self.encode(sentence))
        return (Counter(sentence.negations) - Counter(recovered)).total()

    @staticmethod
    def register(name: str) -> Callable[[_MappingType], _MappingType]:
        """A class decorator that makes a mapping available as `name`."""

        def add(mapping: _MappingType) -> _MappingType:
            _registry[name] = mapping
            return mapping

        return add

    @staticmethod
    def names() -> list[str]:
        from importlib.metadata import entry_points

        return sorted({*_registry, *entry_points(group=ENTRY_POINT_GROUP).names})

    @staticmethod
    def by_name(name: str, affixes: Affixes | None = None) -> "Mapping":
        """A registered mapping, or one that an installed package offers by entry point."""
        if name not in _registry:
            from importlib.metadata import entry_points

            for entry_point in entry_points(group=ENTRY_POINT_GROUP, name=name):
                try:
                    loaded = entry_point.load()
                except (ImportError, AttributeError) as error:
                    raise InputError(f"the mapping {name!r} cannot be loaded: {error}") from None
                if not (isinstance(loaded, type) and issubclass(loaded, Mapping)):
                    raise InputError(f"{entry_point.value} is not a subclass of Mapping")
                _registry[name] = loaded
        if name not in _registry:
            raise InputError(f"unknown mapping {name!r}; choose from {', '.join(Mapping.names())}")
        return _registry[name](affixes)
