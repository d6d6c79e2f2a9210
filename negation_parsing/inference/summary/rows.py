"""What the tables and charts need of any summary."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from negation_parsing.documents.context import Context
from negation_parsing.documents.document import Document
from negation_parsing.text.language import Language

# Of each kind, a row keeps so many.
MOST_EXAMPLES = 5


class Example(NamedTuple):
    """`place` is its record's id or number. `kind` is a verdict, or the cue."""

    place: str
    kind: str
    context: Context


class Row(NamedTuple):
    """The first of `cells` names it. `bars` are the lengths of its bar's parts, by kind."""

    cells: Sequence[str | int]
    bars: Mapping[str, int]
    caption: str
    examples: Sequence[Example]


class Countable(Protocol):
    phenomenon: str
    language: Language

    @property
    def title(self) -> str: ...

    @property
    def totals(self) -> str: ...

    @property
    def header(self) -> Sequence[str]: ...

    def can_count(self, record: Mapping[str, Any]) -> bool:
        """Whether the record is annotated already."""

    def add(self, record: Mapping[str, Any], optional_keys: Collection[str] = ()) -> None:
        """Count a stored record. One that raises `InputError` changes nothing."""

    def add_answer(self, document: Document) -> None: ...

    def rows(self, count: int | None) -> list[Row]: ...

    def to_json(self, count: int | None) -> dict[str, Any]: ...


def place_of(record: Mapping[str, Any], number: int) -> str:
    identifier = record.get("id")
    return str(identifier) if isinstance(identifier, str | int) else f"record {number:,}"
