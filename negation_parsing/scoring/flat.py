"""Exact spans of cues and of scopes, as a BIO tagger is scored: unlinked, and never overlapping."""

from collections.abc import Sequence

from negation_parsing.annotation import FlatSpan, Negation, Sentence, whole_tokens
from negation_parsing.corpora import Corpus
from negation_parsing.mappings.spans import to_spans
from negation_parsing.scoring.extended import scored_rows
from negation_parsing.scoring.figures import Counts, Figures, Tally, add_up, as_printed

DECIMALS = 2
ROLES = ("cue", "scope")
COUNTS_LENGTH = 3 * len(ROLES)


def without_overlaps(sentence: Sentence, phenomena: Sequence[str]) -> Sentence:
    """The sentence with only what one tag a word can say of `phenomena`, by NeRUBioS's conventions.

    The longer of two instances keeps the words that they share. One whose cue is taken that way
    is left out, so a scope swallows the instances nested in it. An affixal cue takes its word.
    """
    kept: dict[str, list[Negation]] = {name: [] for name in phenomena if name in sentence.annotated}
    longest_first = [(name, instance) for name in kept for instance in sentence.instances(name)]
    longest_first.sort(key=lambda pair: -len(pair[1].cue) - len(pair[1].scope))
    taken: set[int] = set()
    for name, instance in longest_first:
        cue = {piece.token for piece in instance.cue}
        if not cue.isdisjoint(taken):
            continue
        scope = {piece.token for piece in instance.scope} - cue - taken
        taken |= cue | scope
        parts = whole_tokens(sentence.tokens, cue), whole_tokens(sentence.tokens, scope)
        kept[name].append(Negation(*parts, confidence=instance.confidence))
    for instances in kept.values():
        instances.sort(key=lambda instance: instance.cue)
    return sentence.with_annotation(kept)


def flatten(sentence: Sentence, phenomena: Sequence[str]) -> list[FlatSpan]:
    """The sentence's flat spans: one for each unbroken run of a cue or a scope."""
    if not any(map(sentence.instances, phenomena)):
        return []
    flat = without_overlaps(sentence, phenomena)
    return [
        FlatSpan(name, role, first, last + 1)
        for name in phenomena
        for instance in flat.instances(name)
        for role in ROLES
        for first, last in to_spans({piece.token for piece in getattr(instance, role)})
    ]


def sentence_counts(gold: Sentence, system: Sentence, phenomenon: str) -> Counts:
    """The right, gold and system cues, and then the same for scopes."""
    return _counts(_as_given(gold, gold.annotated), flatten(system, gold.annotated), phenomenon)


def _as_given(sentence: Sentence, phenomena: Sequence[str]) -> Sequence[FlatSpan]:
    """A corpus's own tags, if it has any, since linking them into instances can lose a span."""
    return flatten(sentence, phenomena) if sentence.flat_spans is None else sentence.flat_spans


def _counts(gold: Sequence[FlatSpan], system: Sequence[FlatSpan], phenomenon: str) -> Counts:
    counts: list[int] = []
    for role in ROLES:
        expected, predicted = (
            {span for span in side if (span.phenomenon, span.role) == (phenomenon, role)}
            for side in (gold, system)
        )
        counts += len(expected & predicted), len(expected), len(predicted)
    return tuple(counts)


def tally(gold: Corpus, system: Corpus, phenomenon: str) -> Tally:
    # Sentences from no file may be edited copies of gold's, which still carry its tags.
    spans_of = _as_given if system.format else flatten
    sentences = [
        _counts(
            _as_given(expected, expected.annotated),
            spans_of(predicted, expected.annotated),
            phenomenon,
        )
        for expected, predicted in zip(gold, system, strict=True)
    ]
    notes = []
    if any(sentence.flat_spans is None for sentence in gold):
        notes.append("gold has no flat tags of its own, so its instances were flattened too")
    return Tally(sentences, add_up(sentences), notes)


def figures(counts: Sequence[int]) -> Figures:
    return {"spans": scored_rows(ROLES, counts)}


def columns(counts: Sequence[int]) -> dict[str, float]:
    """The F1 of each role for summed counts, under its name as a metric."""
    rows = figures(counts)["spans"]
    return {f"flat_{role}_f1": as_printed(rows[role]["f1"], DECIMALS) for role in ROLES}
