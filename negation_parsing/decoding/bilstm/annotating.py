"""From a document, through the BiLSTM's two halves, to its instances and its words' scores."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

import numpy as np

from negation_parsing.annotation import (
    Negation,
    Sentence,
    Span,
    require_labels,
)
from negation_parsing.decoding.bilstm.cues import Cue, Linker, Readings, TaggedWord, tagged_cues
from negation_parsing.decoding.bilstm.lexicon import Lexicon
from negation_parsing.decoding.bilstm.scopes import ScopeInput, read_scopes
from negation_parsing.decoding.bilstm.spans import Speller, as_cue
from negation_parsing.decoding.bilstm.words import Words, words_of
from negation_parsing.decoding.cue_list import CueList
from negation_parsing.documents.document import Document
from negation_parsing.documents.spans import attach_spans
from negation_parsing.documents.word_scores import DEFAULT_THRESHOLD, PARTS, WordScores
from negation_parsing.text import check_length
from negation_parsing.text.affixes import Affixes
from negation_parsing.text.language import Language
from negation_parsing.text.segmentation import Segmentation

# A long document is read in windows of this many words, each with a margin on either side.
_WINDOW, _MARGIN = 8192, 512


@runtime_checkable
class Network(Protocol):
    """The BiLSTM's layers, in torch or in ONNX Runtime, with what they were trained for."""

    phenomena: tuple[str, ...]
    # Those whose cues get a scope of their own, from the upper half.
    scoped: tuple[str, ...]
    language: Language
    affixes: Affixes
    # Only a packaged model has one.
    lexicon: Lexicon | None

    def read_words(
        self, strings: Sequence[str], gaps: np.ndarray, listed_cues: Sequence[tuple[int, int]]
    ) -> tuple[np.ndarray, Readings]:
        """The lower half's vector and readings of each word.

        `listed_cues` has the position where each of a user's cues begins, and its column.
        """

    def score_scopes(self, states: np.ndarray, cues: ScopeInput) -> np.ndarray:
        """The CRF's scores, of shape (cues, words, scores)."""


