"""A summary as a bar chart in SVG, alone or on a page with its table. Neither needs other files."""

import re
from collections.abc import Sequence

from negation_parsing.inference.summary.counts import PhraseCount, Summary
from negation_parsing.inference.summary.tables import grid, shown, width_of
from negation_parsing.reports import markup

_WIDTH, _MARGIN, _TOP = 760, 20, 76
_ROW_HEIGHT, _BAR_HEIGHT = 26, 18
_LABEL_CHARACTERS = 36
# Nothing measures text here, so this is a generous mean for the 14-pixel font.
_CHARACTER_WIDTH = 8
_FLAGGED, _UNFLAGGED = "#2b6cb0", "#d5dce6"
_NOT_IN_XML = re.compile("[\x0b\x0c\ufffe\uffff]")
_STYLE = """body { font: 15px/1.5 system-ui, sans-serif; color: #1a202c; background: #fff;
  max-width: 760px; margin: 1.5rem auto; padding: 0 .5rem }
svg { width: 100%; height: auto }
table { border-collapse: collapse; width: 100%; margin-top: 1.5rem }
th, td { padding: .25rem .6rem; border-bottom: 1px solid #e2e8f0; text-align: right }
tr > :first-child, tr > :last-child { text-align: left; overflow-wrap: anywhere }"""


def as_svg(summary: Summary, rows: Sequence[PhraseCount]) -> str:
    labels = [shown(row.phrase, _LABEL_CHARACTERS) for row in rows]
    values = list(map(_value, rows))
    left = _MARGIN + 10 + _CHARACTER_WIDTH * max(map(width_of, labels), default=0)
    room = _WIDTH - _MARGIN - left - _CHARACTER_WIDTH * max(map(len, values), default=0)
    scale = room / max((row.all_mentions or row.mentions for row in rows), default=1)
    height = _TOP + _ROW_HEIGHT * len(rows) + _MARGIN
    title = _escape(summary.title)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{title}" '
        'font-family="system-ui, sans-serif" font-size="14" fill="#1a202c">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{_MARGIN}" y="32" font-size="20" font-weight="600">{title}</text>',
        f'<text x="{_MARGIN}" y="55" fill="#4a5568">{_escape(summary.totals)}</text>',
    ]
    for number, (row, label, value) in enumerate(zip(rows, labels, values, strict=True)):
        whole = scale * (row.all_mentions or row.mentions)
        parts += [
            f'<g transform="translate({left} {_TOP + _ROW_HEIGHT * number})">',
            f"<title>{_escape(row.phrase)}: {value}</title>",
            f'<text x="-10" y="14" text-anchor="end">{_escape(label)}</text>',
            _bar(whole, _UNFLAGGED) if row.all_mentions else "",
            _bar(scale * row.mentions, _FLAGGED),
            f'<text x="{whole + 6:.1f}" y="14" fill="#4a5568">{value}</text></g>',
        ]
    return "\n".join(filter(None, [*parts, "</svg>\n"]))


def as_page(summary: Summary, rows: Sequence[PhraseCount]) -> str:
    header, *body = grid(summary, rows)
    lines = [_table_row(header, "th"), *(_table_row(row, "td") for row in body)]
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{_escape(summary.title)}</title>\n<style>{_STYLE}</style>",
            as_svg(summary, rows),
            "<table>",
            *lines,
            "</table>\n</html>\n",
        ]
    )


def _value(row: PhraseCount) -> str:
    return f"{row.mentions:,} of {row.all_mentions:,}" if row.all_mentions else f"{row.mentions:,}"


def _bar(length: float, colour: str) -> str:
    return f'<rect width="{max(length, 1):.1f}" height="{_BAR_HEIGHT}" rx="2" fill="{colour}"/>'


def _table_row(values: Sequence[str | int], tag: str) -> str:
    texts = (f"{value:,}" if isinstance(value, int) else _escape(value) for value in values)
    cells = "".join(f'<{tag} dir="auto">{text}</{tag}>' for text in texts)
    return f"<tr>{cells}</tr>"


def _escape(text: str) -> str:
    return markup.escape(_NOT_IN_XML.sub("\ufffd", text))
