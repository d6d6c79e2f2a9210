"""From the records that were read to the texts that a model takes."""

from collections.abc import Iterable, Iterator

from negation_parsing.documents import records
from negation_parsing.errors import InputError
from negation_parsing.inference.entities import read_entities
from negation_parsing.inference.streaming import Failure, Text, text_of_record
from negation_parsing.inference.tables.csv_reading import same_name
from negation_parsing.inference.tables.entry import Entry
from negation_parsing.text import sentences_of

_TYPE_OF_KEY = {
    "tokens": list,
    **dict.fromkeys(records.KEYS.values(), list),
    records.OTHERS_KEY: dict,
}


def texts_of(
    entries: Iterable[Entry], column: str | None = None, entities: str | None = None
) -> Iterator[Text | Failure]:
    """`column` and `entities` are the keys that ``--text-column`` and ``--entities`` name."""
    for entry in entries:
        try:
            yield _text(entry, column, entities)
        except InputError as error:
            yield Failure(error.at(entry.location), entry.record)


def _text(entry: Entry, column: str | None, entities: str | None) -> Text | Failure:
    if entry.fault:
        raise InputError(entry.fault)
    record = entry.record
    text: Text | Failure
    if column or entry.has_header:
        text = _text_under(column or "text", record, entry.location)
    else:
        text = text_of_record(record, entry.location)
    if entities and isinstance(text, Text):
        read_entities(record, entities, text.source.text)
    return text


def _text_under(column: str, record: records.Record, location: str) -> Text:
    """The answer has it under ``text`` too. It is split, even if its column is ``sentence``."""
    similar = (key for key in record if same_name(key, column))
    key = column if column in record else next(similar, column)
    if not isinstance(record.get(key), str):
        raise InputError(f'expected a string under "{column}"')
    taken = [
        name
        for name, expected in _TYPE_OF_KEY.items()
        if name in record and not isinstance(record[name], expected)
    ]
    if record.get("text", record[key]) != record[key]:
        taken.append("text")
    if taken:
        raise InputError(f'"{taken[0]}" has another meaning in the answer; rename it')
    source, sentences_in = records.read_unsplit({**record, "text": record[key]})
    if "sentence" in record and "tokens" not in record:
        return Text(source, lambda language: sentences_of(source, language=language), location)
    return Text(source, sentences_in, location)
