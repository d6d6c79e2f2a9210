"""Splitting a word into a negating affix and its stem."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from negation_parsing.annotation import NOT_IN_WORD, Piece
from negation_parsing.errors import InputError

HYPHENS = "-\u2010\u2011"


@dataclass(frozen=True)
class Affixes:
    """The affixes that can be cues; English by default.

    `endings` may follow a suffix and belong to neither part, like the *ly* of *carelessly*.
    """

    prefixes: Sequence[str] = ("un", "in", "im", "il", "ir", "dis", "non")
    suffixes: Sequence[str] = ("less",)
    endings: Sequence[str] = ("ly", "ness")

    def __post_init__(self) -> None:
        for name, affixes in vars(self).items():
            is_list = isinstance(affixes, Iterable) and not isinstance(affixes, str)
            if not is_list or not all(isinstance(affix, str) and affix for affix in affixes):
                raise InputError(f"the affixes' {name} must be a list of non-empty strings")
            object.__setattr__(self, name, tuple(affixes))

    def changed(self, lists: Any) -> "Affixes":
        """These affixes, with the `lists` that a user gave in place of their own."""
        if not isinstance(lists, Mapping):
            raise InputError("affixes must have lists named prefixes, suffixes or endings")
        if unknown := set(lists) - vars(self).keys():
            raise InputError(f"affixes has prefixes, suffixes and endings, not {min(unknown)}")
        return replace(self, **lists)

    def split(self, token: int, word: str) -> tuple[Piece, Piece] | None:
        """The affix and the stem of `word`, which is at position `token`, if it has both."""
        prefix, suffix, ending = map(_any_of, (self.prefixes, self.suffixes, self.endings))
        # The suffix goes first: the cue of *impressionless* is not *im*.
        for pattern in (rf".+?({suffix})(?:{ending})?\W*", rf"({prefix}).+"):
            if match := re.fullmatch(pattern, word, re.IGNORECASE):
                affix = Piece(token, match[1], match.start(1))
                # A prefix of one letter is no stem: the cue of Norwegian *ufri* is not *fri*.
                if affix.start == 1 and word[0].lower() in map(str.lower, self.prefixes):
                    continue
                if stem := self.stem(word, affix):
                    return affix, stem
        return None

    def stem(self, word: str, cue: Piece) -> Piece | None:
        """What `cue`, a piece of `word`, negates in it: *war* in *anti-war*, *care* in *careless*.

        The cue need not be a listed affix. There is no stem if the cue is the whole word.
        """
        if cue.start == NOT_IN_WORD:
            return None
        before = word[: cue.start].rstrip(HYPHENS)
        after = word[cue.end :].lstrip(HYPHENS)
        # A cue with letters on both sides is a suffix in "carelessly", a prefix in "half-unread".
        is_suffix = (
            not any(map(str.isalnum, after))
            or cue.text.lower() in map(str.lower, self.suffixes)
            or after.lower() in map(str.lower, self.endings)
        )
        if before and is_suffix:
            return Piece(cue.token, before)
        return Piece(cue.token, after, len(word) - len(after)) if after else None


def _any_of(affixes: Sequence[str]) -> str:
    return "|".join(map(re.escape, sorted(affixes, key=len, reverse=True))) or "(?!)"