class BiLstmAnnotator:
    """A `DocumentModel`. It reads each document alone, so no batch can change an answer."""

    marks_targets = True
    cue_list: CueList | None = None

    def __init__(self, network: Network, thresholds: Mapping[str, float] | None = None) -> None:
        self.network = network
        self.phenomena = network.phenomena
        self.language = network.language
        self.affixes = network.affixes
        self.thresholds = dict.fromkeys(self.phenomena, DEFAULT_THRESHOLD) | dict(thresholds or {})
        # The fewest parts that are above each threshold.
        scale = np.arange(PARTS + 1) / PARTS
        self._least_parts = scale.searchsorted(list(self.thresholds.values()), "right")

    def annotate_documents(self, documents: Iterable[Document]) -> Iterator[Document]:
        return map(self._annotate_if_readable, documents)

    def annotate_sentences(
        self, sentences: Iterable[Sentence], gold_cues: bool = False
    ) -> Iterator[Sentence]:
        for sentence in sentences:
            check_length(sentence)
            if gold_cues:
                require_labels([sentence], self.phenomena)
            if not any(sentence.tokens):
                yield sentence.with_annotation(dict.fromkeys(self.phenomena, ()))
                continue
            if gold_cues:
                given = Document.from_sentences([sentence])
            else:
                given = Document(
                    sentence.text, Segmentation.of([(sentence.tokens, sentence.offsets)])
                )
            annotated = self._annotate(given, words_of(given), gold_cues)
            yield attach_spans([sentence], annotated.annotation)[0]

    def _annotate_if_readable(self, document: Document) -> Document:
        words, lexicon = words_of(document), self.network.lexicon
        if lexicon and (reason := lexicon.why_unread(words.strings)):
            nothing = dict.fromkeys(self.phenomena, ())
            return replace(document, annotation=nothing, marks_targets=True, unread_because=reason)
        return self._annotate(document, words)

    def _annotate(self, document: Document, words: Words, gold_cues: bool = False) -> Document:
        annotation: dict[str, tuple[Negation[Span], ...]] = dict.fromkeys(self.phenomena, ())
        if not words.strings:
            parts = np.zeros((0, len(self.phenomena)), np.uint16)
            return self._answer(document, annotation, words, parts)
        given: list[list[Cue]] = [[] for _ in self.phenomena]
        for column, name in enumerate(self.phenomena):
            if gold_cues:
                gold = (as_cue(words, each.cue, self.affixes) for each in document.instances(name))
                given[column] = sorted(gold, key=_first_word)
            elif self.cue_list:
                listed = self.cue_list.matches_in(words, name)
                given[column] = [Cue(list(match), 1.0, barred=barred) for match, barred in listed]
        readings, cues = self._read(words, given, tag_cues=not gold_cues)
        parts = np.rint(readings.flagged * PARTS).astype(np.uint16)
        for column, of_phenomenon in enumerate(cues):
            if whole := [at for cue in of_phenomenon if not cue.affix for at in cue.positions]:
                parts[whole, column] = 0
        flagged = _by_column(parts >= self._least_parts)
        speller = Speller(document.text, words)
        for column, name in enumerate(self.phenomena):
            if flagged[column]:
                linker = Linker(words, readings, column, cues[column], self.affixes)
                barred = {at for cue in given[column] if cue.barred for at in cue.positions}
                if unlinked := linker.link(flagged[column], None if gold_cues else barred):
                    parts[unlinked, column] = 0
            if cues[column]:
                annotation[name] = speller.instances(cues[column])
        return self._answer(document, annotation, words, parts)

    def _answer(
        self,
        document: Document,
        annotation: Mapping[str, tuple[Negation[Span], ...]],
        words: Words,
        parts: np.ndarray,
    ) -> Document:
        scores = WordScores(words.starts, words.ends, parts, self.thresholds)
        return replace(document, annotation=annotation, marks_targets=True, word_scores=scores)

    def _read(
        self, words: Words, given: Sequence[list[Cue]], tag_cues: bool
    ) -> tuple[Readings, list[list[Cue]]]:
        """Run both halves: the readings of all words, and each phenomenon's cues in text order."""
        cues: list[list[Cue]] = [[] for _ in self.phenomena]
        kept: list[Readings] = []
        for start, stop in _windows(words):
            first = max(start - _MARGIN, 0)
            window, inner = slice(first, stop + _MARGIN), slice(start - first, stop - first)
            listed = [
                (cue.positions[0] - first, column)
                for column, of_phenomenon in enumerate(given if tag_cues else ())
                for cue in _between(of_phenomenon, first, window.stop)
                if not cue.barred
            ]
            states, readings = self.network.read_words(
                words.strings[window], words.gaps[window], listed
            )
            if len(states) > stop - start:
                readings = Readings(*(array[inner] for array in readings))
            kept.append(readings)
            tagged = _tagged_words(readings, start) if tag_cues else [[] for _ in given]
            for column, name in enumerate(self.phenomena):
                new = _between(given[column], start, stop)
                if tag_cues and (new or tagged[column]):
                    new = self._with_tagged(words, new, tagged[column])
                if new and name in self.network.scoped:
                    read_scopes(self.network.score_scopes, words, states, first, new)
                cues[column] += new
        if len(kept) == 1:
            return kept[0], cues
        return Readings(*map(np.concatenate, zip(*kept, strict=True))), cues

    def _with_tagged(self, words: Words, listed: list[Cue], tagged: list[TaggedWord]) -> list[Cue]:
        """No word of a listed phrase is in another cue.

        A barred phrase stays only if the model tagged it, to take the flags that it raised.
        """
        cues = tagged_cues(words, tagged, self.affixes)
        if not listed:
            return cues
        owners = {position: cue for cue in listed for position in cue.positions}
        for cue in cues:
            cue.barred = any(owners[at].barred for at in cue.positions if at in owners)
        kept = [cue for cue in cues if cue.barred or owners.keys().isdisjoint(cue.positions)]
        return sorted([*kept, *(cue for cue in listed if not cue.barred)], key=_first_word)


def _windows(words: Words) -> Iterator[tuple[int, int]]:
    """Each ends with a sentence where it can, so that no cue is cut in two."""
    start = 0
    while start < len(words.strings):
        bounds = words.sentence_bounds
        sentence_end = bounds[bisect_right(bounds, start + _WINDOW) - 1]
        stop = sentence_end if sentence_end > start else start + _WINDOW
        yield start, stop
        start = stop


def _first_word(cue: Cue) -> int:
    return cue.positions[0]


def _between(cues: list[Cue], start: int, stop: int) -> list[Cue]:
    if not cues:
        return cues
    return cues[
        bisect_left(cues, start, key=_first_word) : bisect_left(cues, stop, key=_first_word)
    ]


def _tagged_words(readings: Readings, offset: int) -> list[list[TaggedWord]]:
    """For each phenomenon, the words that are more likely a cue than not."""
    tagged: list[list[TaggedWord]] = [[] for _ in range(readings.cue.shape[1])]
    cells = (readings.cue > 0.5).nonzero()
    for position, column, tag, chance in zip(
        *(array.tolist() for array in (*cells, readings.tags[cells], readings.cue[cells])),
        strict=True,
    ):
        tagged[column].append((offset + position, tag, chance))
    return tagged


def _by_column(mask: np.ndarray) -> list[list[int]]:
    """For each column of the mask, the rows in which it is true."""
    rows: list[list[int]] = [[] for _ in range(mask.shape[1])]
    for row, column in zip(*(array.tolist() for array in mask.nonzero()), strict=True):
        rows[column].append(row)
    return rows
