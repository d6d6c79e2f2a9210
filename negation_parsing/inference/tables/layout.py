"""What a table of answers must have room for, whichever records come."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from negation_parsing.documents.records import instances_under


@dataclass(frozen=True)
class Layout:
    """The model's phenomena and targets, and the options that add or name keys."""

    phenomena: tuple[str, ...]
    targets: bool = False
    errors: bool = False
    entities: str | None = None
    text_column: str | None = None

    def is_failure(self, answer: Mapping[str, Any]) -> bool:
        """A good record may have an ``error`` key of its user's own."""
        return instances_under(answer, self.phenomena[0]) is None
