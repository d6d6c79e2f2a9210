"""Encodings of negation as dependency graphs, chosen by name."""

from negation_parsing.mappings.affixes import Affixes
from negation_parsing.mappings.base import CUE, EVENT, MULTIWORD, ROOT, SCOPE, Graph, Mapping
from negation_parsing.mappings.direct import DirectMapping
from negation_parsing.mappings.nested import NestedMapping

DEFAULT_MAPPING = "nested"

__all__ = [
    "CUE",
    "DEFAULT_MAPPING",
    "EVENT",
    "MULTIWORD",
    "ROOT",
    "SCOPE",
    "Affixes",
    "DirectMapping",
    "Graph",
    "Mapping",
    "NestedMapping",
]
