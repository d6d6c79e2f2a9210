"""Negation scopes by rule, from constituency trees. Nothing here imports torch."""

from negation_parsing.conversion.resolver import MODIFIED, ORIGINAL, Resolution, resolve
from negation_parsing.conversion.trees import trees_for

__all__ = ["MODIFIED", "ORIGINAL", "Resolution", "resolve", "trees_for"]
