"""Finds negation in text: the cue, its scope and the negated event.

>>> import negation_parsing
>>> model = negation_parsing.load()
>>> model("He was unhappy.").negations

The package has three parts, and each imports only those after it:

- the AllenNLP plugin, which needs torch: `plugin`, `training`, `models`, `modules` and
  `dataset_readers`;
- using a model: `inference`, `reports`, `runtime` and `decoding`;
- the papers' data: `conversion`, `scoring`, `corpora` and `mappings`.

`cli` lies above them, and the values below: `documents`, `text`, `annotation` and `common`.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

# ONNX Runtime reports to Microsoft, and keeps a device id in the user's home, unless this is set
# when it is first imported. Its own disable_telemetry_events() stops neither.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from negation_parsing.annotation import Negation, Piece, Sentence, Span
    from negation_parsing.documents.document import Document
    from negation_parsing.documents.status import Status
    from negation_parsing.documents.terms import Terms
    from negation_parsing.documents.verdicts import Finding, Mention
    from negation_parsing.errors import InputError
    from negation_parsing.inference.annotator import Annotator, load

__all__ = [
    "Annotator",
    "Document",
    "Finding",
    "InputError",
    "Mention",
    "Negation",
    "Piece",
    "Sentence",
    "Span",
    "Status",
    "Terms",
    "load",
]

# Imported on use, so that a command pays only for what it needs.
_MODULES = {
    **dict.fromkeys(("Negation", "Piece", "Sentence", "Span"), "annotation"),
    "Document": "documents.document",
    "Status": "documents.status",
    "Terms": "documents.terms",
    **dict.fromkeys(("Finding", "Mention"), "documents.verdicts"),
    "InputError": "errors",
    **dict.fromkeys(("Annotator", "load"), "inference.annotator"),
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
