"""Annotation drawn for people: in a terminal, in a notebook, or as a page. No torch."""

from negation_parsing.reports.notebook import notebook_html
from negation_parsing.reports.terminal import marked_text

__all__ = ["marked_text", "notebook_html"]
