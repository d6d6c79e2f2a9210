"""Rewrite the tables in the docs from the recorded results. Each lies between two comments."""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any

from recorded import RESULTS, RUN_FILE, read_run

from negation_parsing.files import atomic_output

ROOT = RESULTS.parents[1]
_TABLE = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_COLUMNS = {
    "cue_token_f1": "Cue tokens",
    "cue_f1": "Cues",
    "scope_token_f1": "Scope tokens",
    "scope_f1": "Scopes",
    "event_token_f1": "Event tokens",
    "event_f1": "Events",
    "full_negation_f1": "Full",
}
_HEADLINE_COLUMNS = ("cue_f1", "scope_token_f1", "scope_f1", "full_negation_f1")


def _markdown(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    names = list(header)
    lines = [names, ["---"] * len(names), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def _runs() -> dict[str, dict[str, Any]]:
    return {
        path.parent.name: read_run(path.parent) for path in sorted(RESULTS.glob(f"*/{RUN_FILE}"))
    }


def _result(name: str) -> Any:
    return json.loads((RESULTS / f"{name}.json").read_bytes())


def _machine(hardware: dict[str, Any]) -> str:
    bfloat16 = "with" if "avx512_bf16" in hardware["extensions"] else "no"
    return f"{hardware['processor']}, {hardware['cores']} cores, {bfloat16} bfloat16"


def _scores(split: str, columns: Iterable[str] = tuple(_COLUMNS)) -> str:
    rows = []
    for name, run in _runs().items():
        for phenomenon in run["phenomena"]:
            prefix = "" if phenomenon == "negation" else f"{phenomenon}_"
            # Only ConanDoyle-neg marks events.
            has_events = "cd-sco" in run["corpus"]
            cells = [
                f"{run[split][prefix + key]:.2f}" if has_events or "event" not in key else "–"
                for key in columns
            ]
            rows.append([f"`{name}`", phenomenon, *cells])
    return _markdown(["Run", "Marks", *(_COLUMNS[key] for key in columns)], rows)


def _training() -> str:
    rows = []
    for name, run in _runs().items():
        config = json.loads((RESULTS / name / "config.json").read_bytes())
        encoder = config["model"]["encoder"]["model_name"].rpartition("/")[2]
        epochs = f"{run['best_epoch']} of {config['trainer']['num_epochs']}"
        minutes = round(run["wall_seconds"] / 60)
        threads = run["threads"]
        rows.append([f"`{name}`", encoder, epochs, minutes, threads, _machine(run["hardware"])])
    return _markdown(["Run", "Encoder", "Epoch kept", "Minutes", "Threads", "Machine"], rows)


def _calibration() -> str:
    result = _result("calibration")
    rows = [
        [
            f"{one['from']} to {one['to']}",
            one["count"],
            *(f"{one[key]:.1%}" for key in ("confidence", "cue_right", "all_right")),
        ]
        for one in result["bins"]
    ]
    header = [
        "Confidence",
        "Negations",
        "Mean confidence",
        "Cue right",
        "Cue, scope and event right",
    ]
    error = f"\nExpected calibration error for cues: {result['expected_calibration_error']:.3f}.\n"
    return _markdown(header, rows) + error


def _annotate_scaling() -> str:
    result = _result("annotate_scaling")
    rows = [
        [one["input"], f"{one['sentences']:,}", f"{one['seconds']:.1f}", one["peak_megabytes"]]
        for one in result["rows"]
    ]
    startup, machine = result["startup_seconds"], _machine(result["hardware"])
    footer = f"\nStart-up takes {startup:.1f} s more. {machine}.\n"
    return _markdown(["Input", "Sentences", "Seconds", "Peak memory (MB)"], rows) + footer


def _scoring_speed() -> str:
    result = _result("scoring_speed")
    rows: dict[str, list[str]] = {}
    for one in result["runs"]:
        rows.setdefault(one["suite"], [f"`{one['suite']}`"]).append(f"{one['wall_s']:.2f} s")
    sizes = dict.fromkeys(f"{one['sentences']:,} sentences" for one in result["runs"])
    footer = f"\nMedians of {result['repeats']} runs. {_machine(result['hardware'])}.\n"
    return _markdown(["Suite", *sizes], rows.values()) + footer


_TABLES: dict[str, Callable[[], str]] = {
    "dev": lambda: _scores("dev"),
    "test": lambda: _scores("test"),
    "headline": lambda: _scores("test", _HEADLINE_COLUMNS),
    "training": _training,
    "scoring_speed": _scoring_speed,
    "calibration": _calibration,
    "annotate_scaling": _annotate_scaling,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if a table is out of date")
    arguments = parser.parse_args()
    for page in ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")):
        old = page.read_text(encoding="utf-8")
        new = _TABLE.sub(lambda found: found[1] + _TABLES[found[2]]() + found[3], old)
        if new != old and arguments.check:
            sys.exit(f"{page.name} is out of date; run benchmarks/tables.py")
        if new != old:
            with atomic_output(page) as stream:
                stream.write(new)


if __name__ == "__main__":
    main()
