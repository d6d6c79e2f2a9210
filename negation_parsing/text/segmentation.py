"""Where a text's tokens and sentences lie, as arrays of offsets."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import add

from negation_parsing.annotation import Sentence, Source


@dataclass(frozen=True)
class Segmentation:
    """Token `i` is ``text[starts[i]:ends[i]]``.

    Sentence `k` has the tokens from ``sentence_bounds[k]`` up to ``sentence_bounds[k + 1]``.
    """

    starts: Sequence[int]
    ends: Sequence[int]
    sentence_bounds: Sequence[int]

    @classmethod
    def of(cls, sentences: Iterable[tuple[Sequence[str], Sequence[int]]]) -> "Segmentation":
        """Takes each sentence's tokens with their offsets. A sentence with none is left out."""
        starts, ends, bounds = array("I"), array("I"), array("I", [0])
        for tokens, offsets in sentences:
            if tokens:
                starts.extend(offsets)
                ends.extend(map(add, offsets, map(len, tokens)))
                bounds.append(len(starts))
        return cls(starts, ends, bounds)

    def sentences(self, source: Source) -> Iterator[Sentence]:
        """The unlabelled sentences of the text that was segmented, lazily."""
        for first, stop in pairwise(self.sentence_bounds):
            yield self.as_sentence(source, range(first, stop))

    def as_sentence(self, source: Source, positions: Sequence[int]) -> Sentence:
        """The tokens at `positions`, as an unlabelled sentence."""
        text, starts, ends = source.text, self.starts, self.ends
        tokens = tuple([text[starts[token] : ends[token]] for token in positions])
        offsets = tuple([starts[token] for token in positions])
        return Sentence(tokens, annotation={}, source=source, starts=offsets)

    def tokens_between(self, start: int, end: int) -> range:
        """The positions of the tokens that overlap ``text[start:end]``."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def sentence_of(self, token: int) -> range:
        """The positions of the tokens in that token's sentence."""
        number = bisect_right(self.sentence_bounds, token)
        return range(self.sentence_bounds[number - 1], self.sentence_bounds[number])

    def sentences_around(self, start: int, end: int) -> tuple[int, int]:
        """The offsets of the whole sentences that ``text[start:end]`` touches."""
        tokens = self.tokens_between(start, end)
        if not tokens:
            return start, end
        first, last = self.sentence_of(tokens[0]), self.sentence_of(tokens[-1])
        return self.starts[first[0]], self.ends[last[-1]]
