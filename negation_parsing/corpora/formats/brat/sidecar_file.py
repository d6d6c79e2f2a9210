"""``NAME.json``, which keeps what brat's own two files cannot: fields, order and tokenisation."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from negation_parsing.annotation import Sentence, Source, check_phenomenon
from negation_parsing.common.files import read_text
from negation_parsing.corpora.base import json_line
from negation_parsing.documents.records import Record
from negation_parsing.errors import InputError

FORMAT = "negation_parsing.brat"
# Version 2 has version 1's keys, and allows targets and further phenomena.
FORMAT_VERSION = 2
REMEDY = "restore it, or delete it to have the text split and tokenised anew"

_NAMES = ("document", "number")
_COLUMNS = ("lemmas", "tags", "parses")


@dataclass(frozen=True)
class Sidecar:
    """`position` is the document's place in its corpus, and `sha256` is `digest` of its text.

    With `separate`, each sentence is a text of its own, as in a *SEM file. `cues_in_scopes` says
    that the corpus itself has a scope over its cue, so such overlaps are meant.
    """

    position: int
    annotated: list[str]
    sha256: str
    separate: bool
    cues_in_scopes: bool
    fields: Record
    sentences: list[Record]

    def dump(self) -> str:
        return json_line({"format": FORMAT, "format_version": FORMAT_VERSION, **vars(self)})


_TYPES = {
    "position": int,
    "annotated": list,
    "sha256": str,
    "separate": bool,
    "cues_in_scopes": bool,
    "fields": dict,
    "sentences": list,
}


def digest(text: str) -> str:
    """Editors add and remove a last line end, which moves no offset."""
    return hashlib.sha256(text.rstrip().encode("utf-8")).hexdigest()


def describe(sentence: Sentence) -> Record:
    """A sentence's entry. It has offsets in place of words."""
    return {
        **{name: value for name in (*_NAMES, *_COLUMNS) if (value := getattr(sentence, name))},
        "tokens": [
            (start, start + len(token))
            for start, token in zip(sentence.offsets, sentence.tokens, strict=True)
        ],
    }


def load(path: Path) -> Sidecar | None:
    """None if there is no such file, or if it is another program's."""
    if not path.is_file():
        return None
    text = read_text(path)
    try:
        content = json.loads(text)
    except (RecursionError, ValueError) as error:
        location = f"{path}:{getattr(error, 'lineno', 1)}"
        raise InputError(f"invalid JSON; {REMEDY}", location) from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        if FORMAT in text:
            raise InputError(f'"format" is missing or misplaced; {REMEDY}', str(path))
        return None
    if (version := content.get("format_version")) not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"format version {version!r} is unknown here; upgrade negation_parsing", str(path)
        )
    for key, expected in _TYPES.items():
        if type(content.get(key)) is not expected:
            raise InputError(f'"{key}" is missing or has the wrong type; {REMEDY}', str(path))
    for name in content["annotated"]:
        try:
            check_phenomenon(name)
        except InputError as error:
            raise error.at(str(path)) from None
    return Sidecar(**{key: content[key] for key in _TYPES})


def sentences_of(sidecar: Sidecar, source: Source, path: Path) -> list[Sentence]:
    """The unlabelled sentences that the sidecar at `path` describes."""
    entries = sidecar.sentences
    if not (entries and all(map(_is_entry, entries)) and _in_order(entries, source)):
        raise InputError(f'"sentences" does not fit the text; {REMEDY}', str(path))
    sentences = []
    for entry in entries:
        kept: Record = {name: str(entry.get(name) or "") for name in _NAMES}
        kept |= {name: tuple(map(str, entry.get(name, ()))) for name in _COLUMNS}
        sentences.append(
            Sentence(
                tuple(source.text[start:end] for start, end in entry["tokens"]),
                annotation={},
                source=source,
                starts=tuple(start for start, _ in entry["tokens"]),
                **kept,
            )
        )
    return sentences


def _is_entry(entry: Any) -> bool:
    tokens = entry.get("tokens") if isinstance(entry, dict) else None
    if not tokens or not isinstance(tokens, list):
        return False
    columns = [entry[name] for name in _COLUMNS if name in entry]
    return all(isinstance(cells, list) and len(cells) == len(tokens) for cells in columns) and all(
        isinstance(pair, list) and list(map(type, pair)) == [int, int] for pair in tokens
    )


def _in_order(entries: Sequence[Record], source: Source) -> bool:
    offsets = (offset for entry in entries for pair in entry["tokens"] for offset in pair)
    return all(a <= b for a, b in pairwise(chain([0], offsets, [len(source.text)])))
