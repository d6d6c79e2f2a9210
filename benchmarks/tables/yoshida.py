"""The tables that set our scope rules and conversion beside those of Yoshida et al."""

from collections.abc import Callable
from typing import Any

from benchmarks.evaluations import TITLES
from benchmarks.papers import scope_conversion, scope_rules, yoshida_findings
from benchmarks.papers.experiments import YOSHIDA_PROFILES, YOSHIDA_TRAINING_DATA
from benchmarks.papers.sineva_findings import CANNOT_TELL
from benchmarks.papers.yoshida_findings import CLAIMS, MEASURES
from benchmarks.results_folder import read_result
from benchmarks.tables.markdown import NO_VALUE, from_to, mean_and_spread, table
from negation_parsing.conversion.sherlock import WAYS


def _experiment() -> str:
    scores = read_result(yoshida_findings.RECORD)["scores"]
    rows: list[list[object]] = []
    for profile, by_data in yoshida_findings.runs_by_profile().items():
        for data, folders in by_data.items():
            seeds = [scores[folder.name] for folder in folders if folder.name in scores]
            cells = [mean_and_spread([seed[title] for seed in seeds]) for title in MEASURES]
            titles = YOSHIDA_PROFILES[profile].title, YOSHIDA_TRAINING_DATA[data]
            rows.append([*titles, len(seeds), *cells])
    for encoder, published in yoshida_findings.PUBLISHED.items():
        for title, (tokens, scopes) in zip(YOSHIDA_TRAINING_DATA.values(), published, strict=True):
            cells = [f"{tokens:.2f}", NO_VALUE, f"{scopes:.2f}"]
            rows.append([f"{encoder}, published", title, NO_VALUE, *cells])
    return table(["Encoder", "Training data", "Seeds", *MEASURES], rows)


def _differences() -> str:
    cells: dict[tuple[str, str], list[str]] = {}
    for test in read_result(yoshida_findings.RECORD)["tests"]:
        value = f"{test['value']:+.2f}"
        if test["verdict"] != CANNOT_TELL:
            value = f"**{value}**"
        cell = f"{value} ({from_to(test['interval'], 2)})"
        cells.setdefault((test["claim"], test["profile"]), []).append(cell)
    rows = [
        [claim, profile.title, *cells[claim, name]]
        for claim in CLAIMS
        for name, profile in YOSHIDA_PROFILES.items()
        if (claim, name) in cells
    ]
    return table(["They find", "Encoder", *MEASURES], rows)


def _precision_recall_f1(figures: dict[str, float]) -> str:
    return " / ".join(f"{figures[key]:.2f}" for key in scope_rules.SCORES)


def _largest_gap(row: dict[str, Any]) -> str:
    ours, published = row["ours"], row["published"]
    gap = max(abs(ours[name]["f1"] - published[name]["f1"]) for name in scope_rules.MEASURES)
    return f"differs by {gap:.2f}" if gap else "equal"


def _scope_rules() -> str:
    result = read_result(scope_rules.RECORD)
    rows = []
    for row in result["rows"]:
        figures = [
            row[side][name] for name in scope_rules.MEASURES for side in ("ours", "published")
        ]
        cells = map(_precision_recall_f1, figures)
        rows.append([row["split"], row["parser"], row["rules"], *cells, _largest_gap(row)])
    headline = result["headline"]
    between = (
        "On test, with Attach-Juxtapose trees and the modified rules, scope tokens score\n"
        f"{_precision_recall_f1(headline['scope_tokens_with_punctuation'])} when punctuation "
        "counts. There, F1 with one rule taken out is:\n"
    )
    header = ["Split", "Trees", "Rules", "Scope tokens", "Published", "Scopes", "Published", "F1"]
    without = [
        [
            f"`{rule}`",
            headline["cues_by_rule"].get(rule, 0),
            *(f"{scores[name]['f1']:.2f}" for name in scope_rules.MEASURES),
        ]
        for rule, scores in headline["without"].items()
    ]
    second_header = ["Without", "Cues it fires for", "Scope tokens", "Scopes"]
    return table(header, rows, between) + table(second_header, without)


def _restoring() -> str:
    labels = {"data": "Data", "scopes": "Scopes", "trees": "Trees", "rules": "Rules"}
    figures = {
        "left_token_f1": "Left tokens, F1",
        "left_exact": "Left exact, %",
        "scope_token_f1": "Scope tokens, F1",
        "scope_f1": "Scopes, F1",
    }
    rows = [
        [*(row[key] for key in labels), *(f"{row[key]:.2f}" for key in figures)]
        for row in read_result(scope_conversion.RECORD)["restoring"]
    ]
    return table([*labels.values(), *figures.values()], rows)


def _conversion_changes() -> str:
    changes = read_result(scope_conversion.RECORD)["changes"]
    ways = {"negations": "in the source", "changed": "changed"} | WAYS
    rows = [
        [title, *(f"{counts.get(key, 0):,}" for counts in changes.values())]
        for key, title in ways.items()
    ]
    return table(["Negations", *(TITLES[corpus] for corpus in changes)], rows)


TABLES: dict[str, Callable[[], str]] = {
    "yoshida": _experiment,
    "yoshida_differences": _differences,
    "scope_rules": _scope_rules,
    "restoring": _restoring,
    "conversion_changes": _conversion_changes,
}
