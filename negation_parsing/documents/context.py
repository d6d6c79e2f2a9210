"""A span with the words around it, on one line."""

import re
from typing import NamedTuple

_MARGIN = 60
_LINE_END = re.compile(r"\s*[\r\n]\s*")


class Context(NamedTuple):
    before: str
    text: str
    after: str

    @classmethod
    def of(cls, text: str, start: int, end: int) -> "Context":
        before, after = text[max(start - _MARGIN, 0) : start], text[end : end + _MARGIN]
        if start > _MARGIN:
            before = "…" + before.split(" ", 1)[-1]
        if end + _MARGIN < len(text):
            after = after.rsplit(" ", 1)[0] + "…"
        parts = before.lstrip(), text[start:end], after.rstrip()
        return cls(*(_LINE_END.sub(" ⏎ ", part) for part in parts))
