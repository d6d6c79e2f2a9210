"""An instance as plain text."""

from negation_parsing.annotation import NEGATION, Negation, Sentence
from negation_parsing.reports.excerpt import Excerpt
from negation_parsing.reports.markup import printable

_MARKS = {"cue": ("{", "}"), "scope": ("[", "]"), "event": ("<", ">")}


def marked_text(sentence: Sentence, instance: Negation) -> str:
    """The sentence with one {cue}, its [scope] and <event>: ``[He was] {un}[<happy>].``"""
    return Excerpt(sentence).marked(instance, _MARKS, printable)


def marked_lines(sentence: Sentence) -> list[str]:
    """A line for each instance, or the bare sentence. Any phenomenon but negation is named."""
    return [
        marked_text(sentence, instance) + ("" if name == NEGATION else f"  ({name})")
        for name in sentence.annotated
        for instance in sentence.instances(name)
    ] or [marked_text(sentence, Negation(()))]
