"""Reading gold, and the systems that must line up with it."""

from collections.abc import Iterable
from os import PathLike, fspath

from negation_parsing import __version__
from negation_parsing.annotation import Sentence, check_phenomenon
from negation_parsing.corpora import Corpus, read_corpus
from negation_parsing.corpora.formats.brat.type_names import BratTypes
from negation_parsing.errors import InputError
from negation_parsing.scoring.alignment import aligned
from negation_parsing.scoring.recorded import RecordedTest, is_recorded_run
from negation_parsing.text.languages import LanguageSetting, load_language

Annotated = str | PathLike[str] | Corpus | Iterable[Sentence]
"""A corpus's name or a recorded run's folder, as the commands take them, or sentences."""


class Inputs:
    """Gold, with what its reading and the systems' leave to be reported."""

    def __init__(
        self,
        gold: Annotated,
        phenomenon: str,
        mapping: str,
        brat_types: BratTypes = None,
        language: LanguageSetting = None,
    ) -> None:
        self.notes: list[str] = []
        self._mapping = mapping
        self._brat_types = brat_types
        self._language = load_language(language)
        self.phenomenon = check_phenomenon(phenomenon)
        self._options = {"phenomenon": phenomenon}
        self._gold_run = self._recorded(gold)
        self.gold = self._read(self._gold_run.gold() if self._gold_run else gold, "gold")
        splits = {sentence.split for sentence in self.gold}
        if "train" in splits and len(splits) > 1:
            self.notes.append(
                f"warning: {self.gold.name} includes its training split; "
                "add #dev or #test to the name to score held-out sentences"
            )

    def systems(self, *given: Annotated) -> list[Corpus]:
        """Read the systems, and line them and `gold` up with each other."""
        corpora = []
        for number, system in enumerate(given, 1):
            run = self._recorded(system)
            # The name of sentences that come from no file.
            role = f"system {number}" if len(given) > 1 else "system"
            corpora.append(self._read(self._predictions(run) if run else system, role))
        self.gold, *corpora = aligned(self.gold, *corpora)
        return corpora

    def signature(self, settings: dict[str, object]) -> str:
        """`settings`, and everything else that a figure depends on besides the files."""
        fields = settings | self._options | {"version": __version__}
        return "|".join(["negation-parsing", *(f"{key}:{value}" for key, value in fields.items())])

    def _recorded(self, given: Annotated) -> RecordedTest | None:
        if not (isinstance(given, str | PathLike) and is_recorded_run(given)):
            return None
        run = RecordedTest.read(given)
        if self.phenomenon not in run.phenomena:
            raise InputError(
                f"this run predicted {', '.join(run.phenomena)}, not {self.phenomenon}; choose "
                "with --phenomenon",
                run.name,
            )
        return run

    def _predictions(self, run: RecordedTest) -> Corpus:
        predictions = run.predictions(self.gold)
        if run.gold_cues:
            self.notes.append(f"{run.name} was given the gold cues")
        if run.reannotated != bool(self._gold_run and self._gold_run.reannotated):
            version = "reannotated" if run.reannotated else "original"
            self.notes.append(
                f"warning: {run.name} was tested on the {version} corpus; name it first, or alone, "
                "to score it against that"
            )
        return predictions

    def _read(self, given: Annotated, role: str) -> Corpus:
        if isinstance(given, Corpus):
            corpus = given
        elif isinstance(given, str | PathLike):
            corpus = read_corpus(
                fspath(given), self._mapping, brat_types=self._brat_types, language=self._language
            )
            if corpus.format == "graph":
                self._options["mapping"] = self._mapping
        else:
            corpus = Corpus(role, "", list(given))
            if not all(isinstance(sentence, Sentence) for sentence in corpus):
                raise TypeError(f"{role} must be one path or a sequence of Sentence")
        if not corpus.sentences:
            raise InputError("there are no sentences", corpus.name)
        corpus.require(self.phenomenon)
        if (report := corpus.dropped_report()) and report not in self.notes:
            self.notes.append(report)
        return corpus
