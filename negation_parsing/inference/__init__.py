"""Using a trained model on people's own text."""

from negation_parsing.inference.annotator import Annotator, load
from negation_parsing.inference.document import Document
from negation_parsing.inference.status import Status

__all__ = ["Annotator", "Document", "Status", "load"]
