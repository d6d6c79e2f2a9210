"""What every front end and reader gives: a record with its place, and how its text is found."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from negation_parsing.documents import records
from negation_parsing.documents.document import Document
from negation_parsing.errors import InputError
from negation_parsing.text.language import Language
from negation_parsing.text.segmentation import Segmentation

# A byte that did not decode, or UTF-16 without its byte order mark.
UNDECODED = re.compile("[\udc80-\udcff]|(?:\0[^\0]){4}")
NOT_UTF8 = "this is not UTF-8 text; save it as UTF-8, or give annotate its --encoding"

# The keys that describe a record's ``text``.
_TYPE_OF_KEY = {
    "tokens": list,
    **dict.fromkeys(records.KEYS.values(), list),
    records.OTHERS_KEY: dict,
}


class InputRecord(NamedTuple):
    """If it has a `fault`, `fields` holds whatever could be read.

    The keys of one that `has_header` are a CSV file's columns, and mean nothing of their own.
    `optional_keys` are those that other items of its JSON array have. `segmentation` gives the
    tokens and sentences of its ``text``, if the caller has split that already. `source` is
    the Arrow table or the MedCATtrainer export that holds this record and its neighbours.
    """

    fields: Mapping[str, Any]
    location: str = ""
    fault: str = ""
    has_header: bool = False
    optional_keys: Collection[str] = ()
    segmentation: Segmentation | None = None
    source: Any = None

    def document(self, language: Language, text_column: str | None = None) -> Document:
        if self.fault:
            raise InputError(self.fault)
        if self.segmentation:
            return Document(self.fields["text"], self.segmentation, language=language)
        fields = self.fields
        if _is_label_studio_task(fields, text_column or "text"):
            text = _string_under(text_column or "text", fields["data"])
        elif text_column or self.has_header:
            text = _string_under(text_column or "text", fields)
        else:
            if isinstance(fields.get("text"), str) and not _TYPE_OF_KEY.keys().isdisjoint(fields):
                clashing = _keys_of_another_text(fields, fields["text"])
                fields = records.set_aside(
                    fields, [k for k in clashing if fields.get(k) is not None]
                )
            return Document.from_record(fields, language)
        fields = records.set_aside(fields, _keys_of_another_text(fields, text))
        # The text is split, even if its column is called ``sentence``.
        given = {"text": text} | {key: fields[key] for key in fields if key == "tokens"}
        others = {key: value for key, value in fields.items() if key != "text"}
        return replace(Document.from_record(given, language), fields=others)


def _is_label_studio_task(fields: Mapping[str, Any], column: str) -> bool:
    """Its full export has the text under ``data``."""
    data = fields.get("data")
    has_results = "annotations" in fields or "predictions" in fields
    return has_results and isinstance(data, dict) and records.key_like(column, data) in data


def _string_under(column: str, fields: Mapping[str, Any]) -> str:
    key = records.key_like(column, fields)
    # An earlier answer may have taken the column's name.
    text = fields.get(key) if isinstance(fields.get(key), str) else fields.get(f"input_{key}")
    if not isinstance(text, str):
        raise InputError(f'expected a string under "{column}"; name another with --text-column')
    return text


def _keys_of_another_text(fields: Mapping[str, Any], text: str) -> list[str]:
    """The user's keys that would mean something else in an answer that has this ``text``."""
    if fields.get("text", text) != text:
        return ["text", *_TYPE_OF_KEY]
    return [key for key, kind in _TYPE_OF_KEY.items() if not isinstance(fields.get(key), kind)]


def require_decoded(text: str, name: str, fault: str) -> None:
    """Raise `fault` at the first line of `text` that has a byte which did not decode."""
    if bad := UNDECODED.search(text):
        line = text.count("\n", 0, bad.start()) + 1
        raise InputError(fault, f"{name}:{line}")


def encoding_fault(encoding: str | None) -> str:
    if encoding:
        return f"this is not {encoding} text; check --encoding"
    return NOT_UTF8
