"""The direct mapping: a cue's first token heads every other token of its negation."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from negation_parsing.annotation import Negation, Sentence, whole_tokens
from negation_parsing.mappings.base import CUE, EVENT, MULTIWORD, ROOT, SCOPE, Graph, Mapping


@dataclass
class Positions:
    """The tokens of one negation, counted from 0. An affixed word is in both cue and scope."""

    cue: set[int]
    scope: set[int] = field(default_factory=set)
    event: set[int] = field(default_factory=set)


@Mapping.register("direct")
class DirectMapping(Mapping):
    """Links a cue to its tokens. An affix is a loop: `E` if its stem is the event, or `S`."""

    only_cues_are_heads = True

    def encode(self, sentence: Sentence) -> Graph:
        return self.to_graph(self.positions(sentence))

    def decode(self, tokens: Sequence[str], graph: Graph) -> tuple[Negation, ...]:
        return self.to_negations(tokens, self.from_graph(len(tokens), graph))

    @staticmethod
    def positions(sentence: Sentence) -> dict[int, Positions]:
        """Each negation under its first cue token. Of two that share it, the first stays."""
        by_head: dict[int, Positions] = {}
        for negation in sentence.negations:
            cue, scope, event = (
                {p.token for p in part} for part in (negation.cue, negation.scope, negation.event)
            )
            # A scope drawn over a whole-word cue must not make a self-loop, which means an affix.
            whole = {p.token for p in negation.cue if p.text == sentence.tokens[p.token]}
            by_head.setdefault(min(cue), Positions(cue, (scope | event) - whole, event - whole))
        return by_head

    @staticmethod
    def to_graph(by_head: dict[int, Positions]) -> Graph:
        graph = {}
        for head, parts in by_head.items():
            graph[ROOT, head + 1] = CUE
            for label, tokens in (
                (SCOPE, parts.scope),
                (EVENT, parts.event),
                (MULTIWORD, parts.cue - {head}),
            ):
                graph.update({(head + 1, token + 1): label for token in tokens})
        return graph

    def _cue_and_event_arcs(self, by_head: dict[int, Positions]) -> Graph:
        """The graph without scopes, but for the loop that shows a cue to be an affix."""
        without_scopes = {
            head: Positions(parts.cue, parts.scope & {head}, parts.event)
            for head, parts in by_head.items()
        }
        return self.to_graph(without_scopes)

    @staticmethod
    def from_graph(length: int, graph: Graph) -> dict[int, Positions]:
        """Read each cue's tokens from a graph. Arcs that no cue heads are dropped."""
        by_head = {t: Positions({t}) for t in range(length) if graph.get((ROOT, t + 1)) == CUE}
        for (head, dependent), label in graph.items():
            parts = by_head.get(head - 1)
            if parts is None or not 0 < dependent <= length:
                continue
            if label == MULTIWORD:
                parts.cue.add(dependent - 1)
            if label in (SCOPE, EVENT):
                parts.scope.add(dependent - 1)
            if label == EVENT:
                parts.event.add(dependent - 1)
        return by_head

    def to_negations(
        self, tokens: Sequence[str], by_head: dict[int, Positions]
    ) -> tuple[Negation, ...]:
        """Turn positions into negations. A self-loop on a word with no known affix is dropped."""
        negations = []
        for head, parts in sorted(by_head.items()):
            cue = whole_tokens(tokens, parts.cue)
            scope = whole_tokens(tokens, parts.scope - parts.cue)
            if head in parts.scope and (split := self.affixes.split(head, tokens[head])):
                affix, stem = split
                cue = tuple(affix if piece.token == head else piece for piece in cue)
                scope = tuple(sorted((*scope, stem)))
            event = tuple(piece for piece in scope if piece.token in parts.event)
            negations.append(Negation(cue, scope, event))
        # A multi-word cue can begin before its head.
        return tuple(sorted(negations, key=lambda negation: negation.cue[0].token))
