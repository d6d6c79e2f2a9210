"""Measure how well each language's rules and affixes fit NoReC_neg and NeRUBioS, on dev.

Both corpora are published as tokens. To get text, punctuation is closed up as people type it.
"""

import argparse
from collections.abc import Sequence

from benchmarks.results_folder import add_record_option, write_result
from negation_parsing.annotation import NEGATION, Sentence, Source
from negation_parsing.corpora import read_corpus
from negation_parsing.decoding import cue_tags
from negation_parsing.decoding.cues import around_cue
from negation_parsing.mappings import Affixes, Mapping
from negation_parsing.scoring import score
from negation_parsing.text import sentences_of
from negation_parsing.text.language import Language
from negation_parsing.text.languages import load_language
from negation_parsing.text.learned_affixes import learn_affixes

RECORD = "language_fit"
_LANGUAGE_OF_CORPUS = {"norec_neg": "norwegian", "nerubios": "spanish"}
_NO_SPACE_BEFORE = {*".,;:?!%)]»”/…", "..."}
_NO_SPACE_AFTER = set("([«“¿¡/")
_SENTENCE_STOPS = set(".?!")

Offsets = set[tuple[int, int]]


def as_typed(tokens: Sequence[str]) -> tuple[str, Offsets]:
    text, offsets = "", set()
    for before, token in zip(["(", *tokens], tokens, strict=False):
        if before not in _NO_SPACE_AFTER and token not in _NO_SPACE_BEFORE:
            text += " "
        offsets.add((len(text), len(text) + len(token)))
        text += token
    return text, offsets


def _f1(right: int, gold: int, predicted: int) -> float:
    return round(200 * right / (gold + predicted), 2)


def _token_agreement(sentences: Sequence[Sentence], language: Language) -> dict[str, float]:
    right = gold_count = predicted_count = same_sentences = 0
    for sentence in sentences:
        text, gold = as_typed(sentence.tokens)
        (ours,) = sentences_of(Source(text), split=False, language=language)
        placed = zip(ours.starts, ours.tokens, strict=True)
        predicted = {(start, start + len(token)) for start, token in placed}
        right += len(gold & predicted)
        gold_count += len(gold)
        predicted_count += len(predicted)
        same_sentences += gold == predicted
    return {
        "token_f1": _f1(right, gold_count, predicted_count),
        "same_tokens": round(100 * same_sentences / len(sentences), 2),
    }


def _sentence_f1(sentences: Sequence[Sentence], language: Language) -> float:
    """Whole sentences, found in one running text. One without a stop ends its paragraph."""
    text, gold = "", set()
    for sentence in sentences:
        typed, _ = as_typed(sentence.tokens)
        gold.add((len(text), len(text) + len(typed)))
        text += typed + (" " if typed[-1] in _SENTENCE_STOPS else "\n\n")
    predicted = {
        (ours.starts[0], ours.starts[-1] + len(ours.tokens[-1]))
        for ours in sentences_of(Source(text), language=language)
    }
    return _f1(len(gold & predicted), len(gold), len(predicted))


def _from_gold_tags(sentence: Sentence, affixes: Affixes) -> Sentence:
    """What a hybrid would answer if it tagged every word rightly."""
    tokens = sentence.tokens
    scopes = {negation.cue[0].token: negation.scope for negation in sentence.negations}
    tags = cue_tags.to_tags(tokens, sentence.negations)
    decoded = [
        around_cue(
            tokens, cue, [piece.token for piece in scopes.get(cue[0].token, ())], [], affixes
        )
        for cue in cue_tags.to_cues(tokens, tags, affixes, merge_multiword=False)
    ]
    return sentence.with_annotation({NEGATION: decoded})


def _ceilings(sentences: Sequence[Sentence], affixes: Affixes) -> dict[str, float]:
    decoded = [_from_gold_tags(sentence, affixes) for sentence in sentences]
    official = score(sentences, decoded, suite="official").figures
    return {
        "lost_in_graph": sum(map(Mapping.by_name("nested", affixes).count_lost, sentences)),
        "hybrid_ceiling": official["rows"]["full_negation"]["f1"],
    }


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    dev = {
        name: read_corpus(f"$NEGATION_DATA/{name}#dev").sentences for name in _LANGUAGE_OF_CORPUS
    }
    splitting: dict[str, dict[str, object]] = {corpus: {} for corpus in dev}
    for corpus, own_language in _LANGUAGE_OF_CORPUS.items():
        for language in map(load_language, ("english", "neutral", own_language)):
            splitting[corpus][language.name] = {
                **_token_agreement(dev[corpus], language),
                "sentence_f1": _sentence_f1(dev[corpus], language),
            }
    train = read_corpus("$NEGATION_DATA/norec_neg#train").sentences
    affixes: dict[str, object] = {}
    for language in map(load_language, ("english", "neutral", "norwegian")):
        affixes[language.name] = {
            "listed": _ceilings(dev["norec_neg"], language.affixes),
            "learned": _ceilings(dev["norec_neg"], learn_affixes(train, language.affixes)),
        }
    negations = sum(len(sentence.negations) for sentence in dev["norec_neg"])
    result = {"splitting": splitting, "norec_neg_negations": negations, "affixes": affixes}
    write_result(RECORD, result, arguments.record)
