"""Completing an instance whose cue is already known."""

from collections.abc import Iterable, Sequence

from negation_parsing.annotation import Negation, Part, Sentence, whole_tokens
from negation_parsing.errors import InputError
from negation_parsing.mappings import Affixes

MAX_SENTENCE_CUES = 100


def check_cue_count(sentence: Sentence, cues: int) -> None:
    """Refuse a sentence with too many cues, for a model that reads it once for each."""
    if cues > MAX_SENTENCE_CUES:
        raise InputError(
            f"the sentence from character {sentence.offsets[0]} has {cues:,} cues, and the limit "
            f"is {MAX_SENTENCE_CUES}; break it with blank lines",
            sentence.location,
        )


def around_cue(
    tokens: Sequence[str],
    cue: Part,
    scope: Iterable[int],
    event: Iterable[int],
    affixes: Affixes,
    target: Iterable[int] | None = None,
    confidence: float | None = None,
) -> Negation:
    """The instance with exactly this cue, and the scope, event and target at these positions.

    The rest of a word that holds the cue is in the scope and the target. The event is in the scope.
    A cue that is a whole word is never in the scope, but can be in the target.
    """
    in_cue, in_event = {piece.token for piece in cue}, set(event)
    stems = [stem for piece in cue if (stem := affixes.stem(tokens[piece.token], piece))]
    affixed = {piece.token for piece in cue if piece.text != tokens[piece.token]}

    def with_stems(positions: set[int]) -> Part:
        return tuple(sorted((*whole_tokens(tokens, positions), *stems)))

    in_scope = with_stems({*scope, *in_event} - in_cue)
    return Negation(
        cue,
        in_scope,
        tuple(piece for piece in in_scope if piece.token in in_event),
        confidence,
        None if target is None else with_stems(set(target) - affixed),
    )
