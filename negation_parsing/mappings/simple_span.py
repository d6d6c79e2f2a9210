"""The simple span mapping: a cue heads both the start and the end of each span."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from negation_parsing.annotation import Negation, Sentence
from negation_parsing.mappings.base import SCOPE, Graph, Mapping
from negation_parsing.mappings.direct import DirectMapping
from negation_parsing.mappings.spans import Bounds, from_spans, to_spans

START, END = "START", "END"


@Mapping.register("simple_span")
class SimpleSpanMapping(DirectMapping):
    """Marks the ends of spans, which cross cues and events. `S` is a span of one token."""

    labels = (*Mapping.labels, START, END)

    def encode(self, sentence: Sentence) -> Graph:
        by_head = self.positions(sentence)
        graph = self._cue_and_event_arcs(by_head)
        for head, parts in by_head.items():
            # An arc has one label, and those to the cue and the events have theirs.
            free = parts.scope - parts.cue - parts.event
            for first, last in to_spans(parts.scope | parts.cue):
                inside = [token for token in range(first, last + 1) if token in free]
                if len(inside) == 1:
                    graph[head + 1, inside[0] + 1] = SCOPE
                elif inside:
                    graph[head + 1, inside[0] + 1] = START
                    graph[head + 1, inside[-1] + 1] = END
        return graph

    def decode(self, tokens: Sequence[str], graph: Graph) -> tuple[Negation, ...]:
        by_head = self.from_graph(len(tokens), graph)
        edges: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for (head, dependent), label in graph.items():
            if label in (START, END) and 0 < dependent <= len(tokens):
                edges[head - 1].append((dependent - 1, label))
        # Where a span with a missing edge stops: between punctuation marks.
        words = {token for token, text in enumerate(tokens) if any(map(str.isalnum, text))}
        clauses = {
            token: (first, last)
            for first, last in to_spans(words)
            for token in range(first, last + 1)
        }
        for head, parts in by_head.items():
            parts.scope |= from_spans(_pair(head, sorted(edges[head]), clauses)) - parts.cue
        return self.to_negations(tokens, by_head)


def _pair(cue: int, edges: list[tuple[int, str]], clauses: dict[int, Bounds]) -> Iterator[Bounds]:
    """The spans between `edges`, which are in text order. Of several starts, the first counts."""
    start, previous_end = None, cue
    for token, label in edges:
        if label == START:
            start = token if start is None else start
            continue
        if start is not None:
            yield start, token
        elif token > cue:
            yield max(cue, previous_end), token
        else:
            yield clauses.get(token, (token, token))[0], token
        start, previous_end = None, token
    if start is not None:
        token = max(cue, edges[-1][0])
        yield start, clauses.get(token, (token, token))[1]
