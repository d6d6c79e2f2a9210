"""The syntactic-direct mapping: what the tree does not link inside a scope hangs from the cue."""

from negation_parsing.mappings.base import Mapping
from negation_parsing.mappings.syntactic import Scopes, SyntacticMapping


@Mapping.register("syntactic_direct")
class SyntacticDirectMapping(SyntacticMapping):
    """Follows the tree. A token whose head is outside the scope hangs from the cue."""

    def head_of(self, scopes: Scopes, cue: int, token: int, last_reversed: int) -> int:
        parent = next(scopes.ancestors(token), cue)
        return parent if scopes.may_head(cue, parent, token) else cue
