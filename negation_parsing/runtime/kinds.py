"""The kinds of model that an export can hold."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from negation_parsing.annotation import Sentence
from negation_parsing.common.registry import registering
from negation_parsing.errors import InputError
from negation_parsing.runtime.folder import Settings


class ExportedKind:
    """Runs the graphs that one kind of model's `export` wrote. Register it under that kind."""

    _by_name: ClassVar[dict[str, type["ExportedKind"]]] = {}

    def __init__(self, folder: Path, settings: Settings) -> None:
        raise NotImplementedError

    def annotate(
        self,
        sentences: Sequence[Sentence],
        pieces: Sequence[list[list[int]]],
        width: int,
        gold_cues: bool,
    ) -> list[Sentence]:
        """`pieces` has those of each word of each sentence, and `width` is what they pad to.

        Several threads call this at once.
        """
        raise NotImplementedError

    @classmethod
    def register(cls, name: str) -> Callable[[type["ExportedKind"]], type["ExportedKind"]]:
        return registering(cls._by_name, name)

    @classmethod
    def by_name(cls, name: str) -> type["ExportedKind"]:
        if name not in cls._by_name:
            raise InputError(
                f"this export holds a model of the kind {name!r}; import the module that registers "
                "it, for instance with --include-package"
            )
        return cls._by_name[name]
