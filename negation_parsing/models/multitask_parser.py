"""The path under which `MultitaskParser` was released."""

from negation_parsing.models.graph_parser import MultitaskParser

__all__ = ["MultitaskParser"]
