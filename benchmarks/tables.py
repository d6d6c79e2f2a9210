"""Rewrite the docs' tables and plots from the records. A table lies between two comments."""

import argparse
import json
import re
import statistics
import sys
from collections.abc import Callable
from typing import Any

import best_scores
import gate_recall
import model_card
import poster
import scope_conversion
import scope_rules
import seed_plot
import speed_tables
import thesis_tables
from recorded import RESULTS, RUN_FILE, read_run
from table_parts import COLUMNS, markdown, result_of

from negation_parsing.files import atomic_output

ROOT = RESULTS.parents[1]
_TABLE = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
# These runs stand in their experiments' tables alone.
_EXPERIMENTS_ONLY = ("minilm_", "thesis_", "poster_")


def _runs() -> dict[str, dict[str, Any]]:
    return {
        path.parent.name: read_run(path.parent) for path in sorted(RESULTS.glob(f"*/{RUN_FILE}"))
    }


def _machine(hardware: dict[str, Any]) -> str:
    bfloat16 = "with" if "avx512_bf16" in hardware["extensions"] else "no"
    processor = f"{hardware['processor']}, {hardware['cores']} cores, {bfloat16} bfloat16"
    return hardware.get("gpu", processor)


def _scores(split: str) -> str:
    rows = []
    for name, run in _runs().items():
        if name.startswith(_EXPERIMENTS_ONLY):
            continue
        for phenomenon in run["phenomena"]:
            prefix = "" if phenomenon == "negation" else f"{phenomenon}_"
            # Only ConanDoyle-neg marks events.
            has_events = "cd-sco" in run["corpus"]
            cells = [
                f"{run[split][prefix + key]:.2f}" if has_events or "event" not in key else "–"
                for key in COLUMNS
            ]
            rows.append([f"`{name}`", phenomenon, *cells])
    return markdown(["Run", "Marks", *COLUMNS.values()], rows)


def _training() -> str:
    by_config: dict[str, dict[str, dict[str, Any]]] = {}
    for name, run in _runs().items():
        by_config.setdefault(name.rpartition("_seed")[0] or name, {})[name] = run
    rows = []
    for name, seeds in by_config.items():
        runs = list(seeds.values())
        config = json.loads((RESULTS / next(iter(seeds)) / "config.json").read_bytes())
        encoder = config["model"]["encoder"]["model_name"].rpartition("/")[2]
        kept = ", ".join(str(run["best_epoch"]) for run in runs)
        minutes = round(statistics.fmean(run["wall_seconds"] for run in runs) / 60)
        threads = ", ".join(sorted({str(run["threads"]) for run in runs}))
        rows.append(
            [f"`{name}`", encoder, f"{kept} of {config['trainer']['num_epochs']}", minutes, threads]
        )
    machines = "; ".join(sorted({_machine(run["hardware"]) for run in _runs().values()}))
    header = ["Runs", "Encoder", "Epoch kept, by seed", "Minutes a seed", "Threads"]
    return f"{markdown(header, rows)}\nTrained on: {machines}.\n"


def _calibration() -> str:
    result = result_of("calibration")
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
    return markdown(header, rows) + error


def _annotate_scaling() -> str:
    result = result_of("annotate_scaling")
    rows = [
        [one["input"], f"{one['sentences']:,}", f"{one['seconds']:.1f}", one["peak_megabytes"]]
        for one in result["rows"]
    ]
    startup, machine = result["startup_seconds"], _machine(result["hardware"])
    footer = f"\nStart-up takes {startup:.1f} s more. {machine}.\n"
    return markdown(["Input", "Sentences", "Seconds", "Peak memory (MB)"], rows) + footer


def _scoring_speed() -> str:
    result = result_of("scoring_speed")
    rows: dict[str, list[str]] = {}
    for one in result["runs"]:
        rows.setdefault(one["suite"], [f"`{one['suite']}`"]).append(f"{one['wall_s']:.2f} s")
    sizes = dict.fromkeys(f"{one['sentences']:,} sentences" for one in result["runs"])
    footer = f"\nMedians of {result['repeats']} runs. {_machine(result['hardware'])}.\n"
    return markdown(["Suite", *sizes], rows.values()) + footer


_TABLES: dict[str, Callable[[], str]] = {
    "dev": lambda: _scores("dev"),
    "test": lambda: _scores("test"),
    "training": _training,
    "scoring_speed": _scoring_speed,
    "calibration": _calibration,
    "annotate_scaling": _annotate_scaling,
    "scope_rules": scope_rules.table,
    **best_scores.TABLES,
    **model_card.TABLES,
    **thesis_tables.TABLES,
    **gate_recall.TABLES,
    **poster.TABLES,
    **scope_conversion.TABLES,
    **speed_tables.TABLES,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if a table is out of date")
    arguments = parser.parse_args()
    wanted = {
        page: _TABLE.sub(
            lambda found: found[1] + _TABLES[found[2]]() + found[3],
            page.read_text(encoding="utf-8"),
        )
        for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    }
    wanted[ROOT / "docs/images/seeds.svg"] = seed_plot.svg()
    wanted[ROOT / "docs/images/speed.svg"] = speed_tables.svg()
    for path, text in wanted.items():
        if path.exists() and path.read_text(encoding="utf-8") == text:
            continue
        if arguments.check:
            sys.exit(f"{path.name} is out of date; run benchmarks/tables.py")
        with atomic_output(path) as stream:
            stream.write(text)


if __name__ == "__main__":
    main()
