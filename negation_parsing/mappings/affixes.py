"""Splitting a word into a negating affix and its stem."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from negation_parsing.annotation import Piece
from negation_parsing.errors import InputError


@dataclass(frozen=True)
class Affixes:
    """The affixes that can be cues; English by default.

    `endings` may follow a suffix and belong to neither part, like the *ly* of *carelessly*.
    """

    prefixes: Sequence[str] = ("un", "in", "im", "ir", "dis", "non")
    suffixes: Sequence[str] = ("less",)
    endings: Sequence[str] = ("ly", "ness")

    def __post_init__(self) -> None:
        for name, affixes in vars(self).items():
            if isinstance(affixes, str) or not all(isinstance(a, str) and a for a in affixes):
                raise InputError(f"the affixes' {name} must be a list of non-empty strings")
            object.__setattr__(self, name, tuple(affixes))

    def split(self, token: int, word: str) -> tuple[Piece, Piece] | None:
        """The affix and the stem of `word`, which is at position `token`, if it has both."""
        prefix, suffix, ending = map(_any_of, (self.prefixes, self.suffixes, self.endings))
        # The suffix goes first: the cue of *impressionless* is not *im*.
        for pattern in (
            rf"(?P<stem>.+?)-?(?P<affix>{suffix})(?:{ending})?\W*",
            rf"(?P<affix>{prefix})-?(?P<stem>.+)",
        ):
            if found := re.fullmatch(pattern, word, re.IGNORECASE):
                return (
                    Piece(token, found["affix"], found.start("affix")),
                    Piece(token, found["stem"], found.start("stem")),
                )
        return None


def _any_of(affixes: Sequence[str]) -> str:
    return "|".join(map(re.escape, sorted(affixes, key=len, reverse=True))) or "(?!)"
