"""Lists under a heading, whose items mean little without it: *Patient denies:* and then *fever*."""

from collections.abc import Iterator

from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.layout import HEADING_END, Item, items_after
from negation_parsing.text.patterns import LINE_BREAKS, blank_invisible


def headed_items(text: str, language: Language = ENGLISH) -> Iterator[tuple[int, list[Item]]]:
    """For each line that ends in a colon and has a list under it, that colon's end and the items.

    The items are the bulleted, numbered or short lines that follow.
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
            yield colon.end(), items
