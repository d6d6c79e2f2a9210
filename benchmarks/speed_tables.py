"""The tables and the plot of the speed page."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from speed import DISTILLED, EXPORT, HEADLINE, NEGBERT, PREDICT, SYSTEMS
from table_parts import COLUMNS, markdown, picture, result_of

_IN_DOMAIN = "ConanDoyle-neg test"
_SCORES = {key: COLUMNS[key] for key in ("scope_token_f1", "full_negation_f1")}
_MOST_MEGABYTES, _MOST_LOSS, _LEAST_SAME = 500, 0.5, 88
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 600, 20, 280


def _rate(result: dict[str, Any], corpus: str, system: str) -> float:
    """Sentences a second, start-up aside."""
    run = result["corpora"][corpus]["systems"][system]
    return run["sentences"] / (run["seconds"] - result["systems"][system]["startup_seconds"])


def _f1(result: dict[str, Any], corpus: str, system: str, column: str) -> float | None:
    return result["corpora"][corpus]["systems"][system].get("scores", {}).get(column)


def _same(measured: dict[str, Any]) -> str:
    return "{same} of {sentences}".format_map(measured["agreement"])


def _has_vnni(result: dict[str, Any]) -> bool:
    return any("vnni" in name for name in result["hardware"]["extensions"])


def _machine(result: dict[str, Any]) -> str:
    vnni = "with" if _has_vnni(result) else "without"
    return f"{result['threads']} threads of an {result['hardware']['processor']}, {vnni} VNNI"


def _systems() -> str:
    result = result_of("speed")
    rows = []
    for name in SYSTEMS:
        costs, run = result["systems"][name], result["corpora"][HEADLINE]["systems"][name]
        scores = (_f1(result, _IN_DOMAIN, name, key) for key in _SCORES)
        rows.append(
            [
                name,
                f"{_rate(result, HEADLINE, name):,.0f}",
                f"{costs['startup_seconds']:.1f}",
                f"{costs['mean_ms']:.1f}, {costs['slow_ms']:.1f}",
                f"{run['peak_megabytes']:,}",
                *("–" if one is None else f"{one:.2f}" for one in scores),
            ]
        )
    header = ["System", "Sentences a second", "Start-up (s)", "Latency (ms)", "Peak MB"]
    models = ", ".join(f"`{name}`" for name in result["models"].values())
    table = markdown([*header, *_SCORES.values()], rows)
    return f"{table}\nModels: {models}. On {_machine(result)}.\n"


def _corpora() -> str:
    result = result_of("speed")

    def cell(corpus: str, system: str) -> str:
        # A short run is too near its start-up time to subtract that.
        run = result["corpora"][corpus]["systems"][system]
        return f"{run['sentences'] / run['seconds']:,.0f} ({run['scores']['cue_f1']:.1f})"

    corpora = [name for name in result["corpora"] if name != HEADLINE]
    rows = [
        [system, *(cell(corpus, system) for corpus in corpora)]
        for system in (NEGBERT, PREDICT, EXPORT, DISTILLED)
    ]
    same = (_same(result["corpora"][corpus]) for corpus in corpora)
    rows.append(["export and `allennlp predict` give the same answer", *same])
    return markdown(["System", *corpora], rows)


def _aims(result: dict[str, Any]) -> Iterator[tuple[str, str, float, float]]:
    """What is measured, which way it is bounded, the bound, and the figure."""
    runs, same = (result["corpora"][HEADLINE][key] for key in ("systems", "agreement"))
    over_predict, over_negbert = (8, 50) if _has_vnni(result) else (5, 30)
    ratio = runs[PREDICT]["seconds"] / runs[EXPORT]["seconds"]
    yield "Export: times as fast as `allennlp predict`, start-up included", "≥", over_predict, ratio
    before, after = (runs[name]["scores"]["scope_token_f1"] for name in (PREDICT, EXPORT))
    yield "Export: scope-token F1 lost", "≤", _MOST_LOSS, before - after
    share = 100 * same["same"] / same["sentences"]
    yield "Export: percent of negation sentences with the same answer", "≥", _LEAST_SAME, share
    ratio = _rate(result, HEADLINE, DISTILLED) / _rate(result, HEADLINE, NEGBERT)
    yield "Distilled export: times as fast as NegBERT, start-up aside", "≥", over_negbert, ratio
    tested = result["corpora"][_IN_DOMAIN]["systems"]
    theirs, ours = (tested[name]["scores"]["full_negation_f1"] for name in (NEGBERT, DISTILLED))
    yield "Distilled export: full-negation F1 on test alone, against NegBERT's", "≥", theirs, ours
    yield "Distilled export: peak MB", "<", _MOST_MEGABYTES, runs[DISTILLED]["peak_megabytes"]


def _aims_table() -> str:
    rows = []
    for title, sign, bound, value in _aims(result_of("speed")):
        met = {"≥": value >= bound, "≤": value <= bound, "<": value < bound}[sign]
        rows.append(
            [title, f"{sign} {bound:g}", f"{round(value, 2):g}", "met" if met else "**missed**"]
        )
    return markdown(["On ConanDoyle-neg dev and test", "Aim", "Measured", ""], rows)


def _levers() -> str:
    result = result_of("levers")
    default = result["rows"][0]["sentences_a_second"]
    rows = (
        [
            one["variant"],
            f"{one['sentences_a_second']:.0f}",
            f"{one['sentences_a_second'] / default:.2f}",
            _same(one),
            *(f"{one['scores'][key]:.2f}" for key in _SCORES),
        ]
        for one in result["rows"]
    )
    header = ["Export", "Sentences a second", "Ratio", "Same answer", *_SCORES.values()]
    archive = "{scope_token_f1:.2f} and {full_negation_f1:.2f}".format_map(result["archive_scores"])
    footer = f"The archive, `{result['model']}`, scores {archive}. On {_machine(result)}."
    return f"{markdown(header, rows)}\n{footer}\n"


def _memory() -> str:
    result = result_of("export_scaling")
    rows = ([f"{one['sentences']:,}", one["peak_megabytes"]] for one in result["rows"])
    return f"{markdown(['Sentences', 'Peak MB'], rows)}\nOn an {result['hardware']['processor']}.\n"


def _billion() -> str:
    result = result_of("speed")
    rows = []
    for name in NEGBERT, EXPORT, DISTILLED:
        rates = [_rate(result, corpus, name) / result["threads"] for corpus in result["corpora"]]
        hours = [1e9 / rate / 3600 for rate in (max(rates), min(rates))]
        spans = (" to ".join(_two_digits(one / cores) for one in hours) for cores in (1, 256))
        rows.append([name, *spans])
    return markdown(["System", "Core-hours", "Hours on 256 cores"], rows)


def _two_digits(value: float) -> str:
    return f"{float(f'{value:.2g}'):,g}"


def svg() -> str:
    """Accuracy against speed. The word list finds no scopes, so it is a line."""
    result = result_of("speed")
    rates = {name: _rate(result, HEADLINE, name) for name in SYSTEMS}
    scores = {name: _f1(result, _IN_DOMAIN, name, "full_negation_f1") for name in SYSTEMS}
    known = [one for one in scores.values() if one is not None]
    low, high = 5 * math.floor(min(known) / 5 - 0.2), 5 * math.ceil(max(known) / 5 + 0.2)
    first = math.floor(math.log10(min(rates.values())))
    last = math.ceil(math.log10(max(rates.values())))

    def x(rate: float) -> int:
        return round(_LEFT + (_RIGHT - _LEFT) * (math.log10(rate) - first) / (last - first))

    def y(score: float) -> int:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (score - low) / (high - low))

    parts = [
        f'<text x="{(_LEFT + _RIGHT) // 2}" y="{_BOTTOM + 38}">Sentences a second</text>',
        f'<text transform="translate(18 {(_TOP + _BOTTOM) // 2}) rotate(-90)">'
        "Full-negation F1</text>",
    ]
    for tick in (10**power for power in range(first, last + 1)):
        parts.append(f'<path d="M{x(tick)} {_TOP}V{_BOTTOM}" stroke="#ddd"/>')
        parts.append(f'<text x="{x(tick)}" y="{_BOTTOM + 16}" fill="#555">{tick:,}</text>')
    for tick in range(low, high + 1, 5):
        parts.append(f'<path d="M{_LEFT} {y(tick)}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(f'<text x="{_LEFT - 16}" y="{y(tick) + 4}" fill="#555">{tick}</text>')
    for name, score in scores.items():
        across, down = x(rates[name]), _TOP + 6 if score is None else y(score)
        if score is None:
            line = f"M{across} {_TOP}V{_BOTTOM}"
            parts.append(f'<path d="{line}" stroke="#d55e00" stroke-dasharray="4"/>')
        else:
            parts.append(f'<circle cx="{across}" cy="{down}" r="5" fill="#0072b2"/>')
        parts.append(f'<text x="{across}" y="{down - 10}">{name}</text>')
    return picture(_RIGHT + 40, _BOTTOM + 50, parts)


TABLES: dict[str, Callable[[], str]] = {
    "speed": _systems,
    "speed_by_corpus": _corpora,
    "speed_aims": _aims_table,
    "levers": _levers,
    "export_scaling": _memory,
    "billion": _billion,
}
