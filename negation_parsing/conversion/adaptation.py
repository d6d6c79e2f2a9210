"""Our own changes to the rules, for cues and constructions that ConanDoyle-neg seldom has.

Yoshida et al. adapt them too, without saying how. Ours come from the three training splits.
"""

from collections.abc import Iterator

from negation_parsing.conversion.paths import RB_RELATIVE, VERB_TAGS, Pattern, nearest, parent
from negation_parsing.conversion.resolver import MODIFIED
from negation_parsing.conversion.trimming import Draft, Rule

_NOUNS = frozenset("absence exception failure lack loss".split())
_CONTRASTED = ("NP", "PP", "ADJP", "UCP")


def _contrasted_conjunct(draft: Draft) -> Iterator[range]:
    """The *zinc but* of *binds zinc but not iron*."""
    node = draft.anchor
    while node.parent and node.label != "CONJP":
        if node.parent.start != node.start and node.parent.label != "CONJP":
            break
        node = node.parent
    if not node.parent or node is draft.selected or node.start <= draft.selected.start:
        return
    after_comma = draft.tagged(node.start - 1, [","]) and node.parent.label in _CONTRASTED
    if node.label == "CONJP" or (after_comma and draft.anchor.label == "RB"):
        earlier = [
            sibling.start
            for sibling in node.parent.children
            if sibling.start < node.start and not (sibling.word and draft.tagged(sibling.start))
        ]
        yield range(earlier[-1] if earlier else node.start, draft.anchor.start)


def _before_bracket(draft: Draft) -> Iterator[range]:
    """All before the aside in *it binds (data not shown)*."""
    depth = 0
    for leaf in reversed(draft.leaves[: draft.anchor.start]):
        depth += (leaf.label == "-RRB-") - (leaf.label == "-LRB-")
        if depth < 0:
            yield range(leaf.end)
            return


def _before_noun(draft: Draft) -> Iterator[range]:
    """All before the noun of *in the absence of*, which works like *without*."""
    if draft.anchor.label == "NN" and draft.anchor.word.lower() in _NOUNS:
        yield range(draft.anchor.start)


# In science, punctuation after a subject opens an abbreviation or an apposition.
ADAPTED = MODIFIED.without("detached-np").extended(
    patterns=[
        *(Pattern("reduced-relative", tag, [parent("VP"), parent("NP")]) for tag in ("RB", "VBG")),
        *(Pattern("vb-relative", tag, RB_RELATIVE.steps) for tag in VERB_TAGS),
        *(Pattern("vb-clause", tag, [nearest("S")]) for tag in VERB_TAGS),
    ],
    cuts=[
        Rule("contrasted-conjunct", _contrasted_conjunct),
        Rule("before-bracket", _before_bracket),
        Rule("before-noun", _before_noun),
    ],
)
