"""The released home of `Affixes`."""

from negation_parsing.text.affixes import Affixes

__all__ = ["Affixes"]
