"""What a mapping between negations and dependency graphs is, and the registry of mappings."""

from abc import ABC, abstractmethod
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import ClassVar, TypeVar

from negation_parsing.annotation import Negation, Sentence
from negation_parsing.common.registry import load_entry_point, registering
from negation_parsing.errors import InputError
from negation_parsing.text.affixes import Affixes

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

    def attach_orphans(self, length: int, graph: Graph) -> Graph:
        """A copy of `graph` in which the scope and event arcs that no cue reaches have a cue.

        Arcs that share a head stay together, and go to the cue nearest to that head.
        """
        nodes = range(1, length + 1)
        cues = {node for node in nodes if graph.get((ROOT, node)) == CUE}
        attached = dict(graph)
        if not cues:
            return attached
        # A self-loop is an affix, which means nothing without its own cue.
        arcs = sorted(
            (head, dependent)
            for (head, dependent), label in graph.items()
            if head in nodes and dependent in nodes and head != dependent and label != CUE
        )
        cue_of = {d: h for h, d in arcs if h in cues and graph[h, d] == MULTIWORD}
        cue_of.update({cue: cue for cue in cues})
        cue_tokens = sorted(cue_of)

        def nearest(node: int) -> int:
            after = bisect(cue_tokens, node)
            around = cue_tokens[max(after - 1, 0) : after + 1]
            return cue_of[min(around, key=lambda token: abs(token - node))]

        in_scope = [arc for arc in arcs if graph[arc] != MULTIWORD]
        if self.only_cues_are_heads:
            for head, dependent in in_scope:
                if head not in cues:
                    label, cue = attached.pop((head, dependent)), nearest(head)
                    if cue != dependent:
                        attached.setdefault((cue, dependent), label)
        elif SCOPE in self.labels:
            # A mapping that promises no direction may well have arcs that point to their cue.
            paths = arcs if self.arcs_hang_from_cues else arcs + [(d, h) for h, d in arcs]
            reached = _reach(_children(paths), cues, set())
            orphans = _children(arc for arc in in_scope if arc[0] not in reached)
            for top in _tops(orphans, reached):
                attached[nearest(top), top] = SCOPE
        return attached

    def count_lost(self, sentence: Sentence) -> int:
        """How many of the sentence's negations a round trip changes."""
        recovered = self.decode(sentence.tokens, self.encode(sentence))
        # No graph holds targets, and their loss is reported apart.
        encoded = (replace(negation, target=None) for negation in sentence.negations)
        return (Counter(encoded) - Counter(recovered)).total()

    @staticmethod
    def register(name: str) -> Callable[[_MappingType], _MappingType]:
        """A class decorator that makes a mapping available as `name`."""
        return registering(_registry, name)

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
                _registry[name] = load_entry_point(entry_point, Mapping, "mapping")
        if name not in _registry:
            raise InputError(f"unknown mapping {name!r}; choose from {', '.join(Mapping.names())}")
        return _registry[name](affixes)


def _children(arcs: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    children = defaultdict(list)
    for head, dependent in arcs:
        children[head].append(dependent)
    return children


def _reach(children: dict[int, list[int]], starts: Iterable[int], seen: set[int]) -> set[int]:
    """`seen`, after adding to it `starts` and all below them."""
    waiting = list(starts)
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += children.get(node, ())
    return seen


def _tops(children: dict[int, list[int]], reached: set[int]) -> list[int]:
    """The fewest heads that reach all others: each without a head, or the first of a cycle."""
    tops = sorted(children)
    # The first pass drops the heads below an earlier one, and the second those below a later one.
    for _ in range(2):
        seen, kept = set(reached), []
        for head in tops:
            if head not in seen:
                kept.append(head)
                _reach(children, [head], seen)
        tops = kept[::-1]
    return tops
