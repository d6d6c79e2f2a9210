"""Cues for the entities that are labelled true, where the model sees no reason for that.

A flag must name its evidence, but a user labels no cues. So the cue is taken to be the word that
most often stands near such entities, and least often anywhere else.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from negation_parsing.annotation import FLAGS, Negation, Span
from negation_parsing.decoding.bilstm.cues import sentence_around
from negation_parsing.decoding.bilstm.spans import positions_of
from negation_parsing.decoding.bilstm.words import Words, words_of
from negation_parsing.documents.document import Document
from negation_parsing.documents.labels import labels_of

# In words that are no entity's. A heading or an answer may lie in another sentence.
_REACH, _REACH_BEYOND_SENTENCE = 8, 3
# A word that was seen once counts for less than one that was always right.
_PRIOR_COUNT = 2
# Where the sentence has a cue already, another needs this score, which takes about three examples.
_SURE = 1.5
_PUNCTUATION = frozenset(".,;:()[]\"'")


class Guess(NamedTuple):
    """`document` is a number."""

    document: int
    phenomenon: str
    cue: Span
    entity: Span


class _Candidate(NamedTuple):
    span: Span
    nearness: float

    @property
    def word(self) -> str:
        return self.span.text.lower()


class _Missed(NamedTuple):
    document: int
    phenomenon: str
    entity: Span
    candidates: list[_Candidate]
    has_cue: bool


def guess_cues(documents: Sequence[Document], replay: Sequence[Document]) -> list[Guess]:
    """`documents` have a model's annotation and a user's entities. `replay` has common words."""
    counts = Counter(word for document in (*documents, *replay) for word in _forms(document))
    missed = [each for number, doc in enumerate(documents) for each in _missed(number, doc)]
    support: dict[tuple[str, str], float] = defaultdict(float)
    for each in missed:
        nearest = {candidate.word: candidate.nearness for candidate in reversed(each.candidates)}
        for word, nearness in nearest.items():
            support[each.phenomenon, word] += nearness

    guesses = []
    for number, name, entity, candidates, has_cue in missed:
        scores = [
            each.nearness * support[name, each.word] ** 2 / (counts[each.word] + _PRIOR_COUNT)
            for each in candidates
        ]
        if candidates and max(scores) > (_SURE if has_cue else 0):
            guesses.append(Guess(number, name, candidates[scores.index(max(scores))].span, entity))
    return guesses


def with_guesses(documents: Sequence[Document], guesses: Sequence[Guess]) -> list[Document]:
    targets: dict[tuple[int, str, Span], list[Span]] = defaultdict(list)
    for number, name, cue, entity in guesses:
        targets[number, name, cue].append(entity)
    annotations = [dict(document.annotation) for document in documents]
    for (number, name, cue), entities in targets.items():
        annotations[number][name] += (Negation((cue,), target=tuple(sorted(entities))),)
    return [replace(doc, annotation=own) for doc, own in zip(documents, annotations, strict=True)]


def _forms(document: Document) -> Iterator[str]:
    """Its tokens, and the words of those that have several."""
    tokens = document.segmentation
    whole = set(zip(tokens.starts, tokens.ends, strict=True))
    words = words_of(document)
    ranges = whole.union(zip(words.starts.tolist(), words.ends.tolist(), strict=True))
    return (document.text[start:end].lower() for start, end in ranges)


def _missed(number: int, document: Document) -> Iterator[_Missed]:
    words = words_of(document)
    spans = [Span(start, end, document.text[start:end]) for start, end, _ in document.entities]
    in_entities = set(positions_of(words, spans))
    for flag, name in FLAGS.items():
        cues = {at for each in document.instances(name) for at in positions_of(words, each.cue)}
        for span, entity in zip(spans, document.entities, strict=True):
            positions = positions_of(words, [span])
            if positions and name in document.phenomena and labels_of(entity.fields).get(flag):
                has_cue = not cues.isdisjoint(sentence_around(words, positions[0]))
                if not getattr(document.status(*span[:2]), flag):
                    candidates = _candidates(document, words, positions, in_entities | cues)
                    nearest_first = sorted(candidates, key=lambda each: -each.nearness)
                    yield _Missed(number, name, span, nearest_first, has_cue)


def _candidates(
    document: Document, words: Words, entity: Sequence[int], in_entities: set[int]
) -> Iterator[_Candidate]:
    sentence = sentence_around(words, entity[0])
    for outwards in range(entity[0] - 1, -1, -1), range(entity[-1] + 1, len(words.strings)):
        others = (
            at for at in outwards if at not in in_entities and words.strings[at] not in _PUNCTUATION
        )
        for distance, position in zip(range(1, _REACH + 1), others, strict=False):
            if position in sentence:
                yield _Candidate(_token_of(document, words, position, in_entities), distance**-0.5)
            elif distance <= _REACH_BEYOND_SENTENCE:
                yield _Candidate(_token_of(document, words, position, in_entities), _REACH**-0.5)


def _token_of(document: Document, words: Words, position: int, in_entities: set[int]) -> Span:
    """The word's whole token, such as *n/e*, unless an entity lies in that."""
    tokens = document.segmentation
    start, end = int(words.starts[position]), int(words.ends[position])
    token = tokens.tokens_between(start, end)[0]
    if in_entities.isdisjoint(
        positions_of(words, [Span(tokens.starts[token], tokens.ends[token], "")])
    ):
        start, end = tokens.starts[token], tokens.ends[token]
    return Span(start, end, document.text[start:end])
