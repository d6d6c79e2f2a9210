"""A summary's rows, for a terminal and for a spreadsheet."""

import csv
import unicodedata
from collections.abc import Sequence
from typing import TextIO

from negation_parsing.inference.summary.counts import PhraseCount, Summary
from negation_parsing.inference.tables.csv_writing import cell
from negation_parsing.reports.markup import printable

_MAX_WIDTH = 50


def grid(summary: Summary, rows: Sequence[PhraseCount]) -> list[Sequence[str | int]]:
    """The header, and then the rows."""
    if not summary.entities:
        header: Sequence[str] = ("phrase", "mentions", "texts", "commonest cue")
        return [header, *((row.phrase, row.mentions, row.texts, row.cue) for row in rows)]
    header = ("entity", summary.flag, "all mentions", "texts", "commonest cue")
    return [
        header,
        *((row.phrase, row.mentions, row.all_mentions or 0, row.texts, row.cue) for row in rows),
    ]


def as_text(summary: Summary, rows: Sequence[PhraseCount]) -> str:
    lines = [f"{summary.title}. {summary.totals}"]
    if rows:
        cells = [[shown(value, _MAX_WIDTH) for value in row] for row in grid(summary, rows)]
        first_width, *widths, _ = (
            max(map(width_of, column)) for column in zip(*cells, strict=True)
        )
        lines.append("")
        for phrase, *numbers, cue in cells:
            padded = phrase + " " * (first_width - width_of(phrase))
            lines.append("  ".join([padded, *map(str.rjust, numbers, widths), cue]))
    return "\n".join(lines)


def write_csv(summary: Summary, rows: Sequence[PhraseCount], stream: TextIO) -> None:
    csv.writer(stream).writerows(map(cell, row) for row in grid(summary, rows))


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
