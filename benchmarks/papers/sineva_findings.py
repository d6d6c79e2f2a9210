"""Test the findings of Sineva's thesis on the recorded predictions. This needs the corpora."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.evaluations import TITLES
from benchmarks.papers.experiments import DOMAINS, OTHER_MAPPINGS, Experiment
from benchmarks.papers.significance import difference, pooled_spread, steadiness
from benchmarks.recorded_runs import read_gold, read_predictions, scores_as_published
from benchmarks.results_folder import add_record_option, write_result
from negation_parsing.scoring import thesis
from negation_parsing.scoring.figures import Tally, add_up

RECORD = "findings"
CONFIRMS, CONTRADICTS, CANNOT_TELL, NOT_RUN = "confirms", "contradicts", "cannot tell", "not run"

HIGHER, STEADIER, NO_HIGHER = "higher", "steadier", "no higher"
# A gain below this many points counts as no help.
NEGLIGIBLE = 2.0
_FULL = "full_negation_f1"


def _conandoyle(profile: str, *systems: str) -> list[Experiment]:
    return [Experiment(profile, "conandoyle", system) for system in systems]


_PLAIN = _conandoyle("minilm", "direct", "nested")
_WITH_UD = _conandoyle("minilm", "direct_ud", "nested_ud")


class Comparison(NamedTuple):
    """The thesis finds the mean of `these` to be `claim` than that of `those`, on one test set."""

    title: str
    these: Sequence[Experiment]
    those: Sequence[Experiment]
    claim: str = HIGHER
    column: str = _FULL
    other_test: str = ""
    # The experiments whose seeds show how much a run varies by chance.
    varies_like: Sequence[Experiment] = (*_PLAIN, *_WITH_UD)


def _syntax_on_weak_baseline(title: str, profile: str, system: str) -> Comparison:
    """Such a baseline may be unsteady too, so other experiments cannot stand in for its seeds."""
    plain, with_ud = _conandoyle(profile, system, f"{system}_ud")
    title = f"with minus without, nested, {title}"
    return Comparison(title, [with_ud], [plain], varies_like=[plain, with_ud])


def _minilm(system: str, *corpora: str) -> list[Experiment]:
    return [Experiment("minilm", corpus, system) for corpus in corpora]


def _against_tagging(profile: str, corpus: str) -> Comparison:
    title = "roberta-base" if profile == "roberta" else TITLES[corpus]
    graph, tagger = ([Experiment(profile, corpus, system)] for system in ("nested", "negbert"))
    return Comparison(f"nested minus NegBERT, {title}", graph, tagger)


def _across_domains() -> Iterator[Comparison]:
    for target in DOMAINS:
        sources = [corpus for corpus in DOMAINS if corpus != target]
        sides = _minilm("negbert", *sources), _minilm("nested", *sources)
        yield Comparison(f"NegBERT minus nested, onto {TITLES[target]}", *sides, other_test=target)


FINDINGS = {
    "Nested beats direct": [
        Comparison(
            "nested minus direct", _conandoyle("minilm", "nested"), _conandoyle("minilm", "direct")
        )
    ],
    "Syntactic pre-training helps": [
        Comparison("with minus without, direct and nested", _WITH_UD, _PLAIN),
        Comparison(
            "with minus without, the other four mappings",
            _conandoyle("minilm", *(f"{mapping}_ud" for mapping in OTHER_MAPPINGS)),
            _conandoyle("minilm", *OTHER_MAPPINGS),
        ),
        Comparison(
            "with minus without, nested, roberta-base",
            _conandoyle("roberta", "nested_ud"),
            _conandoyle("roberta", "nested"),
        ),
        _syntax_on_weak_baseline("a quarter of the data", "minilm", "nested_quarter"),
        _syntax_on_weak_baseline("the thesis profile, MiniLM", "thesis_minilm", "nested"),
        _syntax_on_weak_baseline("the thesis profile", "thesis_roberta", "nested"),
    ],
    "Syntactic pre-training steadies the seeds": [
        Comparison("spread without over spread with, direct and nested", _WITH_UD, _PLAIN, STEADIER)
    ],
    "Multitask does not help the direct and nested mappings": [
        Comparison(
            "multitask minus plain, nested only",
            _conandoyle("minilm", "nested_multitask"),
            _conandoyle("minilm", "nested"),
            NO_HIGHER,
        )
    ],
    "Reannotation raises cue scores": [
        Comparison(
            f"reannotated minus original, {system}, cue F1",
            _minilm(system, "reannotated"),
            _minilm(system, "conandoyle"),
            column="cue_f1",
        )
        for system in ("nested", "negbert")
    ],
    "Graphs beat tagging in-domain": [
        _against_tagging("roberta", "conandoyle"),
        *(_against_tagging("minilm", name) for name in ("conandoyle", "bioscope_abstracts", "sfu")),
    ],
    "Except on little data": [
        Comparison(
            "NegBERT minus nested, BioScope papers",
            _minilm("negbert", "bioscope_papers"),
            _minilm("nested", "bioscope_papers"),
        )
    ],
    "Tagging transfers better": list(_across_domains()),
}


def verdict(claim: str, low: float, high: float) -> str:
    """What a 95% interval says of a claim."""
    if claim == NO_HIGHER:
        confirmed, contradicted = high < NEGLIGIBLE and low <= 0, low > 0
    else:
        no_effect = 1 if claim == STEADIER else 0
        confirmed, contradicted = low > no_effect, high < no_effect
    if confirmed:
        return CONFIRMS
    return CONTRADICTS if contradicted else CANNOT_TELL


def runs_of(comparison: Comparison) -> list[list[Path]]:
    """For each experiment of the comparison, the seeds that have its test."""
    experiments = (*comparison.these, *comparison.those)
    return [experiment.recorded_runs(comparison.other_test) for experiment in experiments]


def _tally(folder: Path, label: str) -> Tally:
    pairs = zip(read_gold(folder, label), read_predictions(folder, label=label), strict=True)
    counts = [
        thesis.sentence_counts(expected.negations, predicted.negations, as_published=True)
        for expected, predicted in pairs
    ]
    return Tally(counts, add_up(counts))


def _scores(experiments: Sequence[Experiment], column: str) -> list[list[float]]:
    return [
        [scores_as_published(folder)[column] for folder in experiment.recorded_runs()]
        for experiment in experiments
    ]


def _test(comparison: Comparison) -> dict[str, Any]:
    runs, column = runs_of(comparison), comparison.column
    row = {"title": comparison.title, "runs": [[seed.name for seed in seeds] for seeds in runs]}
    seed_spread = pooled_spread(_scores(comparison.varies_like, column))
    least_seeds = 2 if comparison.claim == STEADIER else 1
    if not seed_spread.freedom or min(map(len, runs)) < least_seeds:
        return row | {"verdict": NOT_RUN}
    if comparison.claim == STEADIER:
        sides = comparison.these, comparison.those
        value, ends = steadiness(*(pooled_spread(_scores(side, column)) for side in sides))
    else:
        tallies = [[_tally(seed, comparison.other_test) for seed in seeds] for seeds in runs]
        these, those = tallies[: len(comparison.these)], tallies[len(comparison.these) :]
        value, ends, _ = difference(
            these, those, lambda total: thesis.columns(total)[column], seed_spread
        )
    figures = {"value": round(value, 2), "interval": [round(end, 2) for end in ends]}
    return row | figures | {"verdict": verdict(comparison.claim, *ends)}


def measure() -> dict[str, Any]:
    findings = {title: list(map(_test, comparisons)) for title, comparisons in FINDINGS.items()}
    return {"findings": findings}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    write_result(RECORD, measure(), arguments.record)
