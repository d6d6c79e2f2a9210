"""NegBERT's four cue labels, and how it shows a cue to the scope tagger."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from negation_parsing.annotation import Negation, Part, whole_tokens
from negation_parsing.mappings import Affixes

TAGS = AFFIX, WORD, MULTIWORD, NO_CUE = range(4)

# One for each kind of cue. Every encoder can spell these, and text seldom does.
_MARKERS = ("§", "¶", "†")


def kind_of(tokens: Sequence[str], cue: Part) -> int:
    if len(cue) > 1:
        return MULTIWORD
    return WORD if cue[0].text == tokens[cue[0].token] else AFFIX


def to_tags(tokens: Sequence[str], negations: Sequence[Negation]) -> list[int]:
    tags = [NO_CUE] * len(tokens)
    for negation in negations:
        for piece in negation.cue:
            tags[piece.token] = kind_of(tokens, negation.cue)
    return tags


def to_cues(
    tokens: Sequence[str], tags: Sequence[int], affixes: Affixes, merge_multiword: bool
) -> list[Part]:
    """The cues, in order. The tags do not say which words of multi-word cues belong together.

    With `merge_multiword` they all do. Otherwise each run of them is a cue, like *by no means*, and
    those that stand alone make one more, like *neither … nor*.
    """
    cues: list[Part] = []
    apart: list[int] = []
    for tag, run in groupby(range(len(tokens)), lambda position: tags[position]):
        positions = list(run)
        if tag == MULTIWORD and (merge_multiword or len(positions) == 1):
            apart += positions
        elif tag == MULTIWORD:
            cues.append(whole_tokens(tokens, positions))
        elif tag != NO_CUE:
            for position in positions:
                split = affixes.split(position, tokens[position]) if tag == AFFIX else None
                cues.append(split[:1] if split else whole_tokens(tokens, [position]))
    return sorted([*cues, whole_tokens(tokens, apart)] if apart else cues)


def choose(logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each word's tag, and the probability that it is in a cue. The tags are on the last axis."""
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    chances = 1 - weights[..., NO_CUE] / weights.sum(-1)
    # As in the graph parser, all kinds of cue together must outweigh no cue.
    return np.where(chances > 0.5, logits[..., :NO_CUE].argmax(-1), NO_CUE), chances


def to_instances(
    tokens: Sequence[str],
    tags: np.ndarray,
    chances: np.ndarray,
    affixes: Affixes,
    merge_multiword: bool = False,
) -> list[Negation]:
    """An instance for each tagged cue. Its confidence is the highest of its words' `chances`."""
    return [
        Negation(cue, confidence=round(float(max(chances[piece.token] for piece in cue)), 4))
        for cue in to_cues(tokens, tags.tolist(), affixes, merge_multiword)
    ]


def from_logits(
    tokens: Sequence[str], logits: np.ndarray, affixes: Affixes, merge_multiword: bool = False
) -> list[Negation]:
    return to_instances(tokens, *choose(logits), affixes, merge_multiword)


def mark(tokens: Sequence[str], cue: Part, augment: bool) -> tuple[list[str], list[int]]:
    """The words with a marker before each cue word, or in its place; and where each word went."""
    marker = _MARKERS[kind_of(tokens, cue)]
    in_cue = {piece.token for piece in cue}
    words, places = [], []
    for position, token in enumerate(tokens):
        if position in in_cue:
            words.append(marker)
        if augment or position not in in_cue:
            words.append("*" if token in _MARKERS else token)
        places.append(len(words) - 1)
    return words, places
