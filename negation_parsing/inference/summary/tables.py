"""A summary's rows, for a terminal and for a spreadsheet."""

import csv
import unicodedata
from collections.abc import Sequence
from typing import TextIO

from negation_parsing.inference.summary.rows import Countable, Row
from negation_parsing.inference.tables.csv_writing import cell
from negation_parsing.reports.markup import printable

_MAX_WIDTH = 50


def as_text(summary: Countable, rows: Sequence[Row]) -> str:
    lines = [f"{summary.title}. {summary.totals}"]
    if rows:
        grid = [summary.header, *(row.cells for row in rows)]
        cells = [[shown(value, _MAX_WIDTH) for value in row] for row in grid]
        widths = [max(map(width_of, column)) for column in zip(*cells, strict=True)]
        lines.append("")
        for row in cells:
            padded = (
                text.rjust(width)
                if isinstance(value, int)
                else text + " " * (width - width_of(text))
                for text, width, value in zip(row, widths, rows[0].cells, strict=True)
            )
            lines.append("  ".join(padded).rstrip())
    return "\n".join(lines)


def write_csv(summary: Countable, rows: Sequence[Row], stream: TextIO) -> None:
    grid = [summary.header, *(row.cells for row in rows)]
    csv.writer(stream).writerows(map(cell, row) for row in grid)


def shown(value: str | int, max_width: int) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    text = printable(value[: max_width + 1])
    if width_of(text) <= max_width and len(value) <= max_width:
        return text
    while width_of(text) >= max_width:
        text = text[:-1]
    return f"{text}…"


def width_of(text: str) -> int:
    """In a terminal's columns, of which a Chinese character or an emoji takes two."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
