"""Measure the scope conversion without new labels: strip known left parts, and restore them.

This needs the corpora and the BLLIP parser.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from experiment_sets import CORPORA, TITLES
from recorded import write_result
from table_parts import markdown, result_of

from negation_parsing.annotation import Negation, Sentence
from negation_parsing.conversion import RULE_SETS, to_sherlock
from negation_parsing.conversion.sherlock import WAYS
from negation_parsing.corpora import read_corpus
from negation_parsing.scoring import score
from negation_parsing.scoring.figures import f1, ratio

FORMAT_VERSION = 1

_BIOSCOPE = ("bioscope_abstracts", "bioscope_papers")
_RULES = ("modified", "adapted")


def _read(corpus: str, split: str) -> list[Sentence]:
    return read_corpus(f"{CORPORA[corpus].corpus}#{split}").sentences


def _left_words(negation: Negation) -> set[int]:
    words = (piece.token for piece in negation.scope if any(map(str.isalnum, piece.text)))
    return {token for token in words if token < negation.cue[0].token}


def _stripped(sentence: Sentence) -> Sentence:
    negations = tuple(
        Negation(one.cue, tuple(piece for piece in one.scope if piece.token >= one.cue[0].token))
        for one in sentence.negations
    )
    return replace(sentence, negations=negations)


def _test_sets() -> Iterator[tuple[str, str, list[Sentence], list[Sentence]]]:
    """A title, the source of trees, gold, and gold without its left parts."""
    gold = _read("conandoyle", "dev")
    stripped = list(map(_stripped, gold))
    yield "ConanDoyle-neg dev", "the corpus's", gold, stripped
    yield "ConanDoyle-neg dev", "BLLIP", gold, [replace(one, parses=()) for one in stripped]
    for title, splits in ("train", ["train"]), ("dev and test", ["dev", "test"]):
        source = [
            replace(sentence, negations=own)
            for corpus in _BIOSCOPE
            for split in splits
            for sentence in _read(corpus, split)
            if (own := tuple(filter(_left_words, sentence.negations)))
        ]
        # These have their left parts, so converting them only splits their cues.
        yield f"BioScope {title}", "BLLIP", to_sherlock(source).sentences, [*map(_stripped, source)]


def _scores(gold: Sequence[Sentence], system: Sequence[Sentence]) -> dict[str, float]:
    pairs = [
        (_left_words(expected), _left_words(found))
        for own, other in zip(gold, system, strict=True)
        for expected, found in zip(own.negations, other.negations, strict=True)
    ]
    right = sum(len(expected & found) for expected, found in pairs)
    recall, precision = (ratio(right, sum(map(len, side))) for side in zip(*pairs, strict=True))
    rows = score(gold, system, suite="official").figures["rows"]
    return {
        "scopes": len(pairs),
        "left_token_f1": round(100 * f1(precision, recall), 2),
        "left_exact": round(100 * ratio(sum(a == b for a, b in pairs), len(pairs)), 2),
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
    changes = {name: to_sherlock(_read(name, "train")).counts for name in (*_BIOSCOPE, "sfu")}
    return {"format_version": FORMAT_VERSION, "restoring": rows, "changes": changes}


def _restoring() -> str:
    figures = {
        "left_token_f1": "Left tokens, F1",
        "left_exact": "Left exact, %",
        "scope_token_f1": "Scope tokens, F1",
        "scope_f1": "Scopes, F1",
    }
    rows = (
        [*(row[key] for key in ("data", "scopes", "trees", "rules"))]
        + [f"{row[key]:.2f}" for key in figures]
        for row in result_of("scope_conversion")["restoring"]
    )
    return markdown(["Data", "Scopes", "Trees", "Rules", *figures.values()], rows)


def _changes() -> str:
    changes = result_of("scope_conversion")["changes"]
    ways = {"negations": "in the source", "changed": "changed"} | WAYS
    rows = (
        [title, *(f"{counts.get(key, 0):,}" for counts in changes.values())]
        for key, title in ways.items()
    )
    return markdown(["Negations", *map(TITLES.__getitem__, changes)], rows)


TABLES: dict[str, Callable[[], str]] = {"restoring": _restoring, "conversion_changes": _changes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true", help="write the result for the docs")
    write_result("scope_conversion", measure, parser.parse_args().record)


if __name__ == "__main__":
    main()
