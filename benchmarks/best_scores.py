"""Score the best recipe's recorded predictions, with intervals. This needs the corpora."""

import argparse
import json
import statistics
from collections.abc import Callable, Iterator
from typing import Any

import recorded
from recipe import FULL_NEGATION, LADDER, ROWS, SCOPES, Measure, Row, recorded_runs
from table_parts import markdown, mean_and_spread, result_of

from negation_parsing.annotation import NEGATION
from negation_parsing.scoring import break_down

FORMAT_VERSION = 1
_BESIDE = {
    FULL_NEGATION: {
        "corrected A": FULL_NEGATION._replace(as_published=False),
        "corrected B": FULL_NEGATION._replace(
            as_published=False, row=("scope_level_b", "full_negation_no_punct")
        ),
    },
    SCOPES: {
        "scope tokens": SCOPES._replace(row=("rows", "scope_tokens")),
        "with punctuation": Measure("extended", False, ("token_level", "scope_full_cue")),
    },
}
_ERRORS = {
    "Cue missed": ("missed_cue",),
    "Cue spurious": ("spurious_cue",),
    "Cue in part": ("partial_cue",),
    "Scope's left": ("scope_short_left", "scope_long_left"),
    "Scope's right": ("scope_short_right", "scope_long_right"),
    "Scope otherwise": (
        "missed_scope",
        "spurious_scope",
        "scope_gap",
        "scope_filled_gap",
        "scope_wrong_piece",
    ),
    "Event": ("missed_event", "spurious_event", "wrong_event"),
}


def _measure_row(name: str, row: Row) -> dict[str, Any]:
    gold = recorded.read_gold(row.evaluation.corpus)
    runs = [recorded.read_predictions(folder, NEGATION) for folder in recorded_runs(name)]
    scores = row.measure.scores(gold, runs, bootstrap=True)
    errors = [break_down(gold, one).counts for one in runs]
    return {
        "negations": sum(len(one.negations) for one in gold),
        "seeds": [row.measure.f1(gold, one) for one in runs],
        "mean": row.measure.f1_in(scores.figures),
        "interval": row.measure.f1_in(scores.intervals),
        "beside": {title: one.f1(gold, *runs) for title, one in _BESIDE[row.measure].items()},
        "errors": {
            title: round(statistics.fmean(sum(own[k]["total"] for k in kinds) for own in errors), 1)
            for title, kinds in _ERRORS.items()
        },
    }


def measure() -> dict[str, Any]:
    rows = {name: _measure_row(name, row) for name, row in ROWS.items() if recorded_runs(name)}
    return {"format_version": FORMAT_VERSION, "rows": rows}


def _results() -> Iterator[tuple[Row, dict[str, Any]]]:
    return ((ROWS[name], one) for name, one in result_of("best")["rows"].items())


def _against(row: Row, one: dict[str, Any]) -> list[str]:
    low, high = one["interval"]
    return [
        f"**{one['mean']:.2f}**",
        f"{low:.1f} to {high:.1f}",
        f"{row.published:.2f} ({row.published_by})",
        f"{one['mean'] - row.published:+.2f}",
    ]


def _headline() -> str:
    rows = (
        [row.title, "scopes" if row.measure == SCOPES else "full negation", *_against(row, one)]
        for row, one in _results()
    )
    return markdown(["Test split", "F1 of", "Ours", "95% interval", "Published", "Margin"], rows)


def _details() -> str:
    rows = (
        [
            row.title,
            one["negations"],
            ", ".join(f"{seed:.2f}" for seed in one["seeds"]),
            *_against(row, one),
            ", ".join(f"{title} {value:.2f}" for title, value in one["beside"].items()),
        ]
        for row, one in _results()
    )
    header = ["Test split", "Negations", "Seeds", "Mean", "95% interval", "Published", "Margin"]
    return markdown([*header, "Other measures"], rows)


def _errors() -> str:
    rows = ([row.title, *(f"{n:g}" for n in one["errors"].values())] for row, one in _results())
    return markdown(["Test split", *_ERRORS], rows)


def _ablation() -> str:
    def cells(seeds_of: Callable[[str], list[dict[str, Any]]]) -> Iterator[str]:
        return (mean_and_spread([one["dev_measure"] for one in seeds_of(name)]) for name in ROWS)

    def of_rung(rung: str) -> Callable[[str], list[dict[str, Any]]]:
        paths = sorted(recorded.RESULTS.glob(f"ablation/{rung}_*.json"))
        runs = [json.loads(path.read_bytes())["rows"] for path in paths]
        return lambda name: [run[name] for run in runs if name in run]

    rows = [[rung.title, *cells(of_rung(name))] for name, rung in LADDER.items()]
    final = cells(lambda name: list(map(recorded.read_run, recorded_runs(name))))
    rows.append(["+ roberta-base: the recipe", *final])
    return markdown(["Dev F1", *(row.title for row in ROWS.values())], rows)


TABLES: dict[str, Callable[[], str]] = {
    "headline": _headline,
    "best": _details,
    "best_errors": _errors,
    "ablation": _ablation,
}


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    recorded.write_result("best", measure)


if __name__ == "__main__":
    main()
