"""Figures as plain-text tables."""

from collections.abc import Sequence
from typing import Any

from negation_parsing.scoring.figures import Address, Figures


def table(rows: Sequence[Sequence[str]]) -> str:
    """Lay out rows as text, with the first column set left and the others right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
        for name, *cells in rows
    )


def tables(figures: Figures, decimals: int, headline: Address = ()) -> str:
    """Lay out a table for each key, which holds either rows of named cells or single figures.

    `headline` is the table and row to mark.
    """
    blocks = []
    for title, rows in figures.items():
        named = {name: row if isinstance(row, dict) else {"": row} for name, row in rows.items()}
        header = [title, *next(iter(named.values()))]
        body = [
            [name, *(cell(value, decimals) for value in row.values())]
            for name, row in named.items()
        ]
        lines = table([header, *body]).split("\n")
        for number, name in enumerate(named, 1):
            if (title, name) == headline:
                lines[number] += "  <- headline"
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def cell(value: Any, decimals: int) -> str:
    """Format a count, a score, or an interval's two ends."""
    if isinstance(value, list):
        return f"[{', '.join(cell(end, decimals) for end in value)}]"
    return f"{value:.{decimals}f}" if isinstance(value, float) else str(value)
