"""What the docs' tables share."""

import statistics
from collections.abc import Iterable, Sequence
from typing import Any

# The thesis's seven scores, by their keys in a record.
COLUMNS = {
    "cue_token_f1": "Cue tokens",
    "cue_f1": "Cues",
    "scope_token_f1": "Scope tokens",
    "scope_f1": "Scopes",
    "event_token_f1": "Event tokens",
    "event_f1": "Events",
    "full_negation_f1": "Full",
}
NO_VALUE = "–"


def table(header: Iterable[str], rows: Iterable[Iterable[object]], footer: str = "") -> str:
    names = list(header)
    lines = [names, ["---"] * len(names), *rows]
    text = "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
    return f"{text}\n{footer}\n" if footer else text


def mean_and_spread(values: Sequence[float]) -> str:
    if len(values) < 2:
        return f"{values[0]:.2f}" if values else NO_VALUE
    return f"{statistics.fmean(values):.2f} ± {statistics.stdev(values):.2f}"


def from_to(ends: Sequence[float], decimals: int = 1) -> str:
    low, high = ends
    return f"{low:.{decimals}f} to {high:.{decimals}f}"


def machine(hardware: dict[str, Any]) -> str:
    """VNNI instructions speed up the 8-bit arithmetic of an export."""
    has_vnni = any("vnni" in name for name in hardware["extensions"])
    return f"{hardware['processor']}, {'with' if has_vnni else 'without'} VNNI"
