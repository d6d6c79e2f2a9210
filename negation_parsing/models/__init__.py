"""The models, with a folder for each kind. Importing this registers them all."""

from negation_parsing.models import graph_parser, hybrid, negbert, ud_parser

__all__ = ["graph_parser", "hybrid", "negbert", "ud_parser"]
