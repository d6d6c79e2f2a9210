"""Lists under a heading, whose items mean little without it: *Patient denies:* and then *fever*."""

from collections.abc import Iterator

from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.layout import HEADING_END, items_after
from negation_parsing.text.patterns import LINE_BREAKS, blank_invisible
from negation_parsing.text.sentences import sentence_spans

Span = tuple[int, int]


def headed_items(text: str, language: Language = ENGLISH) -> Iterator[tuple[Span, list[Span]]]:
    """The offsets of each heading that has a list under it, and of that list's items.

    A heading is the last sentence of a line that ends in a colon. Its items are the bulleted,
    numbered or short lines that follow, without their markers.
    """
    if ":" not in text:
        return
    text = blank_invisible(text)
    searched = 0
    for colon in HEADING_END.finditer(text):
        line_start = 1 + max(text.rfind(mark, searched, colon.start()) for mark in LINE_BREAKS)
        searched = colon.end()
        line = text[line_start : colon.end()]
        if items := items_after(text, colon.end(), len(line.strip()), language):
            *_, (start, end) = sentence_spans(line, language)
            heading = line_start + start, line_start + end
            yield heading, [(item.start, item.end) for item in items]
