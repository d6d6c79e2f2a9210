"""Test the findings of Yoshida et al. on the recorded predictions. This needs the corpora."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.papers.experiments import (
    YOSHIDA_FOLDER,
    YOSHIDA_PROFILES,
    YOSHIDA_TRAINING_DATA,
    recorded_seeds,
    yoshida_config,
)
from benchmarks.papers.significance import difference, pooled_spread
from benchmarks.papers.sineva_findings import HIGHER, verdict
from benchmarks.recorded_runs import read_gold, read_predictions
from benchmarks.results_folder import add_record_option, write_result
from negation_parsing.annotation import NEGATION
from negation_parsing.scoring.figures import Address, Tally, figure_at
from negation_parsing.scoring.inputs import Inputs
from negation_parsing.scoring.suites import suite_by_name

RECORD = YOSHIDA_FOLDER


class Measure(NamedTuple):
    suite: str
    address: Address

    def tally(self, folder: Path) -> Tally:
        gold = Inputs(read_gold(folder), NEGATION, "direct")
        predictions = read_predictions(folder)
        return suite_by_name(self.suite, False).tally_each(gold, [predictions])[1][0]

    def f1(self, total: Sequence[Any]) -> float:
        return 100 * figure_at(suite_by_name(self.suite, False).figures(total), self.address)["f1"]


MEASURES = {
    "Tokens with punctuation": Measure("extended", ("token_level", "scope_full_cue")),
    "Tokens without": Measure("official", ("rows", "scope_tokens")),
    "Scopes": Measure("official", ("rows", "scopes_cue_match")),
}
# They find the first of each pair higher.
CLAIMS = {
    "Merging alone hurts": ("baseline", "combination"),
    "Converting repairs that": ("conversion", "combination"),
    "Converting beats the baseline": ("conversion", "baseline"),
}
# Yoshida et al., "Negation Scope Conversion": token F1, which seems to count punctuation, and
# scope F1, in the order of YOSHIDA_TRAINING_DATA.
PUBLISHED = {
    "BERT": ((91.76, 83.25), (90.83, 79.48), (93.13, 84.79)),
    "RoBERTa": ((91.24, 73.74), (90.32, 73.53), (91.76, 75.14)),
}


def runs_by_profile() -> dict[str, dict[str, list[Path]]]:
    """The recorded seeds for each kind of training data, for the profiles that have any."""
    runs = {}
    for profile in YOSHIDA_PROFILES:
        seeds = {
            data: recorded_seeds(yoshida_config(profile, data)) for data in YOSHIDA_TRAINING_DATA
        }
        if any(seeds.values()):
            runs[profile] = seeds
    return runs


def measure() -> dict[str, Any]:
    runs = runs_by_profile()
    experiments = [seeds for by_data in runs.values() for seeds in by_data.values()]
    scores: dict[str, dict[str, float]] = {}
    tests = []
    for title, chosen in MEASURES.items():
        tallies = {folder: chosen.tally(folder) for seeds in experiments for folder in seeds}
        f1 = {folder: chosen.f1(tally.total) for folder, tally in tallies.items()}
        for folder, value in f1.items():
            scores.setdefault(folder.name, {})[title] = round(value, 2)
        seed_spread = pooled_spread([[f1[folder] for folder in seeds] for seeds in experiments])
        for profile, by_data in runs.items():
            for claim, pair in CLAIMS.items():
                these, those = ([tallies[folder] for folder in by_data[data]] for data in pair)
                if these and those and seed_spread.freedom:
                    value, ends, p = difference([these], [those], chosen.f1, seed_spread)
                    tests.append(
                        {
                            "profile": profile,
                            "claim": claim,
                            "measure": title,
                            "value": round(value, 2),
                            "interval": [round(end, 2) for end in ends],
                            "p": round(p, 3),
                            "verdict": verdict(HIGHER, *ends),
                        }
                    )
    return {"scores": scores, "tests": tests}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    write_result(RECORD, measure(), arguments.record)
