"""The page's controls: the search, the filters, and the chart of the kinds of error."""

from collections.abc import Iterable, Mapping, Sequence

from negation_parsing.reports.flags import flag_html
from negation_parsing.reports.markup import escape, readable
from negation_parsing.scoring.breakdown import CUE_KINDS, ERROR_KINDS

# What the system did, for each kind of error and of cue.
EXPLANATIONS = {
    "missed_cue": "Gold has a cue, and the system has none there.",
    "spurious_cue": "The system has a cue where gold has none.",
    "partial_cue": "The cue overlaps gold’s, but differs from it.",
    "missed_scope": "Gold has a scope, and the system has none.",
    "spurious_scope": "The system has a scope where gold has none.",
    "scope_short_left": "The scope starts too late.",
    "scope_short_right": "The scope ends too early.",
    "scope_long_left": "The scope starts too early.",
    "scope_long_right": "The scope ends too late.",
    "scope_gap": "The scope skips a word that gold’s includes.",
    "scope_filled_gap": "The scope includes a word that gold’s skips.",
    "scope_wrong_piece": "The scope has another piece of a word: “unfair” for “fair”.",
    "missed_event": "Gold has an event, and the system has none.",
    "spurious_event": "The system has an event where gold has none.",
    "wrong_event": "The event differs from gold’s.",
    "word": "The cue is one word, such as “not”.",
    "affix": "The cue is a piece of a word, such as the “un” of “unsafe”.",
    "multiword": "The cue has several words, such as “neither … nor”.",
}

PAGER = (
    '<nav class="pager" aria-label="Pages"><button class="previous">Previous</button>'
    '<label>Page <input class="page" type="number" min="1" autocomplete="off"></label>'
    '<span class="pages"></span><button class="next">Next</button></nav>'
)


def controls_html(
    mappings: Iterable[str], chosen: str, phenomena: Sequence[str], compared: bool
) -> str:
    """No control has autocomplete, since the address says what they hold after Back."""
    shows = {"all": "All sentences", "cues": "With a cue"}
    facets = ""
    if len(phenomena) > 1:
        facets = _chips("flag", "Flag", {name: flag_html(name) for name in phenomena})
    if compared:
        shows["errors"] = "With an error"
        facets += _chips("cue", "Cue", {kind: _explained(kind) for kind in CUE_KINDS})
    graphs = {**{name: name for name in mappings}, "": "none"}
    return (
        f'{_chart() if compared else ""}<section class="controls"><div>'
        '<label class="search"><span>Find</span><input id="search" type="search" dir="auto" '
        'autocomplete="off" placeholder="whole words, un*, or an id"></label>'
        f"{_select('show', 'Show', shows, 'all')}{_select('mapping', 'Graph', graphs, chosen)}"
        '<label title="Shrink a wide graph to the window">'
        '<input id="fit" type="checkbox" autocomplete="off">Fit graphs</label>'
        f'<button id="clear">Clear filters</button></div>{facets}</section>'
    )


def _chart() -> str:
    """A bar for each kind of error. The script sizes and sorts them, and hides the empty ones."""
    rows = "".join(
        f'<label class="kind">{_box("kind", kind)}<span>{readable(kind)}</span>'
        '<span class="count"></span><span class="track"><span class="length"></span></span>'
        f'<span class="meaning">{EXPLANATIONS[kind]}</span></label>'
        for kind in ERROR_KINDS
    )
    return (
        '<section class="chart facet" role="group" aria-labelledby="chart-title" hidden>'
        '<p><b id="chart-title">Kinds of error</b> Tick a kind to see its sentences.</p>'
        f"{rows}</section>"
    )


def _select(name: str, label: str, options: Mapping[str, str], chosen: str) -> str:
    listed = "".join(
        f'<option value="{escape(value)}"{" selected" * (value == chosen)}>{escape(text)}</option>'
        for value, text in options.items()
    )
    return (
        f'<label><span>{label}</span><select id="{name}" autocomplete="off">{listed}</select>'
        "</label>"
    )


def _chips(name: str, label: str, captions: Mapping[str, str]) -> str:
    chips = "".join(
        f'<label class="chip">{_box(name, value)}{caption} <span class="count"></span></label>'
        for value, caption in captions.items()
    )
    return (
        f'<div class="facet" role="group" aria-label="{label}">'
        f"<span>{label}</span><div>{chips}</div></div>"
    )


def _box(name: str, value: str) -> str:
    return f'<input type="checkbox" name="{name}" value="{escape(value)}" autocomplete="off">'


def _explained(kind: str) -> str:
    return f'<span title="{EXPLANATIONS[kind]}">{readable(kind)}</span>'
