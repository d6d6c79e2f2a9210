"""What a corpus format is, and the registry of formats."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import ClassVar, TextIO, TypeVar

from negation_parsing.annotation import Sentence
from negation_parsing.common.files import atomic_output
from negation_parsing.common.registry import load_entry_point, registering
from negation_parsing.corpora.base import Dropped
from negation_parsing.mappings import Mapping
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH

ENTRY_POINT_GROUP = "negation_parsing.formats"

_registry: dict[str, type["CorpusFormat"]] = {}
_FormatType = TypeVar("_FormatType", bound=type["CorpusFormat"])


@dataclass(frozen=True)
class FormatSettings:
    """What the user chose. A format takes what applies to it.

    `split` is the one that was asked for, if any. A format may skip the others to save time.
    `language` is for a format whose text has to be split and tokenised.
    """

    mapping: Mapping
    split: str = ""
    brat_types: dict[str, str] = field(default_factory=dict)
    language: Language = ENGLISH

    def skips(self, split: str) -> bool:
        """Whether a split other than this one was asked for."""
        return bool(self.split) and split not in (self.split, "")


class CorpusFormat(ABC):
    """A way to store sentences. An object serves for one reading or writing of a corpus."""

    suffixes: ClassVar[tuple[str, ...]] = ()
    """The endings of an output's name that choose this format, such as ``.jsonl``."""
    holds_all_phenomena: ClassVar[bool] = False
    """If false, `write` stores `negations` alone, and commands report what is left out."""
    holds_targets: ClassVar[bool] = False
    """If false, commands report the targets that are left out."""
    published_files: ClassVar[dict[str, str]] = {}
    """Each split's file in the corpus's folder, if it is not simply named after the split."""

    def __init__(self, settings: FormatSettings) -> None:
        self.settings = settings
        self.ignored: Counter[str] = Counter()
        """Annotation that reading passed over, by kind. Commands report it."""

    @staticmethod
    @abstractmethod
    def recognises(path: Path, head: str) -> bool:
        """Whether a file is in this format. `head` is its start, less leading white space."""

    def survey(self, paths: list[Path]) -> list[Path]:
        """Sees the corpus's files in this format, of all splits, and returns them in order."""
        return paths

    @abstractmethod
    def read(self, path: Path) -> Iterable[Sentence | Dropped]:
        """One file's sentences. Raises `InputError`, with the file and line, at a mistake."""

    def write(self, sentences: Iterable[Sentence], stream: TextIO) -> None:
        """A format that is only read leaves this out."""
        raise NotImplementedError

    def save(self, sentences: Iterable[Sentence], path: str | Path) -> None:
        """A format that is not one text file overrides this in place of `write`."""
        with atomic_output(path) as stream:
            self.write(sentences, stream)

    @classmethod
    def published_split(cls, path: Path) -> str:
        """The split that has this file's name in `published_files`, or an empty string."""
        splits = {Path(file).name.lower(): split for split, file in cls.published_files.items()}
        return splits.get(path.name.lower(), "")

    @classmethod
    def is_writable(cls) -> bool:
        return cls.write is not CorpusFormat.write or cls.save is not CorpusFormat.save

    @staticmethod
    def register(name: str) -> Callable[[_FormatType], _FormatType]:
        """A class decorator that makes a format available as `name`."""
        return registering(_registry, name)

    @staticmethod
    def registered() -> dict[str, type["CorpusFormat"]]:
        """All formats by name: ours, and then those from outside the package."""
        _register_entry_points()
        return dict(_registry)


@cache
def _register_entry_points() -> None:
    from importlib.metadata import entry_points

    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        _registry[entry_point.name] = load_entry_point(entry_point, CorpusFormat, "format")
