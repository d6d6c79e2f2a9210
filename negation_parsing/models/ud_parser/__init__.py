"""The dependency parser."""

from negation_parsing.models.ud_parser.model import UdParser

__all__ = ["UdParser"]
