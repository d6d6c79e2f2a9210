"""The four faults of the published extended scorer, each as a change to the correct counts."""

from collections.abc import Sequence

from negation_parsing.annotation import Negation
from negation_parsing.scoring.extended import (
    NO_NEGATION,
    Verdict,
    WholeCounts,
    equal_but_for_punctuation,
)
from negation_parsing.scoring.figures import Counts
from negation_parsing.scoring.parts import without_punctuation


def count(gold: Sequence[Negation], system: Sequence[Negation]) -> Counts:
    if not gold and not system:
        return NO_NEGATION
    verdict = Verdict(gold, system)
    _equate_no_scope_with_punctuation(verdict)
    _book_scope_errors_as_event_errors(verdict)
    _accept_inexact_cues(verdict)
    _overlook_missed_instances(verdict)
    return verdict.counts()


def _equate_no_scope_with_punctuation(verdict: Verdict) -> None:
    for name, pairs in (
        ("scope_full_cue_no_punct", verdict.exact),
        ("scope_partial_cue_no_punct", verdict.pairs),
    ):
        for g, s in pairs:
            gold, system = verdict.gold[g].scope, verdict.system[s].scope
            if bool(gold) != bool(system) and not without_punctuation(gold | system):
                tp, fn, fp_a, fp_b = verdict.wholes[name]
                verdict.wholes[name] = (
                    WholeCounts(tp + 1, fn - 1, fp_a, fp_b)
                    if gold
                    else WholeCounts(tp + 1, fn, fp_a - 1, fp_b - 1)
                )


def _book_scope_errors_as_event_errors(verdict: Verdict) -> None:
    scopes, events = verdict.wholes["scope_no_cue_no_punct"], verdict.wholes["event_no_cue"]
    verdict.wholes["scope_no_cue_no_punct"] = scopes._replace(fp_a=0)
    verdict.wholes["event_no_cue"] = events._replace(fp_a=events.fp_a + scopes.fp_a)


def _accept_inexact_cues(verdict: Verdict) -> None:
    tp = sum(
        equal_but_for_punctuation(verdict.gold[g], verdict.system[s]) for g, s in verdict.pairs
    )
    verdict.wholes["full_negation_no_punct"] = verdict.full_negation_row(tp)


def _overlook_missed_instances(verdict: Verdict) -> None:
    if verdict.system:
        verdict.wrong = verdict.wholes["full_negation"].fp_b > 0
        verdict.wrong_no_punct = verdict.wholes["full_negation_no_punct"].fp_b > 0
