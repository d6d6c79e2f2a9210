"""What every reader yields, and the check that each makes of decoded text."""

import re
from typing import NamedTuple

from negation_parsing.documents.records import Record

# A byte that did not decode, or UTF-16 without its byte order mark.
UNDECODED = re.compile("[\udc80-\udcff]|(?:\0[^\0]){4}")
NOT_UTF8 = "this is not UTF-8 text; save it as UTF-8, or give annotate its --encoding"


class Entry(NamedTuple):
    """A record with its place. If it has a `fault`, it holds whatever could be read.

    The keys of one that `has_header` are a CSV file's columns, and mean nothing of their own.
    """

    record: Record
    location: str
    fault: str = ""
    has_header: bool = False


def encoding_fault(encoding: str | None) -> str:
    if encoding:
        return f"this is not {encoding} text; check --encoding"
    return NOT_UTF8
