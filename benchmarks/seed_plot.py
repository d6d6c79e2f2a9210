"""The spread of test scores over seeds, as in the thesis's appendix D: a dot for each seed."""

import math
import statistics
from collections.abc import Iterator, Sequence

from experiment_sets import ALL_EXPERIMENTS
from recorded import scores_as_published
from table_parts import COLUMNS, picture

_PANELS = ("cue_f1", "scope_f1", "event_f1", "full_negation_f1")
_LABEL_WIDTH, _PANEL_WIDTH, _GAP, _ROW_HEIGHT, _TOP = 230, 150, 30, 26, 36
_PLAIN, _SYNTACTIC = "#0072b2", "#d55e00"


def svg() -> str:
    """Every experiment with more than one seed has a row."""
    rows = {
        f"{one.profile} {one.corpus} {one.system}": [scores_as_published(run) for run in runs]
        for one in ALL_EXPERIMENTS
        if len(runs := one.recorded_runs()) > 1
    }
    width = _LABEL_WIDTH + len(_PANELS) * (_PANEL_WIDTH + _GAP)
    height = _y(len(rows)) + 20
    parts = []
    for index, name in enumerate(rows):
        parts.append(
            f'<text x="{_LABEL_WIDTH - 16}" y="{_y(index) + 4}" text-anchor="end">{name}</text>'
        )
    colours = [_SYNTACTIC if name.endswith("_ud") else _PLAIN for name in rows]
    for index, column in enumerate(_PANELS if rows else ()):
        scores = [[seed[column] for seed in seeds] for seeds in rows.values()]
        left = _LABEL_WIDTH + index * (_PANEL_WIDTH + _GAP)
        parts += _panel(f"{COLUMNS[column]} F1", left, scores, colours)
    return picture(width, height, parts)


def _y(row: int) -> int:
    return _TOP + row * _ROW_HEIGHT + _ROW_HEIGHT // 2


def _panel(
    title: str, left: int, scores: Sequence[Sequence[float]], colours: Sequence[str]
) -> Iterator[str]:
    least, most = min(map(min, scores)), max(map(max, scores))
    step = next(step for step in (1, 2, 5, 10, 25) if most - least <= 4 * step)
    low, high = step * math.floor(least / step), step * (math.floor(most / step) + 1)
    bottom = _y(len(scores)) - _ROW_HEIGHT // 2

    def x(score: float) -> float:
        return round(left + _PANEL_WIDTH * (score - low) / (high - low), 1)

    yield f'<text x="{left + _PANEL_WIDTH // 2}" y="20" font-weight="bold">{title}</text>'
    for tick in range(low, high + 1, step):
        yield f'<path d="M{x(tick)} {_TOP}V{bottom}" stroke="#ddd"/>'
        yield f'<text x="{x(tick)}" y="{bottom + 16}" fill="#555">{tick}</text>'
    for row, (seeds, colour) in enumerate(zip(scores, colours, strict=True)):
        y, mean = _y(row), x(statistics.fmean(seeds))
        range_and_mean = f"M{x(min(seeds))} {y}H{x(max(seeds))}M{mean} {y - 8}v16"
        yield f'<path d="{range_and_mean}" stroke="{colour}"/>'
        for score in seeds:
            yield f'<circle cx="{x(score)}" cy="{y}" r="4" fill="{colour}" opacity="0.7"/>'
