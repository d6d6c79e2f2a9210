"""The tables that set our experiments beside the thesis's. Its figures are in published.csv."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import findings
from experiment_sets import (
    ALL_EXPERIMENTS,
    CORPORA,
    DOMAINS,
    GOLD_CUES,
    PARSERS,
    SHORT_THESIS_RUN,
    TITLES,
    Experiment,
    run_name,
)
from recorded import RESULTS, read_run, scores_as_published
from table_parts import COLUMNS, markdown, mean_and_spread, result_of

_PROFILES = {"minilm": "MiniLM", "roberta": "roberta-base", "thesis": "thesis's"}
_WITHOUT_EVENTS = [key for key in COLUMNS if "event" not in key]


@cache
def _published() -> dict[tuple[str, ...], dict[str, str]]:
    with Path(__file__).with_name("published.csv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    return {(one["train"], one["test"], one["system"], one["gold_cues"]): one for one in rows}


def _shown(corpora: Iterable[str]) -> list[Experiment]:
    """A run at the thesis's settings has a row only once someone has recorded it."""
    return [
        one
        for corpus in corpora
        for one in ALL_EXPERIMENTS
        if one.corpus == corpus and (one.profile != "thesis" or one.recorded_runs())
    ]


def _row(one: Experiment, test: str, columns: Iterable[str], gold_cues: bool = False) -> list[str]:
    label = test + GOLD_CUES if gold_cues else "" if test == one.corpus else test
    scores = [scores_as_published(folder, label) for folder in one.recorded_runs(label)]
    published = _published().get((one.corpus, test, one.system, "yes" if gold_cues else "no"), {})
    cells = [f"`{one.system}`", _PROFILES[one.profile], str(len(scores) or "not run")]
    for key in columns:
        has_events = {one.corpus, test} <= {"conandoyle", "reannotated"}
        ours = mean_and_spread([own[key] for own in scores if has_events or "event" not in key])
        cells.append(f"{ours} ({published[key]})" if published.get(key) else ours)
    return cells


def _table(first: Sequence[str], columns: Iterable[str], rows: Iterable[list[str]]) -> str:
    return markdown(
        [*first, "System", "Encoder", "Seeds", *map(COLUMNS.__getitem__, columns)], rows
    )


def _in_domain(corpus: str) -> str:
    ordered = sorted(_shown([corpus]), key=lambda one: list(_PROFILES).index(one.profile))
    return _table([], COLUMNS, (_row(one, corpus, COLUMNS) for one in ordered))


def _other_domains() -> str:
    rows = (
        [TITLES[one.corpus], *_row(one, one.corpus, _WITHOUT_EVENTS)] for one in _shown(DOMAINS[1:])
    )
    return _table(["Corpus"], _WITHOUT_EVENTS, rows)


def _cross_domain() -> str:
    rows = (
        [TITLES[test], TITLES[one.corpus], *_row(one, test, _WITHOUT_EVENTS)]
        for test in DOMAINS
        for one in _shown(DOMAINS)
        if one.corpus != test
    )
    return _table(["Test", "Training"], _WITHOUT_EVENTS, rows)


def _gold_cues() -> str:
    columns = [key for key in COLUMNS if "cue" not in key]
    rows = (
        [TITLES[test], TITLES[one.corpus], *_row(one, test, columns, gold_cues=True)]
        for test in CORPORA
        for one in _shown(CORPORA)
        if test + GOLD_CUES in one.other_tests
    )
    return _table(["Test", "Training"], columns, rows)


def _parsers() -> str:
    rows = []
    for config in PARSERS:
        if (folder := RESULTS / run_name(config, 1)).exists():
            run = read_run(folder)
            scores = [
                f"{run[split][key]:.2f}" for split in ("dev", "test") for key in ("UAS", "LAS")
            ]
            rows.append([f"`{folder.name}`", *scores])
    return markdown(["Run", "Dev UAS", "Dev LAS", "Test UAS", "Test LAS"], rows)


def _short_thesis_run() -> str:
    if not (folder := RESULTS / run_name(SHORT_THESIS_RUN, 1)).exists():
        return "It has not been run.\n"
    run = read_run(folder)
    curve = ", ".join(map(str, run["dev_by_epoch"]))
    last = ", ".join(f"{COLUMNS[key].lower()} {run['dev'][key]:.2f}" for key in COLUMNS)
    return f"Full-negation F1 on dev, by epoch: {curve}. At the epoch kept: {last}.\n"


def _finding_rows() -> Iterator[list[str]]:
    for title, rows in result_of("findings")["findings"].items():
        yield [f"**{title}**", "", "", "", f"**{findings.overall([r['verdict'] for r in rows])}**"]
        for row in rows:
            if row["verdict"] == findings.NOT_RUN:
                yield [row["title"], "", "", "", row["verdict"]]
            else:
                seeds = "/".join(map(str, sorted(set(map(len, row["runs"])))))
                ends = "{:.2f} to {:.2f}".format(*row["interval"])
                yield [row["title"], seeds, f"{row['value']:.2f}", ends, row["verdict"]]


def _findings() -> str:
    header = ["Finding, and our comparisons", "Seeds", "Value", "95% interval", "Our runs"]
    return markdown(header, _finding_rows())


def _ceilings() -> str:
    corpora = result_of("ceilings")["corpora"]
    rows = [
        [TITLES[name], f"{one['negations']:,}", *one["lost"].values()]
        for name, one in corpora.items()
    ]
    mappings = (f"`{name}`" for name in corpora["conandoyle"]["lost"])
    return markdown(["Corpus", "Negations", *mappings], rows)


TABLES: dict[str, Callable[[], str]] = {
    "conandoyle": lambda: _in_domain("conandoyle"),
    "reannotated": lambda: _in_domain("reannotated"),
    "other_domains": _other_domains,
    "cross_domain": _cross_domain,
    "gold_cues": _gold_cues,
    "parsers": _parsers,
    "short_thesis_run": _short_thesis_run,
    "findings": _findings,
    "ceilings": _ceilings,
}
