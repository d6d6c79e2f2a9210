"""What reading a corpus gives, and what the format modules share."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from negation_parsing.annotation import Sentence, Source
from negation_parsing.common.files import split_lines
from negation_parsing.documents.records import Record, dump_record
from negation_parsing.errors import InputError

SPLITS = ("train", "dev", "test")

_CELL = re.compile(r"[^ \t\n]+")
_CELL_BREAK = re.compile(r"[ \t-\r\x1c-\x1f]")


@dataclass(frozen=True)
class Dropped:
    """A sentence that a reader left out."""

    reason: str
    location: str
    split: str = ""


@dataclass(frozen=True)
class Corpus:
    """The sentences of a corpus or of one split, in order."""

    name: str
    format: str
    sentences: list[Sentence]
    dropped: list[Dropped] = field(default_factory=list)
    ends_without_blank_line: bool = False
    """True of a single *SEM file with no final blank line, which the official scorer misreads."""
    ignored: Counter[str] = field(default_factory=Counter)
    """How much annotation of each other kind the files hold."""
    skipped_files: tuple[str, ...] = ()
    """The files beside the splits that are in no corpus format."""

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self.sentences)

    def require(self, phenomenon: str) -> None:
        """Refuse to go on unless every sentence is labelled for `phenomenon`."""
        for sentence in self.sentences:
            if phenomenon not in sentence.annotated:
                others = f", only {', '.join(sentence.annotated)}" if sentence.annotated else ""
                raise InputError(
                    f"this sentence is unlabelled: it has no {phenomenon} annotation{others}",
                    sentence.location,
                )

    def dropped_report(self) -> str:
        """One line on what was left out, or an empty string."""
        parts = []
        if self.dropped:
            reasons = Counter(sentence.reason for sentence in self.dropped)
            listed = "; ".join(f"{count} where {reason}" for reason, count in reasons.items())
            parts.append(f"dropped {len(self.dropped)} sentences ({listed})")
        if self.ignored:
            listed = ", ".join(f"{count} {kind}" for kind, count in self.ignored.items())
            parts.append(f"ignored {listed}")
        if self.skipped_files:
            parts.append(
                f"skipped {len(self.skipped_files)} files that are in no corpus format, such as "
                f"{self.skipped_files[0]}"
            )
        return f"{self.name}: {'; '.join(parts)}" if parts else ""


def cell_splitter(text: str) -> Callable[[str], list[str]]:
    """What cuts a part of `text` into cells. A word can hold a space that is not ASCII."""
    return str.split if text.isascii() else _CELL.findall


def split_rows(text: str) -> list[list[str]]:
    """The cells of each line, which tabs or spaces separate. A blank line has none."""
    return list(map(cell_splitter(text), split_lines(text)))


def first_row(head: str) -> list[str]:
    """The cells that a file of columns begins with, after any comments. JSON and XML have none."""
    if head.startswith(("{", "<")):
        return []
    rows = map(cell_splitter(head), split_lines(head))
    return next((row for row in rows if row and not row[0].startswith("#")), [])


def check_cells(sentence: Sentence, format_name: str) -> None:
    """Refuse tokens, lemmas and tags that a file of columns cannot hold."""
    for column in sentence.tokens, sentence.lemmas, sentence.tags, sentence.parses:
        for token, cell in enumerate(column):
            if not cell.strip() or _CELL_BREAK.search(cell):
                raise InputError(
                    f"the {format_name} format cannot hold token {token}, where a word, lemma or "
                    "tag is empty or has white space; write JSON Lines instead",
                    sentence.location,
                )


def by_source(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """Runs of sentences from one text. A sentence without a source is a text of its own."""
    for source, run in groupby(sentences, lambda sentence: sentence.source):
        if source:
            yield list(run)
        else:
            yield from ([sentence] for sentence in run)


def json_line(record: Record, location: str = "") -> str:
    try:
        return dump_record(record)
    except RecursionError:
        raise InputError("this record is nested too deeply to be written", location) from None


def with_own_text(sentence: Sentence) -> Sentence:
    """The sentence with only its own words as its text."""
    offsets = sentence.offsets
    start, end = offsets[0], offsets[-1] + len(sentence.tokens[-1])
    starts = tuple(offset - start for offset in offsets)
    return replace(sentence, source=Source(sentence.text[start:end]), starts=starts)
