"""An instance as plain text."""

from negation_parsing.annotation import Negation, Sentence
from negation_parsing.reports.excerpt import Excerpt
from negation_parsing.reports.markup import printable

_MARKS = {"cue": ("{", "}"), "scope": ("[", "]"), "event": ("<", ">")}


def marked_text(sentence: Sentence, instance: Negation) -> str:
    """The sentence with one {cue}, its [scope] and <event>: ``[He was] {un}[<happy>].``"""
    return Excerpt(sentence).marked(instance, _MARKS, printable)
