"""The tables that set our experiments beside Sineva's thesis. Its figures are in published.csv."""

import csv
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from benchmarks.evaluations import CORPORA, TITLES
from benchmarks.papers import ceilings, experiments, sineva_findings, syntax_trials
from benchmarks.papers.experiments import DOMAINS, GOLD_CUES, Experiment, run_name
from benchmarks.recorded_runs import read_run, scores_as_published
from benchmarks.results_folder import read_json, read_result, results_folder
from benchmarks.tables.markdown import COLUMNS, from_to, mean_and_spread, table

PUBLISHED_FILE = Path(experiments.__file__).with_name("published.csv")
ENCODERS = {
    "minilm": "MiniLM",
    "roberta": "roberta-base",
    "thesis_minilm": "MiniLM, thesis profile",
    "thesis_roberta": "roberta-base, thesis profile",
    "thesis": "thesis's",
}
_WITHOUT_EVENTS = [key for key in COLUMNS if "event" not in key]


@cache
def _published() -> dict[tuple[str, ...], dict[str, str]]:
    with PUBLISHED_FILE.open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    return {(row["train"], row["test"], row["system"], row["gold_cues"]): row for row in rows}


def _recorded(corpora: Iterable[str]) -> list[Experiment]:
    return [
        experiment
        for corpus in corpora
        for experiment in experiments.ALL_EXPERIMENTS
        if experiment.corpus == corpus and experiment.recorded_runs()
    ]


def _row(
    experiment: Experiment, test: str, columns: Iterable[str], gold_cues: bool = False
) -> list[str]:
    label = "" if test == experiment.corpus else test
    if gold_cues:
        label = test + GOLD_CUES
    seeds = [scores_as_published(folder, label) for folder in experiment.recorded_runs(label)]
    published_key = experiment.corpus, test, experiment.system, "yes" if gold_cues else "no"
    published = _published().get(published_key, {})
    has_events = {experiment.corpus, test} <= {"conandoyle", "reannotated"}
    cells = [f"`{experiment.system}`", ENCODERS[experiment.profile], str(len(seeds))]
    for key in columns:
        ours = mean_and_spread([seed[key] for seed in seeds if has_events or "event" not in key])
        cells.append(f"{ours} ({published[key]})" if published.get(key) else ours)
    return cells


def _table(first_columns: Sequence[str], columns: Iterable[str], rows: Iterable[list[str]]) -> str:
    titles = [COLUMNS[key] for key in columns]
    return table([*first_columns, "System", "Encoder", "Seeds", *titles], rows)


def _in_domain(corpus: str) -> str:
    order = list(ENCODERS)
    shown = sorted(_recorded([corpus]), key=lambda experiment: order.index(experiment.profile))
    return _table([], COLUMNS, [_row(experiment, corpus, COLUMNS) for experiment in shown])


def _other_domains() -> str:
    rows = [
        [TITLES[experiment.corpus], *_row(experiment, experiment.corpus, _WITHOUT_EVENTS)]
        for experiment in _recorded(DOMAINS[1:])
    ]
    return _table(["Corpus"], _WITHOUT_EVENTS, rows)


def _cross_domain() -> str:
    rows = [
        [TITLES[test], TITLES[experiment.corpus], *_row(experiment, test, _WITHOUT_EVENTS)]
        for test in DOMAINS
        for experiment in _recorded(DOMAINS)
        if experiment.corpus != test
    ]
    return _table(["Test", "Training"], _WITHOUT_EVENTS, rows)


def _gold_cues() -> str:
    columns = [key for key in COLUMNS if "cue" not in key]
    rows = [
        [TITLES[test], TITLES[experiment.corpus], *_row(experiment, test, columns, gold_cues=True)]
        for test in CORPORA
        for experiment in _recorded(CORPORA)
        if test + GOLD_CUES in experiment.other_tests
    ]
    return _table(["Test", "Training"], columns, rows)


def _parsers() -> str:
    rows = []
    for config in experiments.PARSERS:
        folder = results_folder() / run_name(config, 1)
        if folder.exists():
            run = read_run(folder)
            scores = [run[split][key] for split in ("dev", "test") for key in ("UAS", "LAS")]
            rows.append([f"`{folder.name}`", *(f"{score:.2f}" for score in scores)])
    return table(["Run", "Dev UAS", "Dev LAS", "Test UAS", "Test LAS"], rows)


def _syntax_trials() -> str:
    usual = {
        "Without syntax": syntax_trials.WITHOUT_SYNTAX,
        "With syntax: parser's encoder at 5e-5": syntax_trials.WITH_SYNTAX,
    }
    seeds = {title: list(map(read_run, each.recorded_runs())) for title, each in usual.items()}
    for name, trial in syntax_trials.TRIALS.items():
        files = sorted(results_folder().glob(f"{syntax_trials.FOLDER}/{name}_seed*.json"))
        seeds[trial.title] = list(map(read_json, files))
    columns = "cue_f1", "scope_f1", "event_f1", "full_negation_f1"
    rows = [
        [title, len(runs), *(mean_and_spread([run["dev"][key] for run in runs]) for key in columns)]
        for title, runs in seeds.items()
        if runs
    ]
    return table(["Dev F1", "Seeds", *(COLUMNS[key] for key in columns)], rows)


def _findings() -> str:
    """Only the comparisons whose interval decides anything have a row."""
    rows, made = [], 0
    for finding, results in read_result(sineva_findings.RECORD)["findings"].items():
        for comparison, result in zip(sineva_findings.FINDINGS[finding], results, strict=True):
            made += result["verdict"] != sineva_findings.NOT_RUN
            if result["verdict"] in (sineva_findings.CONFIRMS, sineva_findings.CONTRADICTS):
                figures = f"{result['value']:.2f}", from_to(result["interval"], 2)
                rows.append([finding, comparison.title, *figures, result["verdict"]])
    header = ["The thesis finds", "Comparison", "Value", "95% interval", "Our result"]
    return table(header, rows, f"Of {made} comparisons, {made - len(rows)} are inconclusive.")


def _ceilings() -> str:
    corpora = read_result(ceilings.RECORD)["corpora"]
    rows = [
        [TITLES[name], f"{counts['negations']:,}", *counts["lost"].values()]
        for name, counts in corpora.items()
    ]
    mappings = [f"`{name}`" for name in corpora["conandoyle"]["lost"]]
    return table(["Corpus", "Negations", *mappings], rows)


TABLES: dict[str, Callable[[], str]] = {
    "conandoyle": lambda: _in_domain("conandoyle"),
    "reannotated": lambda: _in_domain("reannotated"),
    "other_domains": _other_domains,
    "cross_domain": _cross_domain,
    "gold_cues": _gold_cues,
    "parsers": _parsers,
    "syntax_trials": _syntax_trials,
    "findings": _findings,
    "ceilings": _ceilings,
}
