"""The syntactic mapping: a scope keeps its dependency tree, turned to hang from the cue."""

from collections import defaultdict
from collections.abc import Iterator

from negation_parsing.annotation import Sentence
from negation_parsing.errors import InputError
from negation_parsing.mappings.base import EVENT, SCOPE, Graph, Mapping
from negation_parsing.mappings.bits import from_bits, to_bits
from negation_parsing.mappings.direct import DirectMapping, Positions
from negation_parsing.mappings.nested import NestedMapping


class Scopes:
    """A sentence's negations on its tree. Tokens count from 0, and a cue is its first token."""

    def __init__(self, by_head: dict[int, Positions], heads: tuple[int, ...]) -> None:
        self.by_head = by_head
        self._parents = [head - 1 for head in heads]
        self.linked = {cue: self._linked(cue) for cue in by_head}
        self._owners: dict[int, set[int]] = defaultdict(set)
        for cue, tokens in self.linked.items():
            for token in tokens:
                self._owners[token].add(cue)

    def _linked(self, cue: int) -> set[int]:
        """The tokens that need an arc for `cue`: its events, and what no inner cue brings."""
        parts = self.by_head[cue]
        implied: set[int] = set()
        for other in parts.scope & self.by_head.keys() - self._mutual(cue):
            inner = self.by_head[other]
            implied |= (inner.cue | inner.scope) - self._mutual(other)
        return (parts.scope - implied | parts.event | self._mutual(cue)) - parts.cue

    def _mutual(self, cue: int) -> set[int]:
        """The cue, and those in its scope that have it in theirs: none is the inner one."""
        others = self.by_head[cue].scope & self.by_head.keys()
        return {cue} | {other for other in others if cue in self.by_head[other].scope}

    def ancestors(self, token: int) -> Iterator[int]:
        while (token := self._parents[token]) >= 0:
            yield token

    def is_shared(self, token: int) -> bool:
        return len(self._owners[token]) > 1

    def may_head(self, cue: int, head: int, token: int) -> bool:
        """Whether `cue` can use this arc, which every other cue that reaches `head` gets too."""
        parts = self.by_head[cue]
        if head == cue:
            return cue in parts.scope
        if head in self.by_head or head not in self.linked[cue]:
            return False
        return all(
            token in self.linked[other]
            and (token not in parts.event or token in self.by_head[other].event)
            for other in self._owners[head]
        )

    def reversed_path(self, cue: int) -> list[int]:
        """The cue's ancestors, as far as they are in its scope, that the reverse rule turns."""
        parts = self.by_head[cue]
        path: list[int] = []
        for token in self.ancestors(cue):
            if token not in parts.scope and token not in parts.cue:
                break
            if token not in self.linked[cue]:
                continue
            # A shared part is entered at its top: two cues turning it would make a cycle.
            if path and self.is_shared(token) and self.may_head(cue, token, path[-1]):
                path.pop()
            path.append(token)
        return path


@Mapping.register("syntactic")
class SyntacticMapping(NestedMapping):
    """Follows the tree. A token whose head is outside the scope takes the nearest one inside."""

    only_cues_are_heads = False
    arcs_hang_from_cues = True
    needs_trees = True

    def encode(self, sentence: Sentence) -> Graph:
        if not sentence.negations:
            return {}
        if sentence.syntax is None:
            raise InputError(
                "this mapping needs a dependency tree; give a CoNLL-U file or a UD parser's "
                "archive as `trees` in the reader, or as --trees on the command line",
                sentence.location,
            )
        if len(sentence.syntax.heads) != len(sentence.tokens):
            raise InputError(
                f"the tree has {len(sentence.syntax.heads)} words, "
                f"and the sentence {len(sentence.tokens)}",
                sentence.location,
            )
        by_head = self.positions(sentence)
        graph = self.to_graph(
            {
                h: Positions(parts.cue, parts.scope & {h}, parts.event & {h})
                for h, parts in by_head.items()
            }
        )
        scopes = Scopes(by_head, sentence.syntax.heads)
        for cue, parts in by_head.items():
            for head, token in self._arcs(scopes, cue):
                graph[head + 1, token + 1] = EVENT if token in parts.event else SCOPE
        return graph

    def _arcs(self, scopes: Scopes, cue: int) -> Iterator[tuple[int, int]]:
        def against_the_tree(head: int, token: int) -> int:
            # From a shared token, such an arc could close a cycle with another cue's arcs.
            return head if not scopes.is_shared(head) and scopes.may_head(cue, head, token) else cue

        path = scopes.reversed_path(cue)
        last = cue
        for token in path:
            yield against_the_tree(last, token), token
            last = token
        for token in sorted(scopes.linked[cue].difference(path)):
            yield self.head_of(scopes, cue, token, against_the_tree(last, token)), token

    def head_of(self, scopes: Scopes, cue: int, token: int, last_reversed: int) -> int:
        """The head of a token of the scope that the reverse rule leaves alone."""
        heads = (head for head in scopes.ancestors(token) if scopes.may_head(cue, head, token))
        return next(heads, last_reversed)

    @staticmethod
    def from_graph(length: int, graph: Graph) -> dict[int, Positions]:
        """What each cue reaches, up to the next cues. The rest is dropped, and so is any cycle."""
        by_head = DirectMapping.from_graph(length, graph)
        children, events = [0] * length, [0] * length
        for (head, dependent), label in graph.items():
            if label in (SCOPE, EVENT) and 0 < head <= length and 0 < dependent <= length:
                children[head - 1] |= 1 << dependent - 1
                if label == EVENT and head != dependent:
                    events[head - 1] |= 1 << dependent - 1
        cues = to_bits(by_head)
        for cue, parts in by_head.items():
            scope, event, seen = children[cue], 0, cues
            while waiting := scope & ~seen:
                token = waiting.bit_length() - 1
                seen |= 1 << token
                scope |= children[token]
                event |= events[token]
            # An arc back to the cue must not look like an affix.
            parts.scope |= from_bits(scope) - parts.cue
            parts.event |= from_bits(event) - parts.cue
        return by_head
