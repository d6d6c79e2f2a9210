"""Scopes by rule, from constituency trees, and scope conversion. Nothing here imports torch."""

from negation_parsing.conversion.adaptation import ADAPTED
from negation_parsing.conversion.resolver import MODIFIED, ORIGINAL, Resolution, resolve
from negation_parsing.conversion.sherlock import Conversion, to_sherlock
from negation_parsing.conversion.trees import trees_for

RULE_SETS = {"modified": MODIFIED, "original": ORIGINAL, "adapted": ADAPTED}

__all__ = [
    "ADAPTED",
    "MODIFIED",
    "ORIGINAL",
    "Conversion",
    "Resolution",
    "resolve",
    "to_sherlock",
    "trees_for",
]
