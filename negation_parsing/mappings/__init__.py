"""Encodings of negation as dependency graphs, chosen by name."""

from negation_parsing.mappings.base import CUE, EVENT, MULTIWORD, ROOT, SCOPE, Graph, Mapping
from negation_parsing.mappings.direct import DirectMapping
from negation_parsing.mappings.nested import NestedMapping
from negation_parsing.mappings.simple_span import END, START, SimpleSpanMapping
from negation_parsing.mappings.span_like import SpanLikeMapping
from negation_parsing.mappings.syntactic import SyntacticMapping
from negation_parsing.mappings.syntactic_direct import SyntacticDirectMapping
from negation_parsing.text.affixes import Affixes

DEFAULT_MAPPING = "nested"

__all__ = [
    "CUE",
    "DEFAULT_MAPPING",
    "END",
    "EVENT",
    "MULTIWORD",
    "ROOT",
    "SCOPE",
    "START",
    "Affixes",
    "DirectMapping",
    "Graph",
    "Mapping",
    "NestedMapping",
    "SimpleSpanMapping",
    "SpanLikeMapping",
    "SyntacticDirectMapping",
    "SyntacticMapping",
]
