"""A BiLSTM that reads a whole document, with its layout. The packaged model is one."""

from negation_parsing.models.bilstm.model import BiLstm

__all__ = ["BiLstm"]
