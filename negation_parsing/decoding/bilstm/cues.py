"""A document's cues, and which of them is the evidence for each run of flagged words."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from negation_parsing.annotation import Piece, Span
from negation_parsing.decoding import cue_tags
from negation_parsing.decoding.bilstm.words import NO_GAP, Words
from negation_parsing.text.affixes import Affixes

# How many words away a heading, and any other cue of another sentence, is looked for.
_HEADING_REACH, _CUE_REACH = 1000, 40
_LEAST_HEADING_CHANCE, _LEAST_CUE_CHANCE = 0.3, 0.01
# In "no sign of unusual pain", the pain is not what *un* denies.
_WORDS_TO_EARLIER_CUE = 2


# A word's position, its tag, and the probability that it is in a cue.
TaggedWord = tuple[int, int, float]


class Readings(NamedTuple):
    """What the lower half says of each word. Each array has the shape (words, phenomena).

    These are the probabilities that it has the flag, that it is a cue, that its evidence comes
    after it, and that as a cue it reaches other sentences; and its likeliest tag as a cue.
    """

    flagged: np.ndarray
    cue: np.ndarray
    evidence_follows: np.ndarray
    heading: np.ndarray
    tags: np.ndarray


@dataclass(slots=True)
class Cue:
    """`positions` are its words. An affix has the pieces of its one word: itself and its stem.

    A labelled cue keeps the spans that it was `given`.
    `scope`, `event` and `target` gain positions as they are decoded. The scope is None until then.
    """

    positions: list[int]
    confidence: float | None
    affix: tuple[Piece, Piece] | None = None
    barred: bool = False
    given: Sequence[Span] = ()
    scope: list[int] | None = None
    event: Sequence[int] = ()
    target: list[int] = field(default_factory=list)


def sentence_around(words: Words, position: int) -> range:
    bounds = words.sentence_bounds
    number = bisect_right(bounds, position)
    return range(bounds[number - 1], bounds[number])


@lru_cache(1 << 12)
def _split(affixes: Affixes, word: str) -> tuple[Piece, Piece] | None:
    return affixes.split(0, word)


def tagged_cues(words: Words, tagged: Sequence[TaggedWord], affixes: Affixes) -> list[Cue]:
    """The cues that these words make.

    Words that touch are one cue, like *w/o*, and so is a run of multi-word tags. Those that stand
    alone in a sentence make one more, like *neither … nor*.
    """
    cues: list[Cue] = []
    tags: list[int] = []
    for position, tag, chance in tagged:
        affix = _split(affixes, words.strings[position]) if tag == cue_tags.AFFIX else None
        if cues and cues[-1].positions[-1] == position - 1 and not (affix or cues[-1].affix):
            both_multiword = tag == tags[-1] == cue_tags.MULTIWORD
            if both_multiword or words.gaps[position] == NO_GAP:
                cues[-1].positions.append(position)
                continue
        cues.append(Cue([position], round(chance, 4), affix))
        tags.append(tag)
    joined: list[Cue] = []
    apart: Cue | None = None
    for cue, tag in zip(cues, tags, strict=True):
        if tag == cue_tags.MULTIWORD and len(cue.positions) == 1:
            if apart and cue.positions[0] in sentence_around(words, apart.positions[0]):
                apart.positions += cue.positions
                continue
            apart = cue
        joined.append(cue)
    return joined


class Linker:
    """Puts each flagged word of one phenomenon into a cue's target. `cues` are in text order."""

    def __init__(
        self, words: Words, readings: Readings, column: int, cues: list[Cue], affixes: Affixes
    ) -> None:
        self._words, self._readings, self._column = words, readings, column
        self._affixes = affixes
        self.cues = cues
        self._affixed = {cue.positions[0]: cue for cue in cues if cue.affix}
        self._candidates = list(cues)
        self._firsts = [cue.positions[0] for cue in cues]

    def link(self, flagged: Sequence[int], barred: Container[int] | None) -> list[int]:
        """Link the `flagged` words, and give back those that have no cue, or only a barred one.

        A cue that is added is barred if its word is. With `barred` None, none may be added.
        """
        unlinked = []
        is_flagged = set(flagged)
        for run in self._runs(flagged):
            owner = self._affix_that_opens(run) or self._nearest(run)
            if not owner and barred is not None:
                owner = self._likeliest(run, is_flagged, barred)
            for position in run:
                affixed = self._affixed.get(position)
                if affixed and (not owner or owner.affix):
                    owner = affixed
                takers = [owner]
                if affixed and affixed is not owner:
                    # The word lies in another cue's target, whose list may go on after it.
                    takers.append(affixed)
                    self._retire(affixed)
                standing = [cue for cue in takers if cue and not cue.barred]
                for cue in standing:
                    cue.target.append(position)
                if not standing:
                    unlinked.append(position)
        return unlinked

    def _runs(self, flagged: Sequence[int]) -> Iterator[range]:
        """Neighbouring words of one sentence."""
        start = stop = sentence_end = 0
        for position in flagged:
            if position != stop or position >= sentence_end:
                if stop:
                    yield range(start, stop)
                start, sentence_end = position, sentence_around(self._words, position).stop
            stop = position + 1
        if stop:
            yield range(start, stop)

    def _affix_that_opens(self, run: range) -> Cue | None:
        if run.start not in self._affixed:
            return None
        index = bisect_left(self._firsts, run.start)
        if index and not (earlier := self._candidates[index - 1]).affix:
            is_near = run.start - earlier.positions[-1] <= _WORDS_TO_EARLIER_CUE
            if is_near and not earlier.target:
                return earlier
        return self._affixed[run.start]

    def _nearest(self, run: range) -> Cue | None:
        """In the run's sentence on the side that the model says; else a heading or an answer."""
        sentence = sentence_around(self._words, run.start)
        before = range(bisect_left(self._firsts, run.start) - 1, -1, -1)
        after = range(bisect_left(self._firsts, run.stop), len(self._firsts))
        follows = self._readings.evidence_follows[run.start, self._column] > 0.5
        expected, other = (after, before) if follows else (before, after)
        if expected and self._firsts[expected[0]] in sentence:
            return self._candidates[expected[0]]
        for index in expected[:_CUE_REACH]:
            first = self._firsts[index]
            if abs(first - run.start) > _HEADING_REACH:
                break
            if self._readings.heading[first, self._column] > _LEAST_HEADING_CHANCE:
                return self._candidates[index]
        if other and self._firsts[other[0]] in sentence:
            return self._candidates[other[0]]
        if expected and abs(self._firsts[expected[0]] - run.start) <= _CUE_REACH:
            return self._candidates[expected[0]]
        return None

    def _likeliest(self, run: range, flagged: Container[int], barred: Container[int]) -> Cue | None:
        """A flag must name its evidence, so the word near it that came closest becomes a cue."""
        # A sure flag with no sign of a cue is a mistake. A low threshold asks for weak evidence.
        is_sure = self._readings.flagged[run.start : run.stop, self._column].max() > 0.5
        least = _LEAST_CUE_CHANCE if is_sure else 0
        start = max(run.start - _CUE_REACH, 0)
        chances = self._readings.cue[start : run.stop + _CUE_REACH, self._column]
        for position in (start + np.argsort(-chances, kind="stable")).tolist():
            tag = int(self._readings.tags[position, self._column])
            chance = float(self._readings.cue[position, self._column])
            if chance < least:
                return None
            [cue] = tagged_cues(self._words, [(position, tag, chance)], self._affixes)
            index = bisect_left(self._firsts, position)
            if self._firsts[index : index + 1] == [position]:
                return self._candidates[index]
            if position not in self._affixed and (cue.affix or position not in flagged):
                cue.barred = position in barred
                self._candidates.insert(index, cue)
                self._firsts.insert(index, position)
                self.cues.append(cue)
                return cue
        return None

    def _retire(self, cue: Cue) -> None:
        index = bisect_left(self._firsts, cue.positions[0])
        del self._candidates[index], self._firsts[index]
