"""Completing a negation whose cue is already known."""

from collections.abc import Iterable, Sequence

from negation_parsing.annotation import NOT_IN_WORD, Negation, Part, Piece, whole_tokens
from negation_parsing.mappings import Affixes


def around_cue(
    tokens: Sequence[str], cue: Part, scope: Iterable[int], event: Iterable[int], affixes: Affixes
) -> Negation:
    """The negation with exactly this cue, and the scope and event at these positions.

    The rest of a word that holds the cue is in the scope, and so is the event.
    """
    in_event = set(event)
    words = whole_tokens(tokens, {*scope, *in_event} - {piece.token for piece in cue})
    stems = [stem for piece in cue if (stem := _stem(tokens[piece.token], piece, affixes))]
    pieces = tuple(sorted((*words, *stems)))
    return Negation(cue, pieces, tuple(piece for piece in pieces if piece.token in in_event))


def _stem(word: str, cue: Piece, affixes: Affixes) -> Piece | None:
    if cue.text == word or cue.start == NOT_IN_WORD:
        return None
    if (split := affixes.split(cue.token, word)) and split[0] == cue:
        return split[1]
    if cue.start:
        return Piece(cue.token, word[: cue.start])
    return Piece(cue.token, word[cue.end :], cue.end)
