"""Draw one model-labelled sentence in every mapping, for docs/reference/mappings.md."""

from collections.abc import Iterator

from negation_parsing.annotation import Negation, Part, Piece, Sentence, Syntax, whole_tokens
from negation_parsing.mappings import END, EVENT, ROOT, START, Graph, Mapping

ROWS = (("direct", "nested"), ("span_like", "simple_span"), ("syntactic", "syntactic_direct"))

_TOKENS = tuple("She left and did not say the soup was unsafe".split())
_STEM = Piece(9, "safe", 2)


def _words(*positions: int) -> Part:
    return whole_tokens(_TOKENS, positions)


SENTENCE = Sentence(
    _TOKENS,
    (
        Negation(_words(4), _words(0, 3, 5, 6, 7, 8, 9), _words(5)),
        Negation((Piece(9, "un"),), (*_words(6, 7, 8), _STEM), (_STEM,)),
    ),
    syntax=Syntax(
        (2, 0, 6, 6, 6, 2, 8, 10, 10, 6),
        tuple("nsubj root cc aux advmod conj det nsubj cop ccomp".split()),
    ),
)

_INK, _CUE_COLOUR, _SCOPE_COLOUR = "#1f2328", "#c0262d", "#1b62b8"
_COLOURS = {EVENT: "#9a5b00", START: "#17753a", END: "#17753a"}
_MARGIN, _TITLE, _WORD, _PORT, _LOWEST, _LEVEL, _CORNER, _FOOT = 16, 34, 44, 14, 34, 12, 6, 40
_PANEL = len(_TOKENS) * _WORD + 2 * _MARGIN


def _levels(graph: Graph) -> dict[tuple[int, int], int]:
    """Each arc's height. A head's arcs to one side share a line, above the shorter lines."""
    lines: dict[tuple[int, bool], list[int]] = {}
    for head, dependent in sorted(graph):
        if head not in (ROOT, dependent):
            lines.setdefault((head, dependent > head), [head]).append(dependent)
    levels = {arc: 0 for arc in graph if arc[0] == arc[1]}
    free = [int((node, node) in graph) for node in range(len(_TOKENS) + 1)]
    for nodes in sorted(lines.values(), key=lambda nodes: max(nodes) - min(nodes)):
        # Lines that only meet at a word can be level.
        gaps = range(min(nodes) + 1, max(nodes) + 1)
        level = max(free[gap] for gap in gaps)
        for gap in gaps:
            free[gap] = level + 1
        levels.update({(nodes[0], dependent): level for dependent in nodes[1:]})
    return levels


def _centre(node: int) -> int:
    return _MARGIN + node * _WORD - _WORD // 2


def _port(graph: Graph, node: int, head: int | None) -> int:
    """Where the arc from `head` meets the word `node`, or with None where its arcs leave."""
    heads = sorted((h for h, dependent in graph if dependent == node and h != ROOT), reverse=True)
    ports: list[int | None] = [h for h in heads if h < node]
    ports += [None] * any(h == node for h, _ in graph)
    ports += [h for h in heads if h == node] + [h for h in heads if h > node]
    return _centre(node) + (2 * ports.index(head) + 1 - len(ports)) * _PORT // 2


def _text(x: int, y: int, text: str, colour: str, size: int, more: str = "") -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}" font-size="{size}"{more}>{text}</text>'


def _panel(name: str, graph: Graph, base: int) -> Iterator[str]:
    bold = ' font-weight="bold"'
    yield _text(_MARGIN, 22, name, _INK, 14, f'{bold} text-anchor="start" font-family="monospace"')
    for node, word in enumerate(_TOKENS, 1):
        if (ROOT, node) in graph:
            yield _text(_centre(node), base + 15, word, _CUE_COLOUR, 14, bold)
            yield _text(_centre(node), base + 28, graph[ROOT, node], _CUE_COLOUR, 9, bold)
        else:
            yield _text(_centre(node), base + 15, word, _INK, 14)
    for (head, dependent), level in sorted(_levels(graph).items()):
        label = graph[head, dependent]
        colour = _COLOURS.get(label, _SCOPE_COLOUR)
        start, end = _port(graph, head, None), _port(graph, dependent, head)
        top, turn = base - _LOWEST - level * _LEVEL, _CORNER if end > start else -_CORNER
        yield (
            f'<path d="M{start} {base}V{top + _CORNER}q0 {-_CORNER} {turn} {-_CORNER}H{end - turn}'
            f'q{turn} 0 {turn} {_CORNER}V{base - 22}" fill="none" stroke="#6e7781"/>'
        )
        yield _text(end, base - 11, label, colour, 10, bold)
        yield f'<path d="M{end} {base}l-4 -8h8z" fill="{colour}"/>'


def draw() -> str:
    parts, top = [], 0
    for names in ROWS:
        graphs = {name: Mapping.by_name(name).encode(SENTENCE) for name in names}
        highest = max(max(_levels(graph).values()) for graph in graphs.values())
        base = _TITLE + highest * _LEVEL + _LOWEST
        for column, (name, graph) in enumerate(graphs.items()):
            parts.append(f'<g transform="translate({column * _PANEL} {top})">')
            parts += [*_panel(name, graph, base), "</g>"]
        top += base + _FOOT
        parts.append(f'<path d="M0 {top}H{2 * _PANEL}" stroke="#d0d7de"/>')
    # The line under the last row gives way to the one between the columns.
    parts[-1] = f'<path d="M{_PANEL} 0V{top}" stroke="#d0d7de"/>'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{2 * _PANEL}" height="{top}" '
        f'viewBox="0 0 {2 * _PANEL} {top}" font-family="Helvetica, Arial, sans-serif" '
        'text-anchor="middle">',
        f"<title>{' '.join(_TOKENS)}, in six mappings</title>",
        # A background of its own, since an image cannot tell whether its page is dark.
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        *parts,
        "</svg>\n",
    ]
    return "\n".join(lines)
