"""Test each finding of the thesis against the recorded predictions. This needs the corpora."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import recorded
from experiment_sets import DOMAINS, TITLES, Experiment
from significance import difference, pooled_spread, steadiness

from negation_parsing.annotation import NEGATION
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_output
from negation_parsing.scoring import thesis
from negation_parsing.scoring.figures import Tally, add_up

RESULT = recorded.RESULTS / "findings.json"
FORMAT_VERSION = 1
CONFIRMS, CONTRADICTS, CANNOT_TELL, NOT_RUN = "confirms", "contradicts", "cannot tell", "not run"

HIGHER, STEADIER, NO_HIGHER = "higher", "steadier", "no higher"
# A gain below this many points counts as no help.
NEGLIGIBLE = 2.0
_FULL = "full_negation_f1"


class Comparison(NamedTuple):
    """The thesis finds the mean of `these` to be `claim` than that of `those`, on one test set."""

    title: str
    these: Sequence[Experiment]
    those: Sequence[Experiment]
    claim: str = HIGHER
    column: str = _FULL
    other_test: str = ""


def _cd(profile: str, *systems: str) -> list[Experiment]:
    return [Experiment(profile, "conandoyle", system) for system in systems]


def _minilm(system: str, *corpora: str) -> list[Experiment]:
    return [Experiment("minilm", corpus, system) for corpus in corpora]


def _against_tagging(profile: str, corpus: str) -> Comparison:
    title = "roberta-base" if profile == "roberta" else TITLES[corpus]
    graph, tagger = ([Experiment(profile, corpus, system)] for system in ("nested", "negbert"))
    return Comparison(f"nested less NegBERT, {title}", graph, tagger)


def _across_domains() -> Iterator[Comparison]:
    for target in DOMAINS:
        sources = [corpus for corpus in DOMAINS if corpus != target]
        sides = _minilm("negbert", *sources), _minilm("nested", *sources)
        yield Comparison(f"NegBERT less nested, onto {TITLES[target]}", *sides, other_test=target)


_PLAIN, _WITH_UD = _cd("minilm", "direct", "nested"), _cd("minilm", "direct_ud", "nested_ud")
_OTHERS = ("span_like", "simple_span", "syntactic", "syntactic_direct")
FINDINGS = {
    "Nested beats direct": [
        Comparison("nested less direct", _cd("minilm", "nested"), _cd("minilm", "direct"))
    ],
    "Syntactic pre-training helps": [
        Comparison("with less without, direct and nested", _WITH_UD, _PLAIN),
        Comparison(
            "with less without, the other four mappings",
            _cd("minilm", *(f"{mapping}_ud" for mapping in _OTHERS)),
            _cd("minilm", *_OTHERS),
        ),
        Comparison(
            "with less without, nested, roberta-base",
            _cd("roberta", "nested_ud"),
            _cd("roberta", "nested"),
        ),
    ],
    "Syntactic pre-training steadies the seeds": [
        Comparison("spread without over spread with, direct and nested", _WITH_UD, _PLAIN, STEADIER)
    ],
    "Multitask does not help the direct and nested mappings": [
        Comparison(
            "multitask less plain, nested only",
            _cd("minilm", "nested_multitask"),
            _cd("minilm", "nested"),
            NO_HIGHER,
        )
    ],
    "Reannotation raises cue scores": [
        Comparison(
            f"reannotated less original, {system}, cue F1",
            _minilm(system, "reannotated"),
            _minilm(system, "conandoyle"),
            column="cue_f1",
        )
        for system in ("nested", "negbert")
    ],
    "Graphs beat tagging in-domain": [
        _against_tagging("roberta", "conandoyle"),
        *(_against_tagging("minilm", one) for one in ("conandoyle", "bioscope_abstracts", "sfu")),
    ],
    "Except on little data": [
        Comparison(
            "NegBERT less nested, BioScope papers",
            _minilm("negbert", "bioscope_papers"),
            _minilm("nested", "bioscope_papers"),
        )
    ],
    "Tagging transfers better": list(_across_domains()),
}


def verdict(claim: str, low: float, high: float) -> str:
    """What a 95% interval says of a claim."""
    if claim == NO_HIGHER:
        return CONTRADICTS if low > 0 else CONFIRMS if high < NEGLIGIBLE else CANNOT_TELL
    neutral = 1 if claim == STEADIER else 0
    return CONFIRMS if low > neutral else CONTRADICTS if high < neutral else CANNOT_TELL


def overall(verdicts: Sequence[str]) -> str:
    """Most of a finding's comparisons must agree, and none may say the opposite."""
    for one, opposite in (CONFIRMS, CONTRADICTS), (CONTRADICTS, CONFIRMS):
        if 2 * verdicts.count(one) > len(verdicts) and opposite not in verdicts:
            return one
    return f"{CANNOT_TELL}: {NOT_RUN}" if set(verdicts) == {NOT_RUN} else CANNOT_TELL


def runs_of(comparison: Comparison) -> list[list[Path]]:
    """For each experiment of the comparison, the seeds that have its test."""
    return [
        one.recorded_runs(comparison.other_test) for one in (*comparison.these, *comparison.those)
    ]


def _tally(folder: Path, label: str) -> Tally:
    test = recorded.read_test(folder, label)
    gold = recorded.read_gold(test["corpus"], test.get("reannotated", False))
    pairs = zip(gold, recorded.read_predictions(folder, NEGATION, label), strict=True)
    counts = [thesis.sentence_counts(a.negations, b.negations, as_published=True) for a, b in pairs]
    return Tally(counts, add_up(counts))


def _scores(experiments: Sequence[Experiment], column: str) -> list[list[float]]:
    return [
        [recorded.scores_as_published(run)[column] for run in one.recorded_runs()]
        for one in experiments
    ]


def _test(comparison: Comparison) -> dict[str, Any]:
    runs, column = runs_of(comparison), comparison.column
    row = {"title": comparison.title, "runs": [[one.name for one in seeds] for seeds in runs]}
    luck = pooled_spread(_scores([*_PLAIN, *_WITH_UD], column))
    if not luck.freedom or min(map(len, runs)) < (2 if comparison.claim == STEADIER else 1):
        return row | {"verdict": NOT_RUN}
    if comparison.claim == STEADIER:
        sides = comparison.these, comparison.those
        value, ends = steadiness(*(pooled_spread(_scores(side, column)) for side in sides))
    else:
        tallies = [[_tally(one, comparison.other_test) for one in seeds] for seeds in runs]
        split = len(comparison.these)
        value, ends, _ = difference(
            tallies[:split], tallies[split:], lambda total: thesis.columns(total)[column], luck
        )
    figures = {"value": round(value, 2), "interval": [round(end, 2) for end in ends]}
    return row | figures | {"verdict": verdict(comparison.claim, *ends)}


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    try:
        findings = {title: list(map(_test, own)) for title, own in FINDINGS.items()}
    except InputError as error:
        sys.exit(f"error: {error}")
    with atomic_output(RESULT) as stream:
        json.dump({"format_version": FORMAT_VERSION, "findings": findings}, stream, indent=1)
        stream.write("\n")


if __name__ == "__main__":
    main()
