"""A corpus as one page that needs no other file and no network."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import sha256

from negation_parsing.annotation import PHENOMENA, Sentence
from negation_parsing.corpora import Corpus
from negation_parsing.mappings import DEFAULT_MAPPING, Mapping
from negation_parsing.reports.comparison import comparison_html, readable
from negation_parsing.reports.graphs import graphs_html
from negation_parsing.reports.highlights import legend, sentence_html
from negation_parsing.reports.markup import asset, counted, escape, remark
from negation_parsing.scoring.alignment import check_aligned
from negation_parsing.scoring.breakdown import CUE_KINDS, ERROR_KINDS

_PAGER = (
    '<nav class="pager" aria-label="Pages"><button class="previous">Previous</button>'
    '<label>Page <input class="page" type="number" min="1"></label><span class="pages"></span>'
    '<button class="next">Next</button></nav>'
)


def page_html(
    corpus: Corpus, gold: Corpus | None = None, mapping: str = DEFAULT_MAPPING
) -> Iterator[str]:
    """The page, piece by piece. It opens on the graphs of `mapping`."""
    if gold is not None:
        check_aligned(gold.sentences, corpus.sentences)
    mappings = {name: Mapping.by_name(name) for name in Mapping.names()}
    style = asset("highlights.css") + asset("page.css")
    script = asset("arcs.js") + asset("page.js")
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    yield (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(corpus.name)} · negation-parsing</title><style>{style}</style></head>\n"
        f'<body class="np-report">{_header(corpus, gold)}'
        f"{_controls(mappings, mapping, gold is not None)}"
        f"<noscript>{remark('Graphs and filters need JavaScript.')}</noscript>"
        f'<div class="bar"><p id="status" role="status"></p>'
        f"{legend([*corpus, *(gold or ())])}{_PAGER}</div><main>\n"
    )
    for index, sentence in enumerate(corpus):
        yield _card(index + 1, sentence, gold.sentences[index] if gold else None, mappings)
    yield f'</main><div class="bar">{_PAGER}</div><script>{script}</script></body></html>\n'


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _header(corpus: Corpus, gold: Corpus | None) -> str:
    named = {"File": corpus} if gold is None else {"Gold": gold, "System": corpus}
    files = "".join(
        f"<dt>{role}</dt><dd><bdi>{escape(one.name)}</bdi> <span>{_summary(one)}</span></dd>"
        for role, one in named.items()
    )
    dropped = "".join(remark(text) for one in named.values() if (text := one.dropped_report()))
    title = "Cues, scopes and events" if gold is None else "System against gold"
    return f"<header><h1>{title}</h1><dl>{files}</dl>{dropped}</header>"


def _summary(corpus: Corpus) -> str:
    counts = [counted(len(corpus), "sentence")]
    for phenomenon in PHENOMENA:
        if any(phenomenon in one.annotated for one in corpus):
            counts.append(
                counted(sum(len(one.instances(phenomenon)) for one in corpus), phenomenon)
            )
    if unlabelled := sum(not one.annotated for one in corpus):
        counts.append(counted(unlabelled, "unlabelled sentence"))
    return " · ".join(counts)


def _controls(mappings: Iterable[str], chosen: str, compared: bool) -> str:
    shows = {"all": "All sentences", "cues": "With a cue"}
    facets = ""
    if compared:
        shows["errors"] = "With an error"
        facets = _facet("kind", "Error", ERROR_KINDS) + _facet("cueKind", "Cue", CUE_KINDS)
    graphs = {**{name: name for name in mappings}, "": "none"}
    return (
        f'<section class="controls"><div>{_select("show", "Show", shows, "all")}'
        f"{_select('mapping', 'Graph', graphs, chosen)}"
        '<label class="search"><span>Find</span><input id="search" type="search" dir="auto" '
        f'placeholder="words or an id"></label></div>{facets}</section>'
    )


def _select(name: str, label: str, options: dict[str, str], chosen: str) -> str:
    listed = "".join(
        f'<option value="{escape(value)}"{" selected" * (value == chosen)}>{escape(text)}</option>'
        for value, text in options.items()
    )
    return f'<label><span>{label}</span><select id="{name}">{listed}</select></label>'


def _facet(name: str, label: str, values: Iterable[str]) -> str:
    boxes = "".join(
        f'<label class="chip"><input type="checkbox" name="{name}" value="{escape(value)}">'
        f'{escape(readable(value))} <span class="count"></span></label>'
        for value in values
    )
    return (
        f'<div class="facet" role="group" aria-label="{label} kind">'
        f"<span>{label}</span><div>{boxes}</div></div>"
    )


def _card(
    number: int, sentence: Sentence, gold: Sentence | None, mappings: dict[str, Mapping]
) -> str:
    if gold is None:
        body = sentence_html(sentence) + graphs_html(sentence, mappings)
    else:
        # A system's file seldom has the trees that some mappings need.
        parsed = replace(
            sentence,
            tags=gold.tags or sentence.tags,
            parses=gold.parses or sentence.parses,
            syntax=sentence.syntax or gold.syntax,
        )
        graphs = graphs_html(gold, mappings, "gold") + graphs_html(parsed, mappings, "system")
        body = f'{comparison_html(gold, sentence)}<div class="graphs">{graphs}</div>'
    name = " · ".join(filter(None, (sentence.document, sentence.number)))
    # Hidden until the script picks a page of them, so that a large corpus is never laid out whole.
    return (
        f'<article hidden><h2><b>{number}</b> <bdi class="name">{escape(name)}</bdi> '
        f'<bdi class="place">{escape(sentence.location)}</bdi></h2>{body}</article>\n'
    )
