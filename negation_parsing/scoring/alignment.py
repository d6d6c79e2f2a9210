"""Making sure that two corpora hold the same sentences before they are compared."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, zip_longest

from negation_parsing.annotation import Sentence
from negation_parsing.corpora.base import Corpus, by_source
from negation_parsing.documents.spans import join_sentences
from negation_parsing.errors import InputError


def aligned(gold: Corpus, *systems: Corpus) -> list[Corpus]:
    """Gold and the systems, with the same sentences.

    Sentences that an instance reaches across were joined on reading, so the other corpora's are
    joined there too.
    """
    corpora = [gold, *systems]
    texts = [list(by_source(corpus)) for corpus in corpora]
    if len({len(of_corpus) for of_corpus in texts}) == 1:
        regrouped = [_with_shared_bounds(versions) for versions in zip(*texts, strict=True)]
        corpora = [
            replace(corpus, sentences=[each for text in regrouped for each in text[side]])
            for side, corpus in enumerate(corpora)
        ]
    for system in corpora[1:]:
        _check_aligned(corpora[0].sentences, system.sentences)
    return corpora


def _with_shared_bounds(versions: Sequence[list[Sentence]]) -> Sequence[list[Sentence]]:
    """Each corpus's sentences of one text, parted only where all of them are."""
    if all(len(sentences) == 1 for sentences in versions):
        return versions
    starts = [{each.offsets[0] for each in sentences if each.tokens} for sentences in versions]
    is_same_text = len({sentences[0].text for sentences in versions}) == 1
    if not is_same_text or all(other == starts[0] for other in starts):
        return versions
    shared = sorted(set.intersection(*starts))
    return [
        [
            join_sentences(list(run))
            for _, run in groupby(sentences, lambda each: bisect_right(shared, each.offsets[0]))
        ]
        for sentences in versions
    ]


def _check_aligned(gold: Sequence[Sentence], system: Sequence[Sentence]) -> None:
    """Raise `InputError` at the first sentence whose tokens differ or that one side lacks."""
    for number, (expected, predicted) in enumerate(zip(gold, system, strict=False), 1):
        if expected.tokens != predicted.tokens:
            raise _other_tokens(number, expected, predicted)
    if len(system) > len(gold):
        raise InputError(
            f"gold ends after sentence {len(gold)}, and the system goes on",
            system[len(gold)].location,
        )
    if len(system) < len(gold):
        raise InputError(
            f"the system ends after sentence {len(system)}, and gold{_place(gold[len(system)])} "
            "goes on",
            system[-1].location if system else "",
        )


def _other_tokens(number: int, gold: Sentence, system: Sentence) -> InputError:
    pairs = enumerate(zip_longest(gold.tokens, system.tokens))
    token = next(token for token, (expected, given) in pairs if expected != given)
    place = _place(gold, token)
    if token == len(system.tokens):
        difference = f"the system's sentence ends where gold's{place} goes on"
    elif token == len(gold.tokens):
        difference = f"the system's sentence goes on where gold's{place} ends"
    else:
        difference = f"the system has another word than gold{place}"
    return InputError(
        f"in sentence {number}, token {token}, {difference}", _location(system, token)
    )


def _location(sentence: Sentence, token: int) -> str:
    """The token's own line in a *SEM file, which has parses and no text; else the sentence's."""
    name, _, line = sentence.location.rpartition(":")
    if sentence.parses and not sentence.source and line.isdecimal():
        return f"{name}:{int(line) + token}"
    return sentence.location


def _place(sentence: Sentence, token: int = 0) -> str:
    return f" ({_location(sentence, token)})" if sentence.location else ""
