"""Cues that a user adds to a model's own, or bars, with no training."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from negation_parsing.annotation import FLAGS, NEGATION, Negation, check_phenomenon, whole_tokens
from negation_parsing.decoding.bilstm.words import Words, cut_token
from negation_parsing.errors import InputError
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.normalisation import normalise
from negation_parsing.text.tokens import tokenise

# Phrases by phenomenon, or by its flag. A plain list is negation's.
Phrases = Mapping[str, Iterable[str]] | Iterable[str]
Phrase = tuple[str, ...]


class CueList:
    """An added phrase is always a cue, and no word of a barred one is. Letter case is ignored.

    A bar wins, so *free* can be added while *free delivery* is barred.
    """

    def __init__(self, added: Phrases = (), barred: Phrases = ()) -> None:
        self._phrases = _by_phenomenon(added), _by_phenomenon(barred)
        self._index(ENGLISH)
        self.phenomena = {*self._added, *self._barred}

    def _index(self, language: Language) -> None:
        self._language = language
        self._added, self._barred = (_by_first_word(listed, language) for listed in self._phrases)

    def give_to(self, model: Any, phenomena: Sequence[str], language: Language = ENGLISH) -> None:
        """Make `model`, which marks `phenomena`, use this list. Its phrases get that language."""
        if not hasattr(model, "cue_list"):
            raise InputError(
                "only a BiLSTM, such as the packaged model, or a hybrid takes a list of cues"
            )
        if unknown := sorted(self.phenomena.difference(phenomena)):
            raise InputError(
                f"there are cues for {unknown[0]}, but this model marks {', '.join(phenomena)}"
            )
        if language != self._language:
            self._index(language)
        model.cue_list = self

    def adds_to(self, tokens: Sequence[str]) -> bool:
        words = _folded(tokens, self._language)
        return any(any(_matches(words, phrases)) for phrases in self._added.values())

    def apply(
        self, tokens: Sequence[str], phenomenon: str, found: list[Negation]
    ) -> list[Negation]:
        """The cues that stand, in order, when the model has `found` these."""
        if phenomenon not in self.phenomena:
            return found
        barred, listed = self._listed(tokens, phenomenon)
        taken = {position for match in (*barred, *listed) for position in match}
        added = [Negation(whole_tokens(tokens, match), confidence=1.0) for match in listed]
        kept = [
            instance
            for instance in found
            if taken.isdisjoint(piece.token for piece in instance.cue)
        ]
        return sorted(kept + added, key=lambda instance: instance.cue)

    def matches_in(self, words: Words, phenomenon: str) -> list[tuple[range, bool]]:
        """The positions of each listed phrase, within one sentence, and whether it is barred."""
        matches = []
        for first, stop in pairwise(words.sentence_bounds if phenomenon in self.phenomena else ()):
            barred, added = self._listed(words.strings[first:stop], phenomenon)
            for match in (*barred, *added):
                matches.append((range(first + match.start, first + match.stop), match in barred))
        return sorted(matches, key=lambda match: match[0].start)

    def _listed(self, tokens: Sequence[str], phenomenon: str) -> tuple[list[range], list[range]]:
        """Where the barred phrases are, and the added ones that overlap no other."""
        words = _folded(tokens, self._language)
        barred = list(_matches(words, self._barred.get(phenomenon, {})))
        taken = {position for match in barred for position in match}
        added = []
        for match in _matches(words, self._added.get(phenomenon, {})):
            if taken.isdisjoint(match):
                taken.update(match)
                added.append(match)
        return barred, added


def _folded(tokens: Sequence[str], language: Language) -> Phrase:
    return tuple(word.casefold() for word in normalise(tokens, language))


def _by_phenomenon(phrases: Phrases) -> dict[str, list[str]]:
    by_phenomenon = phrases if isinstance(phrases, Mapping) else {NEGATION: phrases}
    found: dict[str, list[str]] = defaultdict(list)
    for name, listed in by_phenomenon.items():
        if isinstance(listed, str) or not isinstance(listed, Iterable):
            raise InputError(f"the cues of {name} must be a list of phrases")
        found[FLAGS.get(name, name)].extend(listed)
    return dict(found)


def _by_first_word(
    phrases: Mapping[str, list[str]], language: Language
) -> dict[str, dict[str, list[Phrase]]]:
    """For each phenomenon and word, the phrases that start with it, the longest first."""
    index: dict[str, dict[str, list[Phrase]]] = {}
    for name, listed in phrases.items():
        by_word = defaultdict(list)
        forms = [words for phrase in listed for words in _token_forms(phrase, language)]
        for words in sorted(forms, key=len, reverse=True):
            by_word[words[0]].append(words)
        if by_word:
            index[check_phenomenon(name)] = dict(by_word)
    return index


def _token_forms(phrase: object, language: Language) -> set[Phrase]:
    """Raw text, a corpus and the BiLSTM can each cut one phrase otherwise, such as *yes/no*."""
    if not isinstance(phrase, str) or not tokenise(phrase)[0]:
        raise InputError("a cue must be a word or phrase, as a string that is not blank")
    forms = [tokenise(phrase, 0, raw, language)[0] for raw in (True, False)]
    forms.append([word for token in forms[0] for word in cut_token(token)])
    return {_folded(tokens, language) for tokens in forms}


def _matches(words: Phrase, phrases: Mapping[str, list[Phrase]]) -> Iterator[range]:
    for start, word in enumerate(words):
        for phrase in phrases.get(word, ()):
            if words[start : start + len(phrase)] == phrase:
                yield range(start, start + len(phrase))
