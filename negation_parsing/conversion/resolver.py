"""The scope of a cue, from its sentence's constituency tree.

The rules are those of Read et al., "UiO1: Constituent-Based Discriminative Ranking for Negation
Resolution", as modified by Yoshida et al., "Revisiting Syntax-Based Approach in Negation Scope
Resolution".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from negation_parsing.annotation import Part, Piece
from negation_parsing.conversion.constituents import Node, leaves_of
from negation_parsing.conversion.paths import COMMON_PATTERNS, RB_RELATIVE, RB_WH, Pattern
from negation_parsing.conversion.trimming import COMMON_TRIMS, CUTS, LEADING_PP, WINDOW, Draft, Rule
from negation_parsing.errors import InputError
from negation_parsing.mappings import Affixes

if TYPE_CHECKING:
    from nltk import Tree

FALLBACK = "fallback"
MAX_WORDS = 1000


@dataclass(frozen=True)
class RuleSet:
    """Scope rules: patterns tried in order, trims repeated until none applies, then cuts once."""

    patterns: tuple[Pattern, ...]
    trims: tuple[Rule, ...]
    cuts: tuple[Rule, ...]

    def extended(
        self,
        patterns: Sequence[Pattern] = (),
        trims: Sequence[Rule] = (),
        cuts: Sequence[Rule] = (),
    ) -> "RuleSet":
        """These rules, with `patterns` tried first, and `trims` and `cuts` last."""
        return RuleSet((*patterns, *self.patterns), (*self.trims, *trims), (*self.cuts, *cuts))

    def without(self, *names: str) -> "RuleSet":
        known = [rule.name for group in (self.patterns, self.trims, self.cuts) for rule in group]
        if unknown := [name for name in names if name not in known]:
            raise InputError(f"unknown rule {unknown[0]!r}; choose from {', '.join(known)}")
        return RuleSet(
            tuple(rule for rule in self.patterns if rule.name not in names),
            tuple(rule for rule in self.trims if rule.name not in names),
            tuple(rule for rule in self.cuts if rule.name not in names),
        )


_COMMON = RuleSet(COMMON_PATTERNS, COMMON_TRIMS, CUTS)
ORIGINAL = _COMMON.extended([RB_WH])
MODIFIED = _COMMON.extended([RB_RELATIVE], [LEADING_PP])


@dataclass(frozen=True)
class Resolution:
    """A cue's scope. `fired` names the pattern, then the rule behind each removal, in order."""

    cue: Part
    scope: Part
    fired: tuple[str, ...]

    @property
    def left(self) -> Part:
        """The scope's tokens before the cue's first. The stem of *careless* is not among them."""
        return tuple(piece for piece in self.scope if piece.token < self.cue[0].token)


def resolve(
    tree: "Tree", cue: Part, rules: RuleSet = MODIFIED, tokens: Sequence[str] | None = None
) -> Resolution:
    """Find the scope of `cue` in a Penn Treebank tree, whose function tags and traces are ignored.

    `tokens` spell the scope where the tree's words differ from the sentence's, as -LRB- does.
    """
    leaves = leaves_of(tree)
    if tokens is None:
        tokens = [leaf.word for leaf in leaves]
    positions = {piece.token for piece in cue}
    if len(leaves) != len(tokens):
        raise InputError(f"the tree has {len(leaves)} words, and its sentence {len(tokens)}")
    if len(leaves) > MAX_WORDS:
        raise InputError(f"the rules take at most {MAX_WORDS} words, and this has {len(leaves)}")
    if not positions or not positions.issubset(range(len(leaves))):
        raise InputError(f"the cue must be among the tree's {len(leaves)} words")

    anchor = leaves[min(positions)]
    name, selected = _select(anchor, rules.patterns if len(positions) == 1 else ())
    if selected is anchor and name != FALLBACK:
        return Resolution(cue, (), (name,))
    draft = Draft(leaves, positions, selected)
    cuts = (*rules.cuts, WINDOW) if name == FALLBACK else rules.cuts
    fired = (name, *_trim(draft, rules.trims), *_cut(draft, cuts))
    pieces = (_outside_cue(token, tokens[token], cue) for token in sorted(draft.kept))
    return Resolution(cue, tuple(piece for piece in pieces if piece), fired)


def _select(anchor: Node, patterns: Sequence[Pattern]) -> tuple[str, Node]:
    for pattern in patterns:
        if selected := pattern.select(anchor):
            return pattern.name, selected
    return FALLBACK, [anchor, *anchor.ancestors()][-1]


def _trim(draft: Draft, trims: Sequence[Rule]) -> Iterator[str]:
    while True:
        for rule in trims:
            if any(map(draft.remove, rule.find(draft))):
                yield rule.name
                break
        else:
            return


def _cut(draft: Draft, cuts: Sequence[Rule]) -> Iterator[str]:
    for rule in cuts:
        for span in rule.find(draft):
            if draft.remove(span):
                yield rule.name


def _outside_cue(token: int, word: str, cue: Part) -> Piece | None:
    """A whole word, or the stem that an affixal cue leaves of it."""
    in_word = [piece for piece in cue if piece.token == token]
    if not in_word:
        return Piece(token, word)
    start, end = in_word[0].start, in_word[-1].end
    return Affixes().stem(word, Piece(token, word[start:end], start))
