"""Guessing which pieces a language needs that a sample of its text happens to lack."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from negation_parsing.models.export.vocabulary import Vocabulary

_LONGEST_NGRAM = 3
_CHANCE_OF_UNSEEN_CHARACTER = 1e-4
# How much a piece's spelling counts beside its frequency. Chosen on Norwegian and Spanish dev text.
_SPELLING_WEIGHT = 0.6


def likeliest_pieces(vocabulary: Vocabulary, words: Iterable[Sequence[int]]) -> list[int]:
    """The pieces in the alphabet of `words`, those first that other such words would need most.

    Frequency alone would fill the list with the largest languages that share the alphabet. So a
    piece also gains by being spelled more like these words than like the whole vocabulary, as in
    Moore and Lewis's selection of training data.
    """
    spelled = ["".join(map(vocabulary.spelling, word)) for word in words]
    alphabet = set("".join(spelled))
    language_model = _SpellingModel(spelled)
    vocabulary_model = _SpellingModel(map(vocabulary.spelling, vocabulary.pieces))
    scores = {}
    for rank, piece_id in enumerate(vocabulary.commonest_first(), 1):
        spelling = vocabulary.spelling(piece_id)
        if alphabet.issuperset(spelling):
            likeness = language_model.log_chance(spelling) - vocabulary_model.log_chance(spelling)
            # By Zipf's law, a frequency is about the inverse of a rank.
            scores[piece_id] = _SPELLING_WEIGHT * likeness - math.log(rank)
    return sorted(scores, key=lambda piece_id: -scores[piece_id])


class _SpellingModel:
    """Character n-grams, with Witten-Bell smoothing."""

    def __init__(self, spellings: Iterable[str]) -> None:
        self._counts = Counter(
            spelling[start : start + length]
            for spelling in spellings
            for length in range(1, _LONGEST_NGRAM + 1)
            for start in range(len(spelling) - length + 1)
        )
        self._context_counts: Counter[str] = Counter()
        self._followers: Counter[str] = Counter()
        for ngram, count in self._counts.items():
            self._context_counts[ngram[:-1]] += count
            self._followers[ngram[:-1]] += 1
        self._chances = {"": _CHANCE_OF_UNSEEN_CHARACTER}

    def log_chance(self, spelling: str) -> float:
        ends = range(1, len(spelling) + 1)
        ngrams = (spelling[max(end - _LONGEST_NGRAM, 0) : end] for end in ends)
        return sum(math.log(self._chance(ngram)) for ngram in ngrams)

    def _chance(self, ngram: str) -> float:
        """Of the n-gram's last character, after its others."""
        if ngram not in self._chances:
            context, chance = ngram[:-1], self._chance(ngram[1:])
            if followers := self._followers[context]:
                smoothed = self._counts[ngram] + followers * chance
                chance = smoothed / (self._context_counts[context] + followers)
            self._chances[ngram] = chance
        return self._chances[ngram]
