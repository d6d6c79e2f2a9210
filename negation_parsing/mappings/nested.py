"""The nested mapping: an arc to another cue stands for that cue's whole negation."""

from collections.abc import Sequence

from negation_parsing.annotation import Negation, Sentence
from negation_parsing.mappings.base import Graph, Mapping
from negation_parsing.mappings.bits import from_bits, to_bits
from negation_parsing.mappings.direct import DirectMapping, Positions


@Mapping.register("nested")
class NestedMapping(DirectMapping):
    """The direct mapping, less the scope arcs that a nested negation implies."""

    def encode(self, sentence: Sentence) -> Graph:
        by_head = self.positions(sentence)
        reduced = {}
        for head, parts in by_head.items():
            inner = parts.scope & by_head.keys() - {head}
            implied: set[int] = set()
            for other in inner:
                # Of two cues in each other's scope, neither is the inner one.
                if head not in by_head[other].scope:
                    implied |= (by_head[other].cue | by_head[other].scope) - {other}
            reduced[head] = Positions(parts.cue, parts.scope - implied, parts.event)
        return self.to_graph(reduced)

    def decode(self, tokens: Sequence[str], graph: Graph) -> tuple[Negation, ...]:
        by_head = self.from_graph(len(tokens), graph)
        # Sets of tokens are bits here, which keeps a long chain of nested cues quick.
        covered = {head: to_bits(parts.cue | parts.scope) for head, parts in by_head.items()}
        children = {
            head: to_bits(
                other for other in parts.scope & by_head.keys() if head not in by_head[other].scope
            )
            for head, parts in by_head.items()
        }
        expanded = {}
        for head, parts in by_head.items():
            inherited, seen, waiting = 0, 1 << head, children[head]
            while waiting:
                child = waiting.bit_length() - 1
                seen |= 1 << child
                inherited |= covered[child]
                waiting = (waiting | children[child]) & ~seen
            added = from_bits(inherited)
            expanded[head] = Positions(parts.cue, parts.scope | (added - parts.cue), parts.event)
        return self.to_negations(tokens, expanded)
