"""The rules that take tokens out of the selected constituent."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from negation_parsing.conversion.constituents import Node

_PUNCTUATION = frozenset(", . : `` '' -LRB- -RRB- HYPH NFP".split())
_CLAUSES = frozenset("S SBAR SBARQ SINV SQ".split())


class Draft:
    """A scope being trimmed. `kept` holds the positions that remain, and always the anchor's."""

    def __init__(self, leaves: Sequence[Node], cue: Collection[int], selected: Node) -> None:
        self.leaves = leaves
        self.cue = cue
        self.anchor = leaves[min(cue)]
        self.selected = selected
        self.kept = set(selected.span)

    @property
    def first(self) -> Node:
        return self.leaves[min(self.kept)]

    @property
    def last(self) -> Node:
        return self.leaves[max(self.kept)]

    def remove(self, span: range) -> bool:
        """Remove the tokens of `span`, except the anchor, and say whether any went."""
        before = len(self.kept)
        self.kept.difference_update(span)
        self.kept.add(self.anchor.start)
        return len(self.kept) < before

    def tagged(self, position: int, tags: Collection[str] = _PUNCTUATION) -> bool:
        """Whether the token at `position` has one of `tags`, even if it has been removed."""
        return 0 <= position < len(self.leaves) and self.leaves[position].label in tags

    def phrase_at(self, leaf: Node, *labels: str) -> Node | None:
        """The nearest such phrase above `leaf`, unless it holds the anchor."""
        phrase = leaf.nearest(*labels)
        return phrase if phrase and self.anchor.start not in phrase.span else None

    def spine(self) -> Iterator[tuple[Node, Node]]:
        """Each node with its parent, from the anchor up to the selected constituent."""
        node = self.anchor
        while node is not self.selected and node.parent:
            yield node, node.parent
            node = node.parent

    @cached_property
    def later_clauses(self) -> list[range]:
        """The clauses after the anchor that follow punctuation and do not repeat the anchor."""
        anchor = self.anchor
        echoes = [
            leaf.start
            for leaf in self.leaves
            if (leaf.word, leaf.label) == (anchor.word, anchor.label)
        ]
        return [
            node.span
            for node in self.selected.descendants()
            if node.label in _CLAUSES and node.start > anchor.start and self.tagged(node.start - 1)
            if not any(node.start <= echo < node.end for echo in echoes)
        ]


Finder = Callable[[Draft], Iterable[range]]


class Rule(NamedTuple):
    """A named rule. `find` gives the spans that it would remove, in order of preference."""

    name: str
    find: Finder


def leading(*labels: str) -> Finder:
    def find(draft: Draft) -> Iterator[range]:
        if phrase := draft.phrase_at(draft.first, *labels):
            yield phrase.span

    return find


def leading_word(*tags: str) -> Finder:
    def find(draft: Draft) -> Iterator[range]:
        if draft.first.label in tags and draft.first.start not in draft.cue:
            yield draft.first.span

    return find


def _edge_punctuation(draft: Draft) -> Iterator[range]:
    for leaf in draft.first, draft.last:
        if draft.tagged(leaf.start) and leaf.start not in draft.cue:
            yield leaf.span


def _later_conjuncts(draft: Draft) -> Iterator[range]:
    for node, parent in draft.spine():
        later = [
            child for child in parent.children if child.label == "CC" and child.start > node.start
        ]
        if later and parent.label != "NP":
            yield range(later[0].start, parent.end)


def _detached_np(draft: Draft) -> Iterator[range]:
    if (phrase := draft.phrase_at(draft.first, "NP")) and draft.tagged(phrase.end):
        yield phrase.span
    if (phrase := draft.phrase_at(draft.last, "NP")) and draft.tagged(phrase.start - 1):
        yield phrase.span


def _earlier_conjuncts(draft: Draft) -> Iterator[range]:
    for node, parent in draft.spine():
        earlier = [
            child for child in parent.children if child.label == "CC" and child.start < node.start
        ]
        if earlier and earlier[-1].start > parent.start:
            yield range(parent.start, earlier[-1].end)
            return


def _parentheticals(draft: Draft) -> Iterator[range]:
    for node in draft.selected.descendants():
        if (
            node.label in ("ADVP", "INTJ")
            and draft.anchor.start not in node.span
            and all(draft.tagged(mark, (",", ".")) for mark in (node.start - 1, node.end))
        ):
            yield range(node.start - 1, node.end + 1)


def _outside_window(draft: Draft) -> Iterator[range]:
    marks = [leaf.start for leaf in draft.leaves if draft.tagged(leaf.start)]
    if before := [mark for mark in marks if mark < min(draft.cue)]:
        yield range(before[-1] + 1)
    if after := [mark for mark in marks if mark > max(draft.cue)]:
        yield range(after[0], len(draft.leaves))


COMMON_TRIMS = (
    Rule("edge-punctuation", _edge_punctuation),
    Rule("later-conjuncts", _later_conjuncts),
    Rule("later-clause", lambda draft: draft.later_clauses),
    Rule("leading-sbar", leading("SBAR")),
    Rule("leading-advp", leading("ADVP", "INTJ")),
    Rule("leading-word", leading_word("RB", "CC", "UH")),
    Rule("detached-np", _detached_np),
)
LEADING_PP = Rule("leading-pp", leading("PP"))
CUTS = (
    Rule("earlier-conjuncts", _earlier_conjuncts),
    Rule("parenthetical", _parentheticals),
)
WINDOW = Rule("window", _outside_window)
