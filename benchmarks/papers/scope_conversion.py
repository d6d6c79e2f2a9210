"""Measure the scope conversion without new labels: strip known left parts, and restore them.

This needs the corpora and the BLLIP parser.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from benchmarks.evaluations import CORPORA
from benchmarks.results_folder import add_record_option, write_result
from negation_parsing.annotation import Negation, Sentence
from negation_parsing.conversion import RULE_SETS, to_sherlock
from negation_parsing.scoring import score
from negation_parsing.scoring.figures import f1, ratio

RECORD = "scope_conversion"

_BIOSCOPE = ("bioscope_abstracts", "bioscope_papers")
_RULES = ("modified", "adapted")


def _left_words(negation: Negation) -> set[int]:
    words = (piece.token for piece in negation.scope if any(map(str.isalnum, piece.text)))
    return {token for token in words if token < negation.cue[0].token}


def _stripped(sentence: Sentence) -> Sentence:
    negations = []
    for negation in sentence.negations:
        right_part = [piece for piece in negation.scope if piece.token >= negation.cue[0].token]
        negations.append(Negation(negation.cue, tuple(right_part)))
    return sentence.with_negations(negations)


def _test_sets() -> Iterator[tuple[str, str, list[Sentence], list[Sentence]]]:
    """A title, the source of trees, gold, and gold without its left parts."""
    gold = CORPORA["conandoyle"].gold("dev")
    stripped = list(map(_stripped, gold))
    yield "ConanDoyle-neg dev", "the corpus's", gold, stripped
    treeless = [replace(sentence, parses=()) for sentence in stripped]
    yield "ConanDoyle-neg dev", "BLLIP", gold, treeless
    for title, splits in ("train", ["train"]), ("dev and test", ["dev", "test"]):
        source = [
            sentence.with_negations(with_left_part)
            for corpus in _BIOSCOPE
            for split in splits
            for sentence in CORPORA[corpus].gold(split)
            if (with_left_part := tuple(filter(_left_words, sentence.negations)))
        ]
        # These have their left parts, so converting them only splits their cues.
        yield f"BioScope {title}", "BLLIP", to_sherlock(source).sentences, [*map(_stripped, source)]


def _scores(gold: Sequence[Sentence], system: Sequence[Sentence]) -> dict[str, float]:
    pairs = [
        (_left_words(expected), _left_words(predicted))
        for sentence, restored in zip(gold, system, strict=True)
        for expected, predicted in zip(sentence.negations, restored.negations, strict=True)
    ]
    right = sum(len(expected & predicted) for expected, predicted in pairs)
    recall, precision = (ratio(right, sum(map(len, side))) for side in zip(*pairs, strict=True))
    exact = sum(expected == predicted for expected, predicted in pairs)
    rows = score(gold, system, suite="official").figures["rows"]
    return {
        "scopes": len(pairs),
        "left_token_f1": round(100 * f1(precision, recall), 2),
        "left_exact": round(100 * ratio(exact, len(pairs)), 2),
        "scope_token_f1": rows["scope_tokens"]["f1"],
        "scope_f1": rows["scopes_cue_match"]["f1"],
    }


def measure() -> dict[str, Any]:
    rows: list[dict[str, Any]] = []
    for title, trees, gold, stripped in _test_sets():
        if title not in (row["data"] for row in rows):
            unrestored = [*map(_stripped, gold)]
            rows.append({"data": title, "trees": "–", "rules": "none"} | _scores(gold, unrestored))
        for name in _RULES:
            restored = to_sherlock(stripped, rules=RULE_SETS[name]).sentences
            rows.append({"data": title, "trees": trees, "rules": name} | _scores(gold, restored))
    changes = {
        name: to_sherlock(CORPORA[name].gold("train")).counts for name in (*_BIOSCOPE, "sfu")
    }
    return {"restoring": rows, "changes": changes}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    write_result(RECORD, measure(), arguments.record)
