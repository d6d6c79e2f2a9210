"""Path patterns: which constituent above a cue its scope starts from."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from negation_parsing.conversion.constituents import Node

Step = Callable[[Node], Iterable[Node]]
"""From a node to those where the path may go on. A condition stays in place or goes nowhere."""

VERB_TAGS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ")
_BE = frozenset("be am is are was were been being 's 're 'm".split())


class Pattern(NamedTuple):
    """A way up from a cue that is tagged `tag`. With no steps, the cue has no scope."""

    name: str
    tag: str
    steps: Sequence[Step]

    def select(self, anchor: Node) -> Node | None:
        nodes = [anchor] if anchor.label == self.tag else []
        for step in self.steps:
            nodes = [reached for node in nodes for reached in step(node)]
        return nodes[0] if nodes else None


def parent(label: str) -> Step:
    return lambda node: [node.parent] if node.parent and node.parent.label == label else []


def every(label: str) -> Step:
    return lambda node: (above for above in node.ancestors() if above.label == label)


def nearest(label: str) -> Step:
    return lambda node: islice(every(label)(node), 1)


def has(*labels: str) -> Step:
    return lambda node: [node] if any(child.label in labels for child in node.children) else []


def under(label: str) -> Step:
    return lambda node: [node] if node.parent and node.parent.label == label else []


def has_be(node: Node) -> list[Node]:
    verbs = (child.word for child in node.children if child.label in VERB_TAGS)
    return [node] if any(verb.lower().replace("’", "'") in _BE for verb in verbs) else []


_WH_PHRASES = ("WHNP", "WHADJP", "WHADVP", "WHPP")

RB_WH = Pattern("rb-wh", "RB", [nearest("VP"), parent("SBAR"), has(*_WH_PHRASES)])
RB_RELATIVE = Pattern(
    "rb-relative", "RB", [nearest("VP"), parent("S"), parent("SBAR"), has("WHNP")]
)
COMMON_PATTERNS = (
    Pattern("rb-predicate", "RB", [nearest("VP"), parent("S")]),
    Pattern("rb-clause", "RB", [nearest("S")]),
    Pattern("dt-in-pp", "DT", [parent("NP"), under("PP")]),
    Pattern("dt-wh", "DT", [nearest("SBAR"), has("WHADVP")]),
    Pattern("dt-clause", "DT", [nearest("S")]),
    Pattern("jj-predicate", "JJ", [nearest("ADJP"), parent("VP"), has_be, parent("S")]),
    Pattern("jj-np-with-pp", "JJ", [parent("NP"), parent("NP"), has("PP")]),
    Pattern("jj-np", "JJ", [nearest("NP")]),
    Pattern("uh-empty", "UH", []),
    Pattern("in-pp", "IN", [parent("PP")]),
    Pattern("nn-relative", "NN", [parent("NP"), every("S"), parent("SBAR"), has("WHNP")]),
    Pattern("nn-clause", "NN", [parent("NP"), nearest("S")]),
    Pattern("cc-inverted", "CC", [parent("SINV")]),
)
