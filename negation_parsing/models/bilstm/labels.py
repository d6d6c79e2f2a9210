"""What a labelled document teaches each of its words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from negation_parsing.annotation import FLAG_OF, Negation, Span
from negation_parsing.decoding import crf, cue_tags
from negation_parsing.decoding.bilstm.annotating import Network
from negation_parsing.decoding.bilstm.cues import Cue, sentence_around
from negation_parsing.decoding.bilstm.scopes import ScopeInput, scope_window
from negation_parsing.decoding.bilstm.spans import as_cue, positions_of
from negation_parsing.decoding.bilstm.words import NO_GAP, Words, words_of
from negation_parsing.documents.document import Document
from negation_parsing.documents.labels import labels_of
from negation_parsing.models.bilstm.layers import EVIDENCE_FOLLOWS, FIRST_TAG, FLAGGED, HEADING

UNKNOWN = -1
# After the labels that the logits stand for comes this: whether the flag is an entity's label.
OF_ENTITY = FIRST_TAG + 1
# A target with no scope tells the upper half little, so it reads those of one document in so many.
_ONE_IN = 6


class GoldScope(NamedTuple):
    """`labels` is a (words, labels) mask of the CRF's labels that agree with the annotation."""

    cue: Cue
    window: range
    labels: np.ndarray


class Labelled(NamedTuple):
    """`labels` is (words, phenomena, 5): three binary labels, the cue tag, and `OF_ENTITY`."""

    words: Words
    labels: np.ndarray
    scopes: list[GoldScope]


def labelled(document: Document, network: Network, scopes_are_targets: bool = False) -> Labelled:
    """A phenomenon that the document lacks is unknown, and so are flags where a target is."""
    words, phenomena, affixes = words_of(document), network.phenomena, network.affixes
    labels = np.full((len(words.strings), len(phenomena), OF_ENTITY + 1), UNKNOWN, np.int8)
    scopes = []
    for column, name in enumerate(phenomena):
        if name not in document.annotation:
            continue
        instances, known = document.annotation[name], labels[:, column]
        known[:, FIRST_TAG] = cue_tags.NO_CUE
        targets = [each.scope if scopes_are_targets else each.target for each in instances]
        if None not in targets:
            known[:, FLAGGED] = 0
        for instance, spans in zip(instances, targets, strict=True):
            cue = as_cue(words, instance.cue, affixes)
            known[cue.positions, FIRST_TAG] = _tag_of(words, cue)
            if spans:
                target = np.array(positions_of(words, spans), np.int64)
                sentence = sentence_around(words, cue.positions[0])
                known[target, FLAGGED] = 1
                known[target, EVIDENCE_FOLLOWS] = target < cue.positions[0]
                known[cue.positions, HEADING] = any(at not in sentence for at in target.tolist())
            teaches_scope = instance.scope or instance.target is None
            if name in network.scoped and (teaches_scope or len(words.strings) % _ONE_IN == 0):
                scopes.append(_gold_scope(words, cue, instance))
    _label_entities(document, words, phenomena, labels)
    return Labelled(words, labels, scopes)


def _label_entities(
    document: Document, words: Words, phenomena: Sequence[str], labels: np.ndarray
) -> None:
    """Where entities are labelled with a flag, it is known of their words alone."""
    entities = [
        (positions_of(words, [Span(start, end, "")]), labels_of(fields))
        for start, end, fields in document.entities
    ]
    for column, name in enumerate(phenomena):
        flag = FLAG_OF.get(name)
        if given := [(positions, own[flag]) for positions, own in entities if flag in own]:
            labels[:, column, FLAGGED] = UNKNOWN
            for positions, value in given:
                labels[positions, column, FLAGGED] = value
                labels[positions, column, OF_ENTITY] = 1


def _tag_of(words: Words, cue: Cue) -> int:
    if cue.affix:
        return cue_tags.AFFIX
    touches = all(words.gaps[position] == NO_GAP for position in cue.positions[1:])
    return cue_tags.WORD if touches else cue_tags.MULTIWORD


def _gold_scope(words: Words, cue: Cue, instance: Negation[Span]) -> GoldScope:
    """An instance with a target but no scope says only that its target is in the scope."""
    window = scope_window(words, cue)
    possible = ScopeInput.of([cue], [window], [0]).open_labels[0]

    def inside(spans: Sequence[Span]) -> list[int]:
        return [at - window.start for at in positions_of(words, spans) if at in window]

    if instance.target is not None and not instance.scope:
        possible[inside(instance.target), crf.OUTSIDE] = False
        return GoldScope(cue, window, possible)
    gold = np.full(len(window), crf.OUTSIDE)
    gold[inside((*instance.cue, *instance.scope))] = crf.SCOPE
    gold[[at for at in inside(instance.event) if possible[at, crf.EVENT]]] = crf.EVENT
    return GoldScope(cue, window, gold[:, None] == np.array(crf.LABELS))
