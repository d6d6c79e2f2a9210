"""The docs' plots."""

import hashlib
import io
import json
from collections.abc import Callable
from statistics import fmean, median
from typing import TYPE_CHECKING, Any, NamedTuple

from benchmarks.evaluations import TITLES
from benchmarks.papers.experiments import ALL_EXPERIMENTS
from benchmarks.recorded_runs import scores_as_published
from benchmarks.results_folder import NotRecorded, read_result
from benchmarks.speed import side_by_side
from benchmarks.systems.peers import PEERS
from benchmarks.tables.markdown import COLUMNS
from benchmarks.tables.sineva import ENCODERS
from benchmarks.tables.speed import system_title

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BLUE, _ORANGE, _GREY = "#0072b2", "#d55e00", "#8c959f"
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "svg.fonttype": "none",
    # Without a fixed salt, the elements' ids differ on every run.
    "svg.hashsalt": "negation_parsing",
}

# By the title of a row and then of a panel, the values of the seeds or repeats.
Rows = dict[str, dict[str, list[float]]]


class Plot(NamedTuple):
    rows: Callable[[], Rows]
    draw: Callable[["Figure", Rows], None]

    def is_current(self, svg: str) -> bool:
        """By the data that it was drawn from, since each matplotlib writes other bytes."""
        return self._digest() in svg

    def svg(self) -> str:
        import matplotlib
        from matplotlib.figure import Figure

        rows, stream = self.rows(), io.StringIO()
        with matplotlib.rc_context(_STYLE):
            figure = Figure(figsize=(9, 0.8 + 0.35 * len(rows)), layout="constrained")
            if rows:
                self.draw(figure, rows)
            else:
                figure.text(0.5, 0.5, "This has not been recorded.", ha="center")
            metadata = {"Date": None, "Identifier": self._digest()}
            figure.savefig(stream, format="svg", metadata=metadata)
        return stream.getvalue()

    def _digest(self) -> str:
        return hashlib.sha256(json.dumps(self.rows()).encode()).hexdigest()


def _panels(figure: "Figure", rows: Rows) -> list[tuple[Any, list[list[float]]]]:
    """Axes side by side, each with its values for every row. The first row is at the top."""
    titles = list(next(iter(rows.values())))
    panels = []
    for axes, title in zip(figure.subplots(1, len(titles), sharey=True), titles, strict=True):
        axes.set_title(title)
        axes.set_yticks(range(len(rows)), list(rows))
        axes.set_ylim(len(rows) - 0.5, -0.5)
        panels.append((axes, [row[title] for row in rows.values()]))
    return panels


def _seed_rows() -> Rows:
    rows = {}
    for experiment in ALL_EXPERIMENTS:
        seeds = [scores_as_published(folder) for folder in experiment.recorded_runs()]
        if len(seeds) > 1:
            encoder, corpus = ENCODERS[experiment.profile], TITLES[experiment.corpus]
            rows[f"{corpus}, {encoder}, {experiment.system}"] = {
                f"{COLUMNS[key]} F1": [seed[key] for seed in seeds]
                for key in ("cue_f1", "scope_f1", "event_f1", "full_negation_f1")
            }
    return rows


def _draw_seeds(figure: "Figure", rows: Rows) -> None:
    colours = [_ORANGE if title.endswith("_ud") else _BLUE for title in rows]
    for axes, values in _panels(figure, rows):
        axes.grid(axis="x", alpha=0.3)
        for row, (seeds, colour) in enumerate(zip(values, colours, strict=True)):
            axes.plot(sorted(seeds), [row] * len(seeds), "o-", color=colour, alpha=0.7)
            axes.plot(fmean(seeds), row, "|", color=colour, markersize=14)


def _speed_rows() -> Rows:
    try:
        systems = read_result(side_by_side.RECORD)["systems"]
    except NotRecorded:
        return {}
    return {
        system_title(name, figures["version"]): {
            "Words a second, on one thread": figures["words_a_second"],
            "Seconds to the first answer": figures["first_answer_seconds"],
            "Peak MB for the first answer": [figures["first_answer_megabytes"]],
        }
        for name, figures in systems.items()
    }


def _draw_speed(figure: "Figure", rows: Rows) -> None:
    colours = [_GREY if title.startswith(PEERS) else _BLUE for title in rows]
    for axes, values in _panels(figure, rows):
        medians = list(map(median, values))
        bars = axes.barh(range(len(rows)), medians, height=0.6, color=colours)
        labels = [f"{value:,.0f}" if value >= 10 else f"{value:.2f}" for value in medians]
        axes.bar_label(bars, labels, padding=3)
        axes.margins(x=0.25)
        axes.set_xticks([])
        axes.spines["bottom"].set_visible(False)


PLOTS = {"seeds.svg": Plot(_seed_rows, _draw_seeds), "speed.svg": Plot(_speed_rows, _draw_speed)}
