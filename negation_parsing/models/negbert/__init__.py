"""NegBERT: its model, and the tagger that it has three of."""

from negation_parsing.models.negbert.model import NegBert, NegBertScopes

__all__ = ["NegBert", "NegBertScopes"]
