"""A corpus as one page that needs no other file and no network."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from negation_parsing.annotation import Sentence, in_order
from negation_parsing.corpora import Corpus
from negation_parsing.mappings import DEFAULT_MAPPING, Mapping
from negation_parsing.reports.comparison import comparison_html
from negation_parsing.reports.controls import PAGER, controls_html
from negation_parsing.reports.excerpt import Excerpt
from negation_parsing.reports.flags import (
    Entity,
    counted_instances,
    entities_by_sentence,
    entities_html,
)
from negation_parsing.reports.graphs import graphs_html
from negation_parsing.reports.highlights import legend, marked_phenomena, sentence_html
from negation_parsing.reports.markup import asset, counted, escape, page_head, remark
from negation_parsing.scoring.alignment import aligned
from negation_parsing.text.languages import LanguageSetting, load_language
from negation_parsing.text.learned_affixes import learn_affixes

_SCRIPTS = ("arcs.js", "figures.js", "search.js", "address.js", "page.js")


def page_html(
    corpus: Corpus,
    gold: Corpus | None = None,
    mapping: str = DEFAULT_MAPPING,
    language: LanguageSetting = None,
) -> Iterator[str]:
    """The page, piece by piece. It opens on the graphs of `mapping`."""
    if gold is not None:
        gold, corpus = aligned(gold, corpus)
    sentences = [*corpus, *(gold or ())]
    affixes = learn_affixes(sentences, load_language(language).affixes)
    mappings = {name: Mapping.by_name(name, affixes) for name in Mapping.names()}
    style = asset("highlights.css") + asset("page.css")
    script = "".join(map(asset, _SCRIPTS))
    phenomena = marked_phenomena(sentences)
    if gold is not None:
        # Only what both sides label can have an error.
        sides = [
            {name for sentence in side for name in sentence.annotated} for side in (gold, corpus)
        ]
        phenomena = tuple(name for name in phenomena if all(name in side for side in sides))
    controls = controls_html(mappings, mapping, phenomena, gold is not None)
    yield page_head(_short_name(corpus, gold), style, script)
    yield (
        f'<body class="np-report">{_header(corpus, gold)}{controls}'
        f"<noscript>{remark('Graphs and filters need JavaScript.')}</noscript>"
        f'<div class="bar"><p id="status" role="status"></p>{legend(sentences)}{PAGER}</div>'
        '<main tabindex="-1"><p id="nothing" hidden></p>\n'
    )
    # The page may be passed on, and the folders above the corpus are its author's business.
    folder = os.path.join(os.path.dirname(corpus.name), "")
    entities = entities_by_sentence(corpus.sentences)
    for index, sentence in enumerate(corpus):
        placed = replace(sentence, location=sentence.location.removeprefix(folder))
        counterpart = gold.sentences[index] if gold else None
        body = _body(sentence, counterpart, entities[index], mappings)
        yield _card(index + 1, placed, counterpart, body)
    yield f'</main><div class="bar">{PAGER}</div><script>{script}</script></body></html>\n'


def _short_name(corpus: Corpus, other: Corpus | None) -> str:
    """The file's name, with only as many of its folders as tell it from `other`."""
    parts = PurePath(corpus.name).parts
    other_parts = PurePath(other.name).parts if other else ()
    kept = 1
    while parts != other_parts and parts[-kept:] == other_parts[-kept:]:
        kept += 1
    return str(PurePath(*parts[-kept:]))


def _header(corpus: Corpus, gold: Corpus | None) -> str:
    named = {"File": replace(corpus, name=_short_name(corpus, gold))}
    if gold is not None:
        named = {"Gold": replace(gold, name=_short_name(gold, corpus)), "System": named["File"]}
    files = "".join(
        f"<dt>{role}</dt><dd><bdi>{escape(file.name)}</bdi> <span>{_summary(file)}</span></dd>"
        for role, file in named.items()
    )
    dropped = "".join(remark(text) for file in named.values() if (text := file.dropped_report()))
    title = "Cues, scopes and events" if gold is None else "System against gold"
    return f"<header><h1>{title}</h1><dl>{files}</dl>{dropped}</header>"


def _summary(corpus: Corpus) -> str:
    counts = [counted(len(corpus), "sentence")]
    for phenomenon in in_order(name for sentence in corpus for name in sentence.annotated):
        total = sum(len(sentence.instances(phenomenon)) for sentence in corpus)
        counts.append(counted_instances(total, phenomenon))
    if unlabelled := sum(not sentence.annotated for sentence in corpus):
        counts.append(counted(unlabelled, "unlabelled sentence"))
    return escape(" · ".join(counts))


def _body(
    sentence: Sentence,
    gold: Sentence | None,
    entities: Sequence[Entity],
    mappings: dict[str, Mapping],
) -> str:
    if gold is None:
        return sentence_html(sentence) + entities_html(entities) + graphs_html(sentence, mappings)
    # A system's file seldom has the trees that some mappings need.
    parsed = replace(
        sentence,
        tags=gold.tags or sentence.tags,
        parses=gold.parses or sentence.parses,
        syntax=sentence.syntax or gold.syntax,
    )
    # An empty place keeps the system's graph on the system's side.
    graphs = graphs_html(gold, mappings, "gold") or '<div class="graph"></div>'
    graphs += graphs_html(parsed, mappings, "system")
    return (
        f"{comparison_html(gold, sentence)}{entities_html(entities)}"
        f'<div class="graphs">{graphs}</div>'
    )


def _card(number: int, sentence: Sentence, gold: Sentence | None, body: str) -> str:
    """The script filters on the data attributes, so that a search never walks the cards."""
    name = escape(" · ".join(filter(None, (sentence.document, sentence.number))))
    phenomena = marked_phenomena([sentence, gold] if gold else [sentence])
    # Hidden until the script picks a page of them, so that a large corpus is never laid out whole.
    return (
        f'<article hidden data-name="{name}" data-text="{escape(Excerpt(sentence).text)}" '
        f'data-phenomena="{escape(" ".join(phenomena))}"><h2>'
        f'<a href="#sentence={number}" title="A link to this sentence">{number}</a> '
        f'<bdi class="name">{name}</bdi> <bdi class="place">{escape(sentence.location)}</bdi></h2>'
        f"{body}</article>\n"
    )
