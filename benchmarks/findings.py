"""Test each finding of the thesis against the recorded predictions. This needs the corpora."""

import argparse
import json
import statistics
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import recorded
from experiment_sets import DOMAINS, TITLES, Experiment
from scipy import stats

from negation_parsing.annotation import NEGATION
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_output
from negation_parsing.scoring import thesis
from negation_parsing.scoring.figures import Tally, add_up
from negation_parsing.scoring.resampling import SEED, Bootstrap, interval

RESULT = recorded.RESULTS / "findings.json"
FORMAT_VERSION = 1
CONFIRMS, CONTRADICTS, CANNOT_TELL, NOT_RUN = "confirms", "contradicts", "cannot tell", "not run"

HIGHER, STEADIER, NO_HIGHER = "higher", "steadier", "no higher"
# A gain below this many points counts as no help.
NEGLIGIBLE = 2.0
# Scores are printed to this precision.
_LEAST_DEVIATION = 0.01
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


class Spread(NamedTuple):
    """A standard deviation over seeds, and its degrees of freedom."""

    deviation: float
    freedom: int


def pooled_spread(scores: Sequence[Sequence[float]]) -> Spread:
    several = [seeds for seeds in scores if len(seeds) > 1]
    freedom = sum(len(seeds) - 1 for seeds in several)
    squares = sum(statistics.variance(seeds) * (len(seeds) - 1) for seeds in several)
    return Spread((squares / max(freedom, 1)) ** 0.5, freedom)


def difference(
    these: Sequence[Sequence[Tally]], those: Sequence[Sequence[Tally]], column: str, seeds: Spread
) -> tuple[float, list[float]]:
    """The mean of `these` experiments less that of `those`, each given as its seeds' counts.

    The interval joins a paired bootstrap over sentences with the luck of the seeds.
    """
    tallies: list[Tally] = []
    weights: list[float] = []
    for sign, side in (1, these), (-1, those):
        for runs in side:
            tallies += runs
            weights += [sign / len(side) / len(runs)] * len(runs)

    def gap(totals: Sequence[Any]) -> float:
        return float(np.dot(weights, [thesis.columns(one)[column] for one in totals]))

    samples = np.array([gap(totals) for totals in Bootstrap().totals(tallies)])
    luck = np.random.RandomState(SEED).standard_t(seeds.freedom, len(samples))
    samples += luck * seeds.deviation * np.linalg.norm(weights)
    return gap([tally.total for tally in tallies]), interval(samples.tolist())


def steadiness(these: Spread, those: Spread) -> tuple[float, list[float]]:
    """How many times wider `those` spread than `these`, with an F interval."""
    ratio = those.deviation / max(these.deviation, _LEAST_DEVIATION)
    ends = stats.f.ppf([0.975, 0.025], those.freedom, these.freedom)
    return ratio, (ratio / ends**0.5).tolist()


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
        value, ends = difference(tallies[:split], tallies[split:], column, luck)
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
