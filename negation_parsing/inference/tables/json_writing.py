"""Answers as one JSON value."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from typing import TextIO

from negation_parsing.common.json_values import write_array
from negation_parsing.documents.records import Record, dump_record
from negation_parsing.inference.answers import Answer


def write_json(answers: Iterable[Answer], stream: TextIO) -> None:
    """Write an array with an item on each line. One MedCATtrainer export stays one object."""
    items = _items(answers)
    first = list(islice(items, 2))
    if [is_export for _, is_export in first] == [True]:
        stream.write(dump_record(first[0][0]))
    else:
        write_array((dump_record(item) for item, _ in chain(first, items)), stream)


def _items(answers: Iterable[Answer]) -> Iterator[tuple[Record, bool]]:
    """Each record, or each export with its documents put back, and whether it is an export."""
    for _, group in groupby(answers, lambda answer: id(answer.given.source)):
        first = next(group)
        export = first.given.source
        records = (result.to_json() for _, result in chain([first], group))  # noqa: B031
        if isinstance(export, dict):
            projects = [
                project | {"documents": list(islice(records, len(project["documents"])))}
                for project in export["projects"]
            ]
            yield export | {"projects": projects}, True
        else:
            yield from ((record, False) for record in records)
