"""Carrying a heading's cue to the items of its list: *Patient denies:* and then a symptom a line.

A model reads one sentence at a time, so each item is given to it a second time, after its heading.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from negation_parsing.annotation import Negation, Sentence, Source, Span
from negation_parsing.documents.document import Document
from negation_parsing.documents.spans import to_spans
from negation_parsing.text.lists import headed_items

# Of a long heading the end is kept, where its cue stands, and of a long item the start.
_MOST_HEADING_TOKENS, _MOST_ITEM_TOKENS = 30, 100


class HeadedItem(NamedTuple):
    """A heading's tokens and then an item's, as one sentence."""

    sentence: Sentence
    heading_length: int

    @property
    def item_starts(self) -> Sequence[int]:
        return self.sentence.offsets[self.heading_length :]

    def links(self, prediction: Sentence, phenomenon: str) -> list[Negation[Span]]:
        """The cues whose target is in the other part, each with only what lies there.

        An item's cue in its own target comes whole, since `with_links` drops its first reading.
        """
        found = []
        for instance in prediction.instances(phenomenon):
            cue_in_heading = instance.cue[0].token < self.heading_length
            scope, target = (
                tuple(
                    piece for piece in part if (piece.token < self.heading_length) != cue_in_heading
                )
                for part in (instance.scope, instance.target or ())
            )
            if not cue_in_heading and not set(instance.cue).isdisjoint(instance.target or ()):
                found.append(instance)
            elif target:
                found.append(Negation(instance.cue, scope, (), instance.confidence, target))
        return to_spans(prediction.with_annotation({phenomenon: found}), phenomenon)


def headed_sentences(document: Document) -> Iterator[HeadedItem]:
    """Each item of a list, after the sentence that heads the list."""
    segmentation, source = document.segmentation, Source(document.text)
    for colon_end, items in headed_items(document.text, document.language):
        colon = segmentation.tokens_between(0, colon_end)[-1]
        sentence = segmentation.sentence_of(colon)
        heading = range(sentence.start, colon + 1)[-_MOST_HEADING_TOKENS:]
        for item in items:
            words = segmentation.tokens_between(item.start, item.end)[:_MOST_ITEM_TOKENS]
            # A record may say that all of its text is one sentence.
            if words and words[0] not in sentence:
                yield HeadedItem(segmentation.as_sentence(source, [*heading, *words]), len(heading))


def with_links(
    instances: list[Negation[Span]], links: Sequence[Negation[Span]], item_starts: Container[int]
) -> tuple[Negation[Span], ...]:
    """The instances in cue order, with each link's scope and target added to those of its cue.

    `item_starts` has the offsets of the words read with a heading. There, a cue that is in its own
    target stands only as a link: *Appendectomy* is historical alone, but not under *Procedure:*.
    """
    instances = [
        instance
        for instance in instances
        if instance.cue[0].start not in item_starts or not _is_in_own_target(instance)
    ]
    if not links:
        return tuple(instances)
    by_cue = defaultdict(list)
    for instance in (*instances, *links):
        by_cue[instance.cue[0].start].append(instance)
    return tuple(
        replace(
            same_cue[0],
            scope=_joined(instance.scope for instance in same_cue),
            target=_joined(instance.target or () for instance in same_cue),
        )
        for _, same_cue in sorted(by_cue.items())
    )


def _is_in_own_target(instance: Negation[Span]) -> bool:
    cue = instance.cue[0]
    return any(span.start <= cue.start < span.end for span in instance.target or ())


def _joined(parts: Iterable[Sequence[Span]]) -> tuple[Span, ...]:
    """In text order. Of spans that overlap, the first stays."""
    joined: list[Span] = []
    for span in sorted(span for part in parts for span in part):
        if not joined or joined[-1].end <= span.start:
            joined.append(span)
    return tuple(joined)
