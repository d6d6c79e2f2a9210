"""Writing sentences in any format that we can write."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from negation_parsing.annotation import NEGATION, PHENOMENA, Sentence
from negation_parsing.common.file_kinds import UNWRITABLE_SUFFIXES
from negation_parsing.corpora.formats import CorpusFormat, FormatSettings
from negation_parsing.errors import InputError
from negation_parsing.mappings import DEFAULT_MAPPING, Mapping

DEFAULT_FORMAT = "starsem"
# Those in this package. `writable_formats` has the others too.
WRITABLE_FORMATS = ("starsem", "graph", "jsonl", "json", "brat")

# A name with one of these endings promises what none of our formats is.
_OTHER_KINDS_OF_FILE = (*UNWRITABLE_SUFFIXES, ".ann", ".csv", ".gz", ".parquet", ".pq")
_SURROGATE = re.compile("[\ud800-\udfff]")


def write_corpus(
    sentences: Iterable[Sentence],
    path: str | Path,
    format: str = DEFAULT_FORMAT,
    mapping: str | Mapping = DEFAULT_MAPPING,
) -> None:
    """Write `sentences` atomically, as they come. `mapping` says how to encode a graph file.

    For brat, `path` is a new or empty folder.
    """
    if isinstance(mapping, str):
        mapping = Mapping.by_name(mapping)
    writer = writable_format(format)(FormatSettings(mapping))
    place = ""

    def noting_place() -> Iterator[Sentence]:
        nonlocal place
        for sentence in sentences:
            if not place and _SURROGATE.search("".join(sentence.tokens)):
                place = sentence.location
            yield sentence

    try:
        writer.save(noting_place(), path)
    except UnicodeEncodeError:
        raise InputError(
            "a text has a lone surrogate, which UTF-8 cannot hold; write JSON Lines instead",
            place or str(path),
        ) from None


def writable_formats() -> dict[str, type[CorpusFormat]]:
    return {
        name: writer for name, writer in CorpusFormat.registered().items() if writer.is_writable()
    }


def writable_format(name: str) -> type[CorpusFormat]:
    formats = writable_formats()
    if name not in formats:
        cause = "cannot write the" if name in CorpusFormat.registered() else "unknown"
        raise InputError(f"{cause} format {name!r}; choose from {', '.join(formats)}")
    return formats[name]


def format_for_output(path: str | Path, chosen: str | None = None) -> str:
    """The format that was `chosen`, or else that `path` implies. Refuses a misleading name."""
    suffix = Path(path).suffix.lower()
    formats = writable_formats()
    implied = [name for name, writer in formats.items() if suffix in writer.suffixes]
    name = chosen or (implied[-1] if implied else DEFAULT_FORMAT)
    if suffix not in writable_format(name).suffixes and suffix in _OTHER_KINDS_OF_FILE:
        raise InputError(
            f"a corpus cannot be written as {suffix}; the formats are {', '.join(formats)}, so "
            "use a name such as out.txt or out.jsonl",
            str(path),
        )
    if implied and name not in implied and name in WRITABLE_FORMATS:
        raise InputError(f"this name promises {implied[-1]}, but --to is {name}", str(path))
    return name


def left_out_report(sentences: Iterable[Sentence], format: str, kept: str = NEGATION) -> str:
    """One line on what `format` cannot hold, or an empty string.

    `kept` is the phenomenon that is written, if the format holds only one.
    """
    left_out = LeftOut(format, kept)
    for sentence in sentences:
        left_out.add(sentence)
    return left_out.report()


class LeftOut:
    """`left_out_report` for sentences that are written as they come, and not kept."""

    def __init__(self, format: str, kept: str = NEGATION) -> None:
        self._writer, self._kept = writable_format(format), kept
        self._counts: Counter[str] = Counter()

    def add(self, sentence: Sentence) -> None:
        for name in sentence.annotated:
            instances = sentence.instances(name)
            if name != self._kept and not self._writer.holds_all_phenomena:
                plural = f"{name}s" if name in PHENOMENA else f"{name} instances"
                self._counts[plural] += len(instances)
            elif not self._writer.holds_targets:
                with_target = [instance for instance in instances if instance.target is not None]
                self._counts["targets"] += len(with_target)

    def counting(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            self.add(sentence)
            yield sentence

    def report(self) -> str:
        listed = ", ".join(f"{count} {what}" for what, count in self._counts.items() if count)
        return listed and f"left out {listed}; JSON Lines keeps them"
