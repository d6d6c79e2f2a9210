"""The registered dataset readers."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from allennlp.data import DatasetReader, Instance, Vocabulary

from negation_parsing.annotation import NEGATION, PHENOMENA, Sentence, check_phenomenon, in_order
from negation_parsing.conversion.sherlock import SCHEME, to_sherlock
from negation_parsing.corpora import Corpus, leaks, read_corpus
from negation_parsing.corpora.detection import parse_name
from negation_parsing.corpora.formats.brat.type_names import parse_types
from negation_parsing.corpora.reannotation import reannotate
from negation_parsing.corpora.syntax.trees import with_trees
from negation_parsing.dataset_readers.boundary import without_traceback
from negation_parsing.dataset_readers.task import SentenceField, Task
from negation_parsing.errors import InputError
from negation_parsing.mappings import DEFAULT_MAPPING
from negation_parsing.text import check_length
from negation_parsing.text.language import Language
from negation_parsing.text.languages import load_language
from negation_parsing.text.learned_affixes import missing_affixes, with_findings

logger = logging.getLogger(__name__)

_OTHER_SCHEMES = ("bioscope", "sfu")


@DatasetReader.register("negation_corpus")
class CorpusReader(DatasetReader):
    """Reads a corpus in any format, or a list of them, as instances with one field, `sentences`.

    # Parameters

    mapping : the graph encoding that the model learns, and that a graph file is in.
    phenomenon : the name of what the model learns, or a list of names. `both` stands for
        `negation` and `speculation`.
    affixes : lists of `prefixes`, `suffixes` and `endings`, each in place of the language's. If
        none is given, the model has the language's affixes and those of the training data.
    trees : for a syntactic mapping, a CoNLL-U file or a UD parser's archive. Only training uses it.
    reannotated : split ConanDoyle-neg's cues like *neither … nor*, as the thesis does.
    scheme : `sherlock` converts the corpora that are in BioScope's or SFU's format.
    check_mapping : warn of instances that the mapping cannot hold. This takes time on a large
        corpus, and tells nothing about a model that learns no graph.
    brat_types : what a brat corpus's own type names mean, as in `{NegCue: 'negation'}`.
    language : `english`, `norwegian`, `spanish`, `neutral`, or a JSON file that describes another.
    """

    expected_format: ClassVar[str | None] = None

    def __init__(
        self,
        mapping: str = DEFAULT_MAPPING,
        phenomenon: Any = NEGATION,
        affixes: dict[str, Any] = None,  # type: ignore[assignment]
        trees: str = None,  # type: ignore[assignment]
        reannotated: bool = False,
        scheme: str = None,  # type: ignore[assignment]
        check_mapping: bool = True,
        brat_types: dict[str, str] = None,  # type: ignore[assignment]
        language: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._learns_affixes = not affixes
        self._training_names: list[str] | None = None
        self._held_out: set[str] = set()
        self._trees = trees
        self._reannotated = reannotated
        self._scheme = scheme
        self._check_mapping = check_mapping
        with without_traceback("dataset_reader"):
            if scheme not in (None, SCHEME):
                raise InputError(f"unknown scheme {scheme!r}; the only one is {SCHEME}")
            self._brat_types = parse_types(brat_types)
            self.language = self._language(language)
            given_affixes = self.language.affixes.changed(affixes or {})
            self._task = Task(mapping, _phenomena(phenomenon), given_affixes, self.language)
            self._mapping = self._task.build_mapping()

    def _language(self, setting: Any) -> Language:
        """Load the language, from the archive if there is one: its file may be gone or changed."""
        if setting and self.serialization_dir:
            folder = Path(self.serialization_dir, "vocabulary")
            if folder.is_dir():
                return Task.from_vocabulary(Vocabulary.from_files(str(folder))).language
        return load_language(setting)

    def train_on(
        self, file_path: str | PathLike[str] | Sequence[str], held_out: Sequence[str] = ()
    ) -> None:
        """Say which corpora teach affixes. Otherwise all do, except a dev or test split.

        They are read without the sentences that the corpora in `held_out` test on.
        """
        self._training_names = _names(file_path)
        self._held_out = leaks.held_out_wordings(map(self._corpus, _names(held_out)))

    def _read(self, file_path: str | PathLike[str] | Sequence[str]) -> Iterator[Instance]:
        with without_traceback():
            corpora = self._corpora(_names(file_path))
            self._check_phenomena([instance["sentences"].metadata for instance in chain(*corpora)])
        _flag_unknown_events(corpora)
        yield from chain(*corpora)

    def _check_phenomena(self, sentences: list[Sentence]) -> None:
        """Refuse a phenomenon that no training sentence is labelled for, as probably misspelt."""
        if all(sentence.split != "train" for sentence in sentences):
            return
        labelled = in_order(name for sentence in sentences for name in sentence.annotated)
        for name in self._task.phenomena:
            if labelled and name not in (*PHENOMENA, *labelled):
                raise InputError(
                    f"unknown phenomenon {name!r}; the training data has {', '.join(labelled)}",
                    "dataset_reader",
                )

    def _corpora(self, names: list[str]) -> list[list[Instance]]:
        return [list(self._read_one(name)) for name in names]

    def _corpus(self, name: str) -> Corpus:
        return read_corpus(name, self._mapping, brat_types=self._brat_types, language=self.language)

    def _read_one(self, name: str) -> Iterator[Instance]:
        corpus = self._corpus(name)
        if name in (self._training_names or ()):
            corpus = self._without_held_out(corpus)
        sentences = list(map(reannotate, corpus)) if self._reannotated else corpus.sentences
        if self._scheme and corpus.format in _OTHER_SCHEMES:
            conversion = to_sherlock(sentences)
            logger.info("%s: %s", corpus.name, conversion.report())
            sentences = conversion.sentences
        if self._mapping.needs_trees and self._trees:
            sentences = self._with_trees(sentences)
        instances = list(map(self.text_to_instance, sentences))
        if self._learns_affixes and (self._training_names is None or name in self._training_names):
            self._learn_affixes([instance["sentences"] for instance in instances], name)
        self._report(replace(corpus, sentences=sentences))
        yield from instances

    def _without_held_out(self, corpus: Corpus) -> Corpus:
        if not self._held_out:
            if any(map(leaks.is_from_nubes, corpus)):
                logger.warning(
                    "%s holds NeRUBioS's dev and test sentences, so this model must not be scored "
                    "on those. The config's held_out can leave them out.",
                    corpus.name,
                )
            return corpus
        kept = [sentence for sentence in corpus if leaks.wording(sentence) not in self._held_out]
        if not kept:
            raise InputError("held_out leaves none of its sentences to train on", corpus.name)
        logger.info("%s: left out %d held-out sentences", corpus.name, len(corpus) - len(kept))
        return replace(corpus, sentences=kept)

    def _learn_affixes(self, fields: list[SentenceField], name: str) -> None:
        task = self._task
        for field in fields:
            if field.metadata.split not in ("dev", "test"):
                field.findings = missing_affixes(field.metadata, task.phenomena, task.affixes)
        if findings := {finding for field in fields for finding in field.findings}:
            logger.info("%s adds affixes: %s", name, sorted(findings))
            affixes = with_findings(self._mapping.affixes, findings)
            self._mapping = replace(task, affixes=affixes).build_mapping()

    def _with_trees(self, sentences: list[Sentence]) -> list[Sentence]:
        """Add trees to training sentences. Evaluation needs none, so a missing source warns."""
        if all(sentence.split in ("dev", "test") for sentence in sentences):
            return sentences
        try:
            parse_name(self._trees)
        except InputError as error:
            logger.warning("There are no trees (%s). Only training needs them.", error)
            return sentences
        from negation_parsing.models.loading import load_parser  # Models import readers.

        return with_trees(sentences, self._trees, load_parser)

    def text_to_instance(self, sentence: Sentence | Sequence[str]) -> Instance:
        """`sentence` is a `Sentence`, labelled or not, or just its tokens."""
        if not isinstance(sentence, Sentence):
            sentence = Sentence(tuple(sentence), annotation={})
        check_length(sentence)
        return Instance({"sentences": SentenceField(sentence, self._task)})

    def _report(self, corpus: Corpus) -> None:
        if self.expected_format not in (None, corpus.format):
            logger.warning(
                "%s is in the %s format, not %s; reading it as that",
                *(corpus.name, corpus.format, self.expected_format),
            )
        if report := corpus.dropped_report():
            logger.warning(report)
        if self._check_mapping:
            self._report_lost(corpus)

    def _report_lost(self, corpus: Corpus) -> None:
        for phenomenon in self._task.phenomena:
            lost = sum(
                self._mapping.count_lost(sentence.with_annotation({NEGATION: instances}))
                for sentence in corpus
                if (instances := sentence.instances(phenomenon))
                and (sentence.syntax or not self._mapping.needs_trees)
            )
            if lost:
                logger.warning(
                    "%s: the %s mapping and its affixes cannot hold %d %ss exactly",
                    *(corpus.name, self._task.mapping, lost, phenomenon),
                )


def _names(file_path: str | PathLike[str] | Sequence[str]) -> list[str]:
    return list(map(str, [file_path] if isinstance(file_path, str | PathLike) else file_path))


def _phenomena(setting: Any) -> tuple[str, ...]:
    if setting == "both":
        return PHENOMENA
    names = setting if isinstance(setting, list | tuple) and setting else [setting]
    return in_order(map(check_phenomenon, names))


def _flag_unknown_events(corpora: Sequence[Sequence[Instance]]) -> None:
    """If some corpora mark events, flag the events of the other corpora as unknown."""
    fields = [[instance["sentences"] for instance in corpus] for corpus in corpora]
    eventless = [
        corpus_fields
        for corpus_fields in fields
        if not any(
            negation.event for field in corpus_fields for negation in field.metadata.negations
        )
    ]
    if len(eventless) < len(fields):
        for field in chain(*eventless):
            field.metadata = replace(field.metadata, events_unknown=True)


# These read other formats too, with a warning, so that an archive evaluates on any corpus.
@DatasetReader.register("conandoyle")
class ConanDoyleReader(CorpusReader):
    expected_format = "starsem"


@DatasetReader.register("bioscope")
class BioScopeReader(CorpusReader):
    expected_format = "bioscope"


@DatasetReader.register("sfu")
class SfuReader(CorpusReader):
    expected_format = "sfu"


@DatasetReader.register("graph_conll")
class GraphConllReader(CorpusReader):
    expected_format = "graph"


@DatasetReader.register("jsonl")
class JsonLinesReader(CorpusReader):
    expected_format = "jsonl"


@DatasetReader.register("brat")
class BratReader(CorpusReader):
    expected_format = "brat"
