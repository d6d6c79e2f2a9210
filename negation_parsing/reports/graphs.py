"""A sentence's graph under each mapping, as data that ``arcs.js`` draws."""

import json
from typing import Any

from negation_parsing.annotation import NEGATION, Sentence
from negation_parsing.errors import InputError
from negation_parsing.mappings import Mapping
from negation_parsing.reports.excerpt import Excerpt
from negation_parsing.reports.flags import counted_instances
from negation_parsing.reports.highlights import marked_phenomena, scope_is_target
from negation_parsing.reports.markup import counted, escape, printable, readable, remark

LONGEST_GRAPH = 200
"""In tokens. A longer graph is too wide to follow."""


def graphs_html(sentence: Sentence, mappings: dict[str, Mapping], owner: str = "") -> str:
    """An empty figure for each phenomenon with more than targets. Only those in view are filled."""
    phenomena = [
        name
        for name in marked_phenomena([sentence])
        if not all(scope_is_target(instance, name) for instance in sentence.instances(name))
    ]
    if phenomena and len(sentence.tokens) > LONGEST_GRAPH:
        reason = remark(
            f"{f'{owner} graph'.strip().capitalize()} not drawn: this sentence has "
            f"{counted(len(sentence.tokens), 'token')}, and the limit is {LONGEST_GRAPH}."
        )
        return f'<div class="graph">{reason}</div>'
    figures = []
    for phenomenon in phenomena:
        # Mappings encode negations, and every phenomenon has the same shape.
        alone = sentence.with_annotation({NEGATION: sentence.instances(phenomenon)})
        data = {
            "title": f"{owner} {readable(phenomenon)}".strip(),
            "tokens": list(map(printable, sentence.tokens)),
            "direction": Excerpt(sentence).direction,
            "graphs": {name: _graph(alone, mappings[name], phenomenon) for name in mappings},
        }
        encoded = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        figures.append(
            f'<figure class="graph"><template>{escape(encoded, quote=False)}</template></figure>'
        )
    return "".join(figures)


def _graph(sentence: Sentence, mapping: Mapping, phenomenon: str) -> dict[str, Any]:
    try:
        arcs = [(*ends, label) for ends, label in sorted(mapping.encode(sentence).items())]
        lost = mapping.count_lost(sentence)
    except InputError as error:
        # A mapping may need what this corpus lacks, such as trees.
        return {"remark": f"not drawn: {error.cause}"}
    if lost:
        return {
            "arcs": arcs,
            "remark": f"cannot hold {counted_instances(lost, phenomenon)} exactly",
        }
    return {"arcs": arcs}
