"""The nested mapping: an arc to another cue stands for that cue's whole negation."""

from collections.abc import Sequence

from negation_parsing.annotation import Negation, Sentence
from negation_parsing.mappings.base import Graph, Mapping
from negation_parsing.mappings.direct import DirectMapping, Positions


@Mapping.register("nested")
class NestedMapping(DirectMapping):
    """The direct mapping, less the scope arcs that a nested negation implies."""

    def encode(self, sentence: Sentence) -> Graph:
        by_head = self.positions(sentence)
        reduced = {}
        for head, own in by_head.items():
            inner = own.scope & by_head.keys() - {head}
            implied: set[int] = set()
            for other in inner:
                # Of two cues in each other's scope, neither is the inner one.
                if head not in by_head[other].scope:
                    implied |= (by_head[other].cue | by_head[other].scope) - {other}
            reduced[head] = Positions(own.cue, own.scope - implied, own.event)
        return self.to_graph(reduced)

    def decode(self, tokens: Sequence[str], graph: Graph) -> tuple[Negation, ...]:
        by_head = self.from_graph(len(tokens), graph)
        children = {head: own.scope & by_head.keys() - {head} for head, own in by_head.items()}
        expanded = {}
        for head, own in by_head.items():
            inherited: set[int] = set()
            seen, waiting = {head}, [head]
            while waiting:
                parent = waiting.pop()
                for child in children[parent] - seen:
                    if parent not in children[child]:
                        seen.add(child)
                        waiting.append(child)
                        inherited |= by_head[child].cue | by_head[child].scope
            expanded[head] = Positions(own.cue, own.scope | (inherited - own.cue), own.event)
        return self.to_negations(tokens, expanded)
