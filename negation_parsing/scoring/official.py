"""The rows of the *SEM 2012 shared task's scorer, before its faults are added."""

import re
from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from negation_parsing.annotation import Negation
from negation_parsing.scoring.figures import Counts, Figures, ratio, scores
from negation_parsing.scoring.parts import Instance, Items, Pair, items, pair_by_cue, pair_up

DECIMALS = 2
ROWS = (
    "cues",
    "scopes_cue_match",
    "scopes_no_cue_match",
    "scope_tokens",
    "negated",
    "full_negation",
)

_BRACKET_TAGS = ("-LRB-", "-RRB-")
_WORD_CHARACTER = re.compile(r"\w", re.ASCII)
_BEFORE_PERIOD = re.compile(r"\w+(?=\.)", re.ASCII)


class RowCounts(NamedTuple):
    """The counts of one row. `gold` and `system` need not follow from the other three."""

    gold: int
    system: int
    tp: int
    fp: int
    fn: int


def prepare(negation: Negation, gold_tags: Sequence[str]) -> Instance:
    """Drop the punctuation from the scope, and cut words such as *U.S.* at their first period."""
    scope = [
        (token, stem[0] if "." in text and (stem := _BEFORE_PERIOD.match(text)) else text)
        for token, text, _ in negation.scope
        if gold_tags[token] not in _BRACKET_TAGS and _WORD_CHARACTER.search(gold_tags[token])
    ]
    return Instance(items(negation.cue), frozenset(scope), items(negation.event))


def sentence_rows(gold: Sequence[Instance], system: Sequence[Instance]) -> dict[str, RowCounts]:
    pairs = [(gold[g], system[s]) for g, s in pair_by_cue(gold, system)]
    exact = [(g, s) for g, s in pairs if g.cue == s.cue]
    spurious = len(system) - len(pairs)

    gold_scopes = _present([instance.scope for instance in gold])
    system_scopes = _present([instance.scope for instance in system])
    unpaired_scopes = system_scopes - _present([s.scope for _, s in pairs])

    def scope_row(eligible: list[tuple[Instance, Instance]]) -> RowCounts:
        tp = sum(g.scope == s.scope for g, s in eligible if g.scope)
        invented = _present([s.scope for g, s in eligible if not g.scope])
        return _row(gold_scopes, system_scopes, tp, unpaired_scopes + invented)

    gold_tokens, system_tokens = (
        sum(len(instance.scope) for instance in side) for side in (gold, system)
    )
    shared = sum(len(g.scope & s.scope) for g, s in pairs)

    gold_events = _present([instance.event for instance in gold])
    system_events = _present([instance.event for instance in system])
    claims = event_claims(gold, system)
    right_events = sum(gold[g].event == system[s].event for g, s in claims)

    return {
        "cues": _row(len(gold), len(system), len(exact), spurious),
        "scopes_cue_match": scope_row(exact),
        "scopes_no_cue_match": scope_row(pairs),
        "scope_tokens": _row(gold_tokens, system_tokens, shared, system_tokens - shared),
        "negated": _row(gold_events, system_events, right_events, system_events - len(claims)),
        "full_negation": _row(len(gold), len(system), sum(g == s for g, s in pairs), spurious),
    }


def event_claims(gold: Sequence[Instance], system: Sequence[Instance]) -> list[Pair]:
    """Pair the events among themselves, whatever their cues."""
    return pair_up([instance.event for instance in gold], [instance.event for instance in system])


def _present(parts: Sequence[Items]) -> int:
    return sum(map(bool, parts))


def _row(gold: int, system: int, tp: int, fp: int) -> RowCounts:
    return RowCounts(gold, system, tp, fp, gold - tp)


def counts(rows: dict[str, RowCounts]) -> Counts:
    """A sentence's rows, then the sentence itself: among all, and among those with negation."""
    full = rows["full_negation"]
    sentence = (1, int(full.fp + full.fn > 0))
    return (*chain(*(rows[name] for name in ROWS)), *sentence, *(sentence if full.gold else (0, 0)))


NO_NEGATION = counts(sentence_rows((), ()))


def figures(counts: Sequence[int]) -> Figures:
    rest = iter(counts)
    rows = {name: RowCounts(*islice(rest, len(RowCounts._fields))) for name in ROWS}
    sentences, wrong, negation_sentences, negation_wrong = rest
    a_rows = {name: _scored(row, row.tp + row.fp) for name, row in rows.items()}
    del rows["scope_tokens"]
    return {
        "rows": a_rows | {f"{name}_b": _scored(row, row.system) for name, row in rows.items()},
        "sentences": {
            "sentences": sentences,
            "negation_sentences": negation_sentences,
            "negation_sentences_with_errors": negation_wrong,
            "percent_correct_sentences": _correct(wrong, sentences),
            "percent_correct_negation_sentences": _correct(negation_wrong, negation_sentences),
        },
    }


def _scored(row: RowCounts, answers: int) -> Figures:
    """Score a row as the script does: F1 comes from the rounded precision and recall."""
    precision = round(ratio(row.tp, answers) * 100, DECIMALS)
    recall = round(ratio(row.tp, row.tp + row.fn) * 100, DECIMALS)
    percentages = scores(precision, recall).items()
    return row._asdict() | {name: round(value, DECIMALS) / 100 for name, value in percentages}


def _correct(wrong: int, total: int) -> float:
    return (100 - round(ratio(wrong * 100, total), DECIMALS)) / 100
