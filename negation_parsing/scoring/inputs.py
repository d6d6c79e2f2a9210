"""Reading gold, and the systems that must line up with it."""

from collections.abc import Iterable
from os import PathLike, fspath

from negation_parsing import __version__
from negation_parsing.annotation import PHENOMENA, Sentence
from negation_parsing.corpora import Corpus, read_corpus
from negation_parsing.errors import InputError
from negation_parsing.scoring.alignment import check_aligned

Annotated = str | PathLike[str] | Corpus | Iterable[Sentence]
"""A corpus's name, as the commands take it, or sentences."""


class Inputs:
    """Gold, with what its reading and the systems' leave to be reported."""

    def __init__(self, gold: Annotated, phenomenon: str, mapping: str) -> None:
        if phenomenon not in PHENOMENA:
            choices = ", ".join(PHENOMENA)
            raise InputError(f"unknown phenomenon {phenomenon!r}; choose from {choices}")
        self.notes: list[str] = []
        self._mapping = mapping
        self.phenomenon = phenomenon
        self._options = {"phenomenon": phenomenon}
        self.gold = self._read(gold, "gold")
        splits = {sentence.split for sentence in self.gold}
        if "train" in splits and len(splits) > 1:
            self.notes.append(
                f"warning: {self.gold.name} includes its training split; "
                "add #dev or #test to the name to score held-out sentences"
            )

    def system(self, given: Annotated, role: str = "system") -> Corpus:
        """`role` names sentences that come from no file."""
        corpus = self._read(given, role)
        check_aligned(self.gold.sentences, corpus.sentences)
        return corpus

    def signature(self, settings: dict[str, object]) -> str:
        """`settings`, and everything else that a figure depends on besides the files."""
        fields = settings | self._options | {"version": __version__}
        return "|".join(["negation-parsing", *(f"{key}:{value}" for key, value in fields.items())])

    def _read(self, given: Annotated, role: str) -> Corpus:
        if isinstance(given, Corpus):
            corpus = given
        elif isinstance(given, str | PathLike):
            corpus = read_corpus(fspath(given), self._mapping)
            if corpus.format == "graph":
                self._options["mapping"] = self._mapping
        else:
            corpus = Corpus(role, "", list(given))
            if not all(isinstance(one, Sentence) for one in corpus):
                raise TypeError(f"{role} must be one path or a sequence of Sentence")
        if not corpus.sentences:
            raise InputError("there are no sentences", corpus.name)
        corpus.require(self.phenomenon)
        if (report := corpus.dropped_report()) and report not in self.notes:
            self.notes.append(report)
        return corpus
