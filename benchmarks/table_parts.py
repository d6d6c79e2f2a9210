"""What the docs' tables and plots share."""

import json
import statistics
from collections.abc import Iterable, Sequence
from typing import Any

from recorded import RESULTS

COLUMNS = {
    "cue_token_f1": "Cue tokens",
    "cue_f1": "Cues",
    "scope_token_f1": "Scope tokens",
    "scope_f1": "Scopes",
    "event_token_f1": "Event tokens",
    "event_f1": "Events",
    "full_negation_f1": "Full",
}


def markdown(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    names = list(header)
    lines = [names, ["---"] * len(names), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def picture(width: int, height: int, parts: Iterable[str]) -> str:
    frame = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="sans-serif" font-size="12" text-anchor="middle">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
    )
    return "\n".join([*frame, *parts, "</svg>\n"])


def mean_and_spread(values: Sequence[float]) -> str:
    if len(values) < 2:
        return f"{values[0]:.2f}" if values else "–"
    return f"{statistics.fmean(values):.2f} ± {statistics.stdev(values):.2f}"


def result_of(benchmark: str) -> Any:
    return json.loads((RESULTS / f"{benchmark}.json").read_bytes())
