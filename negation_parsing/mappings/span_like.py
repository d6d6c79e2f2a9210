"""The span-like mapping: a cue heads the start of each span, and the start heads its end."""

from collections import defaultdict
from collections.abc import Sequence

from negation_parsing.annotation import Negation, Sentence
from negation_parsing.mappings.base import EVENT, SCOPE, Graph, Mapping
from negation_parsing.mappings.direct import DirectMapping
from negation_parsing.mappings.spans import from_spans, to_spans


@Mapping.register("span_like")
class SpanLikeMapping(DirectMapping):
    """Chains cue, start and end. An arc to an event or another cue stands for that token alone."""

    only_cues_are_heads = False
    arcs_hang_from_cues = True

    def encode(self, sentence: Sentence) -> Graph:
        by_head = self.positions(sentence)
        graph = self._cue_and_event_arcs(by_head)
        # For each start, the last token that each cue's span has to reach from there.
        waiting: dict[int, dict[int, int]] = defaultdict(dict)
        for head, parts in by_head.items():
            for first, last in to_spans(parts.scope - parts.cue):
                waiting[first][head] = last
        for start in range(len(sentence.tokens)):
            lasts = waiting.pop(start, {})
            sharing = {head for head in lasts if start not in by_head[head].event}
            # A start has one end, so the shortest span is shared. A cue's arcs are its own.
            end = start if start in by_head else min(map(lasts.__getitem__, sharing), default=start)
            if end > start:
                graph[start + 1, end + 1] = SCOPE
            for head, last in lasts.items():
                if head in sharing:
                    graph[head + 1, start + 1] = SCOPE
                done = end if head in sharing else start
                if done < last:
                    waiting[done + 1][head] = last
        return graph

    def decode(self, tokens: Sequence[str], graph: Graph) -> tuple[Negation, ...]:
        by_head = self.from_graph(len(tokens), graph)
        ends: dict[int, int] = {}
        for (start, end), label in graph.items():
            if label in (SCOPE, EVENT) and start < end <= len(tokens) and start - 1 not in by_head:
                ends[start - 1] = max(end - 1, ends.get(start - 1, 0))
        for parts in by_head.values():
            starts = (parts.scope - parts.event) & ends.keys()
            # A span across its own cue must not look like an affix.
            parts.scope |= from_spans((start, ends[start]) for start in starts) - parts.cue
            event_ends = {ends[s] for s in starts if graph[s + 1, ends[s] + 1] == EVENT}
            parts.event |= event_ends - parts.cue
        return self.to_negations(tokens, by_head)
