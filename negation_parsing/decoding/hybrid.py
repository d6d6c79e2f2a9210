"""From the hybrid's scores to instances."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, compress, pairwise
from typing import NamedTuple, Protocol

import numpy as np

from negation_parsing.annotation import NEGATION, Negation, Sentence
from negation_parsing.decoding import crf, cue_tags
from negation_parsing.decoding.cue_list import CueList
from negation_parsing.decoding.cues import around_cue, check_cue_count
from negation_parsing.decoding.stretches import MARKS, Stretch, holding
from negation_parsing.mappings import Affixes

# Bounds the memory of a sentence with very many cues.
_CUES_PER_STEP = 64

# A sentence's instances, by phenomenon.
Instances = dict[str, Sequence[Negation]]


class MarkedCue(NamedTuple):
    """A cue as the upper layers read it.

    `sentence` and `row` are the places in the batch of its sentence and of its `stretch`. `marks`
    has a row of the model's table of marks for each piece, and `head` counts words from 1.
    """

    sentence: int
    phenomenon: str
    instance: Negation
    row: int
    stretch: Stretch
    marks: np.ndarray
    head: int


class Scores(Protocol):
    """A batch of stretches that has been through the encoder's lower layers."""

    def cues(self) -> np.ndarray:
        """(stretches, words or more, phenomena * tags): the logits of the cue tags."""

    def arcs(self, cues: Sequence[MarkedCue]) -> np.ndarray:
        """(cues, words or more, scores): the CRF's scores, and then the target's logit, if any."""


@dataclass(frozen=True)
class HybridDecoder:
    """Decodes cues, and then their scopes. `phenomena` are in the order of the model's tags."""

    phenomena: tuple[str, ...]
    affixes: Affixes
    targets: bool = False

    def annotate(
        self,
        scores: Scores,
        sentences: Sequence[Sentence],
        stretches: Sequence[Sequence[Stretch]],
        gold_cues: bool = False,
        cue_list: CueList | None = None,
        limit_cues: bool = True,
    ) -> list[Sentence]:
        """Label the sentences. `scores` was made from all their `stretches`, in order."""
        if gold_cues:
            cues = list(map(self._given_cues, sentences))
        else:
            cues = self._tagged_cues(scores.cues(), sentences, stretches, cue_list)
        if limit_cues:
            for sentence, sentence_cues in zip(sentences, cues, strict=True):
                check_cue_count(sentence, sum(map(len, sentence_cues.values())))
        marked = self.mark(sentences, stretches, cues)
        instances: list[dict[str, list[Negation]]] = [
            {name: [] for name in self.phenomena} for _ in sentences
        ]
        for start in range(0, len(marked), _CUES_PER_STEP):
            step = marked[start : start + _CUES_PER_STEP]
            completed = self._complete(step, scores.arcs(step), sentences)
            for cue, instance in zip(step, completed, strict=True):
                instances[cue.sentence][cue.phenomenon].append(instance)
        return list(map(Sentence.with_annotation, sentences, instances))

    def mark(
        self,
        sentences: Sequence[Sentence],
        stretches: Sequence[Sequence[Stretch]],
        cues: Sequence[Instances],
    ) -> list[MarkedCue]:
        marked = []
        first_rows = list(accumulate(map(len, stretches), initial=0))
        for index, sentence in enumerate(sentences):
            for name, instances in cues[index].items():
                first_mark = self.phenomena.index(name) * len(MARKS)
                for instance in instances:
                    place = holding(stretches[index], instance.cue)
                    stretch = stretches[index][place]
                    marks = first_mark + stretch.marks(sentence.tokens, instance.cue)
                    head = instance.cue[0].token - stretch.words.start + 1
                    row = first_rows[index] + place
                    marked.append(MarkedCue(index, name, instance, row, stretch, marks, head))
        return marked

    def _given_cues(self, sentence: Sentence) -> Instances:
        return {
            name: [Negation(instance.cue) for instance in sentence.instances(name)]
            for name in self.phenomena
        }

    def _tagged_cues(
        self,
        logits: np.ndarray,
        sentences: Sequence[Sentence],
        stretches: Sequence[Sequence[Stretch]],
        cue_list: CueList | None,
    ) -> list[Instances]:
        rows = zip(logits, chain.from_iterable(stretches), strict=True)
        word_logits = np.concatenate([row[stretch.kept_rows] for row, stretch in rows])
        # Shape: (phenomena, the words of all sentences)
        tags, chances = cue_tags.choose(
            word_logits.reshape(len(word_logits), len(self.phenomena), -1).swapaxes(0, 1)
        )
        ends = list(accumulate((len(sentence.tokens) for sentence in sentences), initial=0))
        has_cue = np.logical_or.reduceat(tags != cue_tags.NO_CUE, ends[:-1], axis=1).tolist()
        cues = []
        for index, (start, end) in enumerate(pairwise(ends)):
            tokens = sentences[index].tokens
            sentence_cues: Instances = {}
            for kind, name in enumerate(self.phenomena):
                tagged = []
                if has_cue[kind][index]:
                    words = kind, slice(start, end)
                    tagged = cue_tags.to_instances(
                        tokens, tags[words], chances[words], self.affixes
                    )
                sentence_cues[name] = cue_list.apply(tokens, name, tagged) if cue_list else tagged
            cues.append(sentence_cues)
        return cues

    def _complete(
        self, cues: Sequence[MarkedCue], arcs: np.ndarray, sentences: Sequence[Sentence]
    ) -> list[Negation]:
        """Each cue with its scope, event and target."""
        longest = max(len(cue.stretch.words) for cue in cues)
        allowed = [
            crf.open_labels(sentences[cue.sentence].tokens, cue.instance.cue)[cue.stretch.window]
            for cue in cues
        ]
        crf_scores = arcs[:, :longest, :-1] if self.targets else arcs[:, :longest]
        labels = crf.best_labels(crf_scores, crf.pad_labels(allowed, longest)).tolist()
        completed = []
        for cue, word_labels, scores in zip(cues, labels, arcs, strict=True):
            words = cue.stretch.words
            labelled = list(zip(words, word_labels, strict=False))
            scope = [word for word, label in labelled if label == crf.SCOPE]
            event = [word for word, label in labelled if label == crf.EVENT]
            target = _target(cue, scores[:, -1]) if self.targets else None
            tokens, given = sentences[cue.sentence].tokens, cue.instance
            completed.append(
                around_cue(tokens, given.cue, scope, event, self.affixes, target, given.confidence)
            )
        return completed


def _target(cue: MarkedCue, logits: np.ndarray) -> set[int]:
    """*Smoker* is both the cue and what is historical, but a negation never denies its own cue."""
    positions = set(compress(cue.stretch.words, (logits > 0).tolist()))
    if cue.phenomenon == NEGATION:
        return positions - {piece.token for piece in cue.instance.cue}
    return positions
