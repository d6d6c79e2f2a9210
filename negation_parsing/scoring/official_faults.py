"""The official suite as the *SEM 2012 script runs it: its three faults, and notes on them."""

from collections.abc import Iterator, Sequence

from negation_parsing.annotation import Negation
from negation_parsing.corpora import Corpus
from negation_parsing.corpora.formats.starsem import tags_of
from negation_parsing.errors import InputError
from negation_parsing.scoring import official
from negation_parsing.scoring.figures import Counts, Figures, Tally, add_up
from negation_parsing.scoring.parts import Instance

_TRY_EXTENDED = "which the *SEM 2012 script cannot score; use the extended suite"


def tally(gold: Corpus, system: Corpus, phenomenon: str) -> Tally:
    sentences = [
        _count(expected.instances(phenomenon), predicted.instances(phenomenon), tags_of(expected))
        if expected.instances(phenomenon) or predicted.instances(phenomenon)
        else official.NO_NEGATION
        for expected, predicted in zip(gold, system, strict=True)
    ]
    notes = []
    if gold.ends_without_blank_line:
        with_last_token = sentences[-1]
        sentences[-1] = _count_without_last_token(gold, system, phenomenon)
        if sentences[-1] != with_last_token:
            notes.append(
                f"{gold.name} has no final blank line, so the last token was ignored, as by the "
                "*SEM 2012 script; this fault changed the figures"
            )
    elif system.ends_without_blank_line:
        notes.append(
            "the system's file has no final blank line and gold has one; the *SEM 2012 script "
            "would refuse it, and here every token is scored"
        )
    total = add_up(sentences)
    correct = official.figures(total)
    if not correct["sentences"]["negation_sentences"]:
        raise InputError(f"no sentence has a {phenomenon}, {_TRY_EXTENDED}", gold.name)
    return Tally(sentences, total, [*notes, *_notes(correct["rows"])])


def figures(counts: Sequence[int]) -> Figures:
    """The figures as the script prints them: rows without cue match show the tp of that with it."""
    printed = official.figures(counts)
    rows = printed["rows"]
    for name in "scopes_no_cue_match", "scopes_no_cue_match_b":
        rows[name]["tp"] = rows["scopes_cue_match"]["tp"]
    return printed


def _count(gold: Sequence[Negation], system: Sequence[Negation], tags: Sequence[str]) -> Counts:
    expected, predicted = (
        [official.prepare(negation, tags) for negation in side] for side in (gold, system)
    )
    rows = official.sentence_rows(expected, predicted)
    if _loses_an_event_error(expected, predicted):
        rows["negated"] = rows["negated"]._replace(fn=rows["negated"].fn - 1)
    return official.counts(rows)


def _loses_an_event_error(gold: Sequence[Instance], system: Sequence[Instance]) -> bool:
    """Whether the last system instance has a partly right event, which the script leaves out."""
    return any(
        s == len(system) - 1 and gold[g].event != system[s].event
        for g, s in official.event_claims(gold, system)
    )


def _count_without_last_token(gold: Corpus, system: Corpus, phenomenon: str) -> Counts:
    last = len(gold.sentences[-1].tokens) - 1
    expected, predicted = (
        [_without_token(negation, last) for negation in corpus.sentences[-1].instances(phenomenon)]
        for corpus in (gold, system)
    )
    if not all(negation.cue for negation in predicted):
        raise InputError(
            f"{gold.name} has no final blank line, so the last token is ignored, and that leaves "
            f"a {phenomenon} without a cue, {_TRY_EXTENDED}",
            system.sentences[-1].location,
        )
    return _count(expected, predicted, tags_of(gold.sentences[-1]))


def _without_token(negation: Negation, token: int) -> Negation:
    parts = negation.cue, negation.scope, negation.event
    cue, scope, event = (tuple(piece for piece in part if piece.token != token) for part in parts)
    return Negation(cue, scope, event)


def _notes(rows: Figures) -> Iterator[str]:
    events = rows["negated"]
    if lost := events["gold"] - events["tp"] - events["fn"]:
        yield (
            f"the Negated rows show fn {events['fn']}, not {events['fn'] + lost}: by a fault of "
            "the *SEM 2012 script, they omit a near miss in a sentence's last system instance"
        )
    shown, true = rows["scopes_cue_match"]["tp"], rows["scopes_no_cue_match"]["tp"]
    if shown != true:
        yield (
            f"the Scopes (no cue match) rows show tp {shown}, not {true}, by a fault of the "
            "*SEM 2012 script; their precision, recall and F1 are unaffected"
        )
