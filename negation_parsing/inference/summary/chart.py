"""A summary as a bar chart in SVG, or as a page whose rows open. Neither needs other files."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from negation_parsing.inference.summary.rows import Countable, Example, Row
from negation_parsing.inference.summary.tables import shown, width_of
from negation_parsing.reports import markup

_WIDTH, _MARGIN, _TOP = 760, 20, 76
_ROW_HEIGHT, _BAR_HEIGHT = 26, 18
_LABEL_CHARACTERS = 36
# Nothing measures text here, so this is a generous mean for the 14-pixel font.
_CHARACTER_WIDTH = 8
_COLOURS = {
    "flagged": "#3b82d6",
    "unflagged": "#a9b4c4",
    "present": "#d1495b",
    "past": "#c98300",
    "uncertain": "#9467d6",
    "absent": "#3b82d6",
    "hypothetical": "#3db5c6",
    "other_person": "#4a9e5c",
}
_NOT_IN_XML = re.compile("[\x0b\x0c\ufffe\uffff]")
_SVG_STYLE = (
    "@media (prefers-color-scheme: dark) "
    "{ .ground { fill: #12151a } text { fill: #e5e8ed } .faint { fill: #9ba5b4 } }"
)


def as_svg(summary: Countable, rows: Sequence[Row]) -> str:
    labels = [shown(row.cells[0], _LABEL_CHARACTERS) for row in rows]
    left = _MARGIN + 10 + _CHARACTER_WIDTH * max(map(width_of, labels), default=0)
    captions = _CHARACTER_WIDTH * max((len(row.caption) for row in rows), default=0)
    scale = (_WIDTH - _MARGIN - left - captions) / _longest(rows)
    legend = _legend(rows)
    top = _TOP + _ROW_HEIGHT * bool(legend)
    height = top + _ROW_HEIGHT * len(rows) + _MARGIN
    title = _escape(summary.title)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{title}" '
        'font-family="system-ui, sans-serif" font-size="14" fill="#1a202c">',
        f'<style>{_SVG_STYLE}</style><rect class="ground" width="100%" height="100%" fill="#fff"/>',
        f'<text x="{_MARGIN}" y="32" font-size="20" font-weight="600">{title}</text>',
        _faint(_MARGIN, 55, summary.totals),
    ]
    x = _MARGIN
    for kind in legend:
        parts.append(f'<circle cx="{x + 6}" cy="{_TOP + 4}" r="6" fill="{_COLOURS[kind]}"/>')
        parts.append(_faint(x + 17, _TOP + 9, markup.readable(kind)))
        x += 34 + _CHARACTER_WIDTH * len(kind)
    for number, (row, label) in enumerate(zip(rows, labels, strict=True)):
        parts += [
            f'<g transform="translate({left} {top + _ROW_HEIGHT * number})">',
            f"<title>{_escape(str(row.cells[0]))}: {row.caption}</title>",
            f'<text x="-10" y="14" text-anchor="end">{_escape(label)}</text>',
            *_rectangles(row, scale),
            f"{_faint(scale * sum(row.bars.values()) + 6, 14, row.caption)}</g>",
        ]
    return "\n".join([*parts, "</svg>\n"])


def as_page(summary: Countable, rows: Sequence[Row]) -> str:
    legend = " ".join(
        f'<span><i style="background: {_COLOURS[kind]}"></i>{markup.readable(kind)}</span>'
        for kind in _legend(rows)
    )
    header = "".join(f"<th>{markup.readable(name)}</th>" for name in summary.header)
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{_escape(summary.title)}</title><style>{markup.asset('summary.css')}</style>",
            f"<h1>{_escape(summary.title)}</h1>",
            f"<p>{_escape(summary.totals)} Open a row for examples.</p>",
            f'<p class="legend">{legend}</p>',
            *(_opening_row(row, 100 / _longest(rows)) for row in rows),
            f'<div class="table" tabindex="0"><table><tr>{header}</tr>',
            *(f"<tr>{''.join(map(_cell, row.cells))}</tr>" for row in rows),
            "</table></div>\n</html>\n",
        ]
    )


def _legend(rows: Sequence[Row]) -> list[str]:
    """Two kinds need none, since the caption says how many of all have the flag."""
    return list(rows[0].bars) if rows and len(rows[0].bars) > 2 else []


def _longest(rows: Sequence[Row]) -> int:
    return max([1, *(sum(row.bars.values()) for row in rows)])


def _faint(x: float, y: int, text: str) -> str:
    return f'<text class="faint" x="{x:.1f}" y="{y}" fill="#4a5568">{_escape(text)}</text>'


def _rectangles(row: Row, scale: float) -> Iterator[str]:
    starts = accumulate(row.bars.values(), initial=0)
    for start, (kind, length) in zip(starts, row.bars.items(), strict=False):
        if length:
            yield (
                f'<rect x="{scale * start:.1f}" width="{max(scale * length, 1):.1f}" '
                f'height="{_BAR_HEIGHT}" fill="{_COLOURS[kind]}"/>'
            )


def _opening_row(row: Row, scale: float) -> str:
    bars = "".join(
        f'<i style="width: {scale * length:.2f}%; background: {_COLOURS[kind]}" '
        f'title="{markup.readable(kind)}: {length:,}"></i>'
        for kind, length in row.bars.items()
        if length
    )
    examples = "".join(map(_example, row.examples)) or "<li>No text mentions it.</li>"
    return (
        f'<details><summary><bdi>{_escape(str(row.cells[0]))}</bdi><span class="bar">{bars}</span>'
        f"<span>{row.caption}</span></summary><ul>{examples}</ul></details>"
    )


def _example(example: Example) -> str:
    before, text, after = map(_escape, example.context)
    return (
        f"<li><small><bdi>{_escape(example.place)}</bdi> · {_escape(markup.readable(example.kind))}"
        f'</small><div dir="auto">{before}<mark>{text}</mark>{after}</div></li>'
    )


def _cell(value: str | int) -> str:
    if isinstance(value, int):
        return f'<td class="number">{value:,}</td>'
    return f'<td dir="auto">{_escape(value)}</td>'


def _escape(text: str) -> str:
    return markup.escape(_NOT_IN_XML.sub("\ufffd", text))
