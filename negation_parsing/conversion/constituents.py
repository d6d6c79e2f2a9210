"""An NLTK tree as the rules see it: bare labels, no traces, and nodes that know their place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from negation_parsing.errors import InputError

if TYPE_CHECKING:
    from nltk import Tree

MAX_DEPTH = 200
TOO_DEEP = f"this tree is nested more than {MAX_DEPTH} deep"

TRACE = "-NONE-"
_FUNCTION_TAGS = re.compile(r"(?<=\w)[-=|].+")
_BRACKET_TAGS = {"(": "-LRB-", ")": "-RRB-"}


@dataclass(eq=False, slots=True)
class Node:
    """A phrase, or a word under its tag. It covers the tokens from `start` up to `end`."""

    label: str
    start: int
    end: int
    parent: "Node | None" = field(repr=False)
    children: "list[Node]" = field(default_factory=list)
    word: str = ""

    @property
    def span(self) -> range:
        return range(self.start, self.end)

    def ancestors(self) -> "Iterator[Node]":
        """Lowest first."""
        node = self
        while node.parent:
            node = node.parent
            yield node

    def nearest(self, *labels: str) -> "Node | None":
        return next((node for node in self.ancestors() if node.label in labels), None)

    def descendants(self) -> "Iterator[Node]":
        """Top-down, and from left to right."""
        waiting = self.children[::-1]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)


def leaves_of(tree: "Tree") -> list[Node]:
    """A node for each word of `tree`, from which the rest of the tree can be reached."""
    leaves: list[Node] = []
    _add(tree, None, leaves, 1)
    return leaves


def _add(tree: "Tree", parent: Node | None, leaves: list[Node], depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(TOO_DEEP)
    label = _FUNCTION_TAGS.sub("", tree.label().upper())
    if label == TRACE:
        return
    node = Node(_BRACKET_TAGS.get(label, label), len(leaves), len(leaves), parent)
    for child in tree:
        if not isinstance(child, str):
            _add(child, node, leaves, depth + 1)
        elif len(tree) == 1 and label:
            node.word = child
            leaves.append(node)
        else:
            raise InputError(
                f"word {len(leaves)} has no tag of its own in this tree; write a word as (TAG word)"
            )
    node.end = len(leaves)
    if parent and node.span:
        parent.children.append(node)
