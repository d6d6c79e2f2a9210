"""Finds negation in text: the cue, its scope and the negated event.

>>> import negation_parsing
>>> model = negation_parsing.load()
>>> model("He was unhappy.").negations
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# ONNX Runtime reports to Microsoft, and keeps a device id in the user's home, unless this is set
# when it is first imported. Its own disable_telemetry_events() stops neither.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from negation_parsing.annotation import Negation, Piece, Sentence
    from negation_parsing.errors import InputError
    from negation_parsing.inference import Annotator, Document, Status, load
    from negation_parsing.spans import Span, SpanNegation

__all__ = [
    "Annotator",
    "Document",
    "InputError",
    "Negation",
    "Piece",
    "Sentence",
    "Span",
    "SpanNegation",
    "Status",
    "load",
]

# Imported on use, so that a command pays only for what it needs.
_MODULES = {
    **dict.fromkeys(("Negation", "Piece", "Sentence"), "annotation"),
    "InputError": "errors",
    **dict.fromkeys(("Annotator", "Document", "Status", "load"), "inference"),
    **dict.fromkeys(("Span", "SpanNegation"), "spans"),
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
