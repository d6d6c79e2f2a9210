"""Which columns a table of answers needs, and which of the user's must make room for them."""

from collections.abc import Collection
from dataclasses import dataclass

from negation_parsing.documents.document import Document
from negation_parsing.documents.records import (
    ANNOTATION_KEYS,
    ERROR,
    Record,
    free_name,
    key_like,
    set_aside,
)
from negation_parsing.documents.terms import Terms
from negation_parsing.inference.answers import Answer


@dataclass(frozen=True)
class AnswerColumns:
    """The model's phenomena and targets, and the options that add or name columns."""

    phenomena: tuple[str, ...]
    targets: bool = False
    errors: bool = False
    entities: str | None = None
    text_column: str | None = None
    terms: Terms | None = None

    def displaced(self, names: Collection[str]) -> list[str]:
        """Those of the user's columns that are renamed in every row, whatever it holds."""
        ours = [ERROR] if self.errors else []
        # An earlier answer has its own copy of the text column under "text".
        is_answer = any(key in names for key in ANNOTATION_KEYS)
        if "text" in names and key_like(self.text_column or "text", names) != "text":
            ours += [] if is_answer else ["text", "tokens"]
        return [name for name in ours if name in names]

    def record(self, answer: Answer) -> Record:
        """The answer's JSON record, with the displaced keys renamed."""
        given, result = answer
        record = result.to_json()
        for key in self.displaced(given.fields):
            if free_name(key, given.fields) not in record:
                record = set_aside(record, [key])
        if isinstance(result, Document):
            record["text"] = result.text
        return record
