"""The graph parser: its model, the head that holds its loss, and its multitask variant."""

from negation_parsing.models.graph_parser.model import NegationGraphParser
from negation_parsing.models.graph_parser.multitask import MultitaskParser

__all__ = ["MultitaskParser", "NegationGraphParser"]
