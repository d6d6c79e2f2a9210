"""An instance as plain text."""

from negation_parsing.annotation import NEGATION, Negation, Sentence
from negation_parsing.reports.excerpt import Excerpt
from negation_parsing.reports.markup import printable

_MARKS = {"cue": ("{", "}"), "scope": ("[", "]"), "event": ("<", ">")}
# Of a longer sentence, such as a list under one heading, a line shows its instance and a margin.
_MAX_WHOLE_CHARACTERS, _MARGIN = 1000, 100


def marked_text(sentence: Sentence, instance: Negation) -> str:
    """The sentence with one {cue}, its [scope] and <event>: ``[He was] {un}[<happy>].``"""
    return Excerpt(sentence).marked(instance, _MARKS, printable)


def marked_lines(sentence: Sentence) -> list[str]:
    """A line for each instance, or the bare sentence. Any phenomenon but negation is named."""
    excerpt = Excerpt(sentence)
    return [
        _line(excerpt, instance) + ("" if name == NEGATION else f"  ({name})")
        for name in sentence.annotated
        for instance in sentence.instances(name)
    ] or [marked_text(sentence, Negation(()))]


def _line(excerpt: Excerpt, instance: Negation) -> str:
    start, end = 0, len(excerpt.text)
    pieces = (*instance.cue, *instance.scope, *instance.event)
    if end > _MAX_WHOLE_CHARACTERS and (ranges := excerpt.ranges(pieces)):
        start = max(min(ranges)[0] - _MARGIN, 0)
        end = min(max(last for _, last in ranges) + _MARGIN, end)
    marked = excerpt.marked(instance, _MARKS, printable, (start, end))
    return ("…" if start else "") + marked + ("…" if end < len(excerpt.text) else "")
