"""The hybrid: its model, its loss, and the encoders that it can use."""

from negation_parsing.models.hybrid.bert import BertHalves
from negation_parsing.models.hybrid.halves import Halves
from negation_parsing.models.hybrid.model import Hybrid
from negation_parsing.models.hybrid.modernbert import ModernBertHalves

__all__ = ["BertHalves", "Halves", "Hybrid", "ModernBertHalves"]
