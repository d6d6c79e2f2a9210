"""The tables of the best system, and of the runs that belong to no set of experiments."""

from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.papers import best_scores, best_system, candidates
from benchmarks.papers.experiments import YOSHIDA_FOLDER
from benchmarks.recorded_runs import all_runs, read_run
from benchmarks.results_folder import read_json, read_result, results_folder
from benchmarks.tables.markdown import COLUMNS, NO_VALUE, from_to, mean_and_spread, table

# The runs with these prefixes have tables elsewhere.
_SHOWN_ELSEWHERE = ("minilm_", "thesis_", f"{YOSHIDA_FOLDER}_", "packaged")


def _results() -> Iterator[tuple[best_system.Task, dict[str, Any]]]:
    for name, scores in read_result(best_scores.RECORD)["rows"].items():
        yield best_system.ROWS[name], scores


def _against_published(row: best_system.Task, scores: dict[str, Any]) -> list[str]:
    return [
        f"**{scores['mean']:.2f}**",
        from_to(scores["interval"]),
        f"{row.published:.2f} ({row.published_by})",
        f"{scores['mean'] - row.published:+.2f}",
    ]


def _headline() -> str:
    rows = []
    for row, scores in _results():
        measure = "scopes" if row.measure == best_system.SCOPES else "full negation"
        rows.append([row.title, measure, *_against_published(row, scores)])
    return table(["Test split", "F1 of", "Ours", "95% interval", "Published", "Margin"], rows)


def _details() -> str:
    rows = [
        [
            row.title,
            scores["negations"],
            ", ".join(f"{seed:.2f}" for seed in scores["seeds"]),
            *_against_published(row, scores),
            ", ".join(f"{title} {value:.2f}" for title, value in scores["beside"].items()),
        ]
        for row, scores in _results()
    ]
    header = ["Test split", "Negations", "Seeds", "Mean", "95% interval", "Published", "Margin"]
    return table([*header, "Other measures"], rows)


def _errors() -> str:
    rows = [
        [row.title, *(f"{count:g}" for count in scores["errors"].values())]
        for row, scores in _results()
    ]
    return table(["Test split", *best_scores.ERROR_GROUPS], rows)


def _on_dev(patterns_by_title: dict[str, str]) -> str:
    """A line for each title, from the records whose paths match its pattern."""
    lines = []
    for title, pattern in patterns_by_title.items():
        runs = [read_json(file)["rows"] for file in sorted(results_folder().glob(pattern))]
        columns = [
            [run[row]["dev_measure"] for run in runs if row in run] for row in best_system.ROWS
        ]
        lines.append([title, *map(mean_and_spread, columns)])
    return table(["Dev F1", *(row.title for row in best_system.ROWS.values())], lines)


def _ablation() -> str:
    return _on_dev(
        {step.title: f"ablation/{name}_*.json" for name, step in best_system.ABLATION.items()}
    )


def _candidates() -> str:
    titles = candidates.TITLES.items()
    return _on_dev({title: f"{candidates.FOLDER}/*_{name}_seed*.json" for name, title in titles})


def _every_column() -> str:
    seeds_by_name: dict[str, list[dict[str, Any]]] = {}
    for folder in all_runs():
        if not folder.name.startswith(_SHOWN_ELSEWHERE):
            name = folder.name.rpartition("_seed")[0] or folder.name
            seeds_by_name.setdefault(name, []).append(read_run(folder))
    rows = []
    for name, seeds in seeds_by_name.items():
        # Only ConanDoyle-neg marks events.
        has_events = "cd-sco" in seeds[0]["corpus"]
        for phenomenon in seeds[0]["phenomena"]:
            prefix = "" if phenomenon == "negation" else f"{phenomenon}_"
            cells = [
                mean_and_spread([seed["test"][prefix + key] for seed in seeds])
                if has_events or "event" not in key
                else NO_VALUE
                for key in COLUMNS
            ]
            rows.append([f"`{name}`", phenomenon, len(seeds), *cells])
    return table(["Runs", "Marks", "Seeds", *COLUMNS.values()], rows)


TABLES: dict[str, Callable[[], str]] = {
    "headline": _headline,
    "best": _details,
    "best_errors": _errors,
    "ablation": _ablation,
    "candidates": _candidates,
    "test": _every_column,
}
