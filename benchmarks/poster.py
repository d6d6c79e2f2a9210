"""Score the poster's experiment from the recorded predictions. This needs the corpora."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import recorded
from experiment_sets import POSTER_CONFIGURATIONS, POSTER_PROFILES, poster_config, recorded_seeds
from findings import HIGHER, verdict
from significance import difference, pooled_spread
from table_parts import markdown, mean_and_spread, result_of

from negation_parsing.annotation import NEGATION
from negation_parsing.scoring.figures import Address, Tally, figure_at
from negation_parsing.scoring.inputs import Inputs
from negation_parsing.scoring.suites import suite_by_name

FORMAT_VERSION = 1


class Measure(NamedTuple):
    suite: str
    address: Address

    def tally(self, folder: Path) -> Tally:
        gold = Inputs(recorded.read_gold(recorded.read_run(folder)["corpus"]), NEGATION, "direct")
        predictions = recorded.read_predictions(folder, NEGATION)
        return suite_by_name(self.suite, False).tally_each(gold, [predictions])[1][0]

    def f1(self, total: Sequence[Any]) -> float:
        return 100 * figure_at(suite_by_name(self.suite, False).figures(total), self.address)["f1"]


MEASURES = {
    "Tokens with punctuation": Measure("extended", ("token_level", "scope_full_cue")),
    "Tokens without": Measure("official", ("rows", "scope_tokens")),
    "Scopes": Measure("official", ("rows", "scopes_cue_match")),
}
# The poster finds the first of each pair higher.
CLAIMS = {
    "Merging alone hurts": ("baseline", "combination"),
    "Converting repairs that": ("conversion", "combination"),
    "Converting beats the baseline": ("conversion", "baseline"),
}
# Yoshida et al., "Negation Scope Conversion": token F1, which seems to count punctuation, and
# scope F1, in the order of POSTER_CONFIGURATIONS.
_PUBLISHED = {
    "BERT": ((91.76, 83.25), (90.83, 79.48), (93.13, 84.79)),
    "RoBERTa": ((91.24, 73.74), (90.32, 73.53), (91.76, 75.14)),
}


def runs_by_profile() -> dict[str, dict[str, list[Path]]]:
    """The recorded seeds of each configuration, for the profiles that have any."""
    every = {
        profile: {one: recorded_seeds(poster_config(profile, one)) for one in POSTER_CONFIGURATIONS}
        for profile in POSTER_PROFILES
    }
    return {profile: own for profile, own in every.items() if any(own.values())}


def measure() -> dict[str, Any]:
    runs = runs_by_profile()
    scores: dict[str, dict[str, float]] = {}
    tests = []
    for title, chosen in MEASURES.items():
        experiments = [seeds for own in runs.values() for seeds in own.values()]
        tallies = {folder: chosen.tally(folder) for seeds in experiments for folder in seeds}
        f1 = {folder: chosen.f1(tally.total) for folder, tally in tallies.items()}
        for folder, value in f1.items():
            scores.setdefault(folder.name, {})[title] = round(value, 2)
        luck = pooled_spread([[f1[folder] for folder in seeds] for seeds in experiments])
        for profile, own in runs.items():
            for claim, pair in CLAIMS.items():
                these, those = ([tallies[folder] for folder in own[one]] for one in pair)
                if these and those and luck.freedom:
                    value, ends, p = difference([these], [those], chosen.f1, luck)
                    tests.append(
                        {"profile": profile, "claim": claim, "measure": title}
                        | {"value": round(value, 2), "interval": [round(end, 2) for end in ends]}
                        | {"p": round(p, 3), "verdict": verdict(HIGHER, *ends)}
                    )
    return {"format_version": FORMAT_VERSION, "scores": scores, "tests": tests}


def _score_rows() -> Iterator[list[object]]:
    scores = result_of("poster")["scores"]
    for profile, own in runs_by_profile().items():
        for configuration, seeds in own.items():
            runs = [scores[folder.name] for folder in seeds if folder.name in scores]
            cells = (mean_and_spread([run[title] for run in runs]) for title in MEASURES)
            names = POSTER_PROFILES[profile].title, POSTER_CONFIGURATIONS[configuration]
            yield [*names, len(runs) or "not run", *cells]
    for encoder, rows in _PUBLISHED.items():
        for title, (tokens, scopes) in zip(POSTER_CONFIGURATIONS.values(), rows, strict=True):
            yield [f"the poster's {encoder}", title, "?", f"{tokens:.2f}", "–", f"{scopes:.2f}"]


def _test_rows() -> Iterator[list[object]]:
    tests = result_of("poster")["tests"]
    for claim in CLAIMS:
        for profile, (title, _) in POSTER_PROFILES.items():
            if own := [one for one in tests if (one["claim"], one["profile"]) == (claim, profile)]:
                yield [claim, title, *map(_test_cell, own)]


def _test_cell(test: dict[str, Any]) -> str:
    low, high = test["interval"]
    return f"{test['value']:+.2f} ({low:.2f} to {high:.2f}), p {test['p']:.3f}: {test['verdict']}"


TABLES: dict[str, Callable[[], str]] = {
    "poster": lambda: markdown(["Encoder", "Training data", "Seeds", *MEASURES], _score_rows()),
    "poster_tests": lambda: markdown(["The poster finds", "Encoder", *MEASURES], _test_rows()),
}


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    recorded.write_result("poster", measure)


if __name__ == "__main__":
    main()
