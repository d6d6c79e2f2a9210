"""The seven F1 columns of the thesis's tables, for callers that add counts as they go."""

from collections.abc import Sequence

from negation_parsing.annotation import Negation
from negation_parsing.scoring import extended, extended_faults
from negation_parsing.scoring.figures import as_printed

COUNTS_LENGTH = len(extended.NO_NEGATION)
COLUMNS = {
    "cue_token_f1": ("token_level", "cue"),
    "cue_f1": ("scope_level_a", "cue"),
    "scope_token_f1": ("token_level", "scope_partial_cue_no_punct"),
    "scope_f1": ("scope_level_a", "scope_partial_cue_no_punct"),
    "event_token_f1": ("token_level", "event_partial_cue"),
    "event_f1": ("scope_level_a", "event_partial_cue"),
    "full_negation_f1": ("scope_level_a", "full_negation_no_punct"),
}
"""Each column's table and row in the extended suite."""


def sentence_counts(
    gold: Sequence[Negation], system: Sequence[Negation], as_published: bool = False
) -> tuple[int, ...]:
    """One sentence's `COUNTS_LENGTH` counts, which add place by place over sentences."""
    return (extended_faults if as_published else extended).count(gold, system)


def columns(counts: Sequence[int]) -> dict[str, float]:
    """The columns for summed counts, as the percentages that `negation-parsing score` prints."""
    figures = extended.figures(counts)
    return {
        column: as_printed(figures[table][row]["f1"], extended.DECIMALS)
        for column, (table, row) in COLUMNS.items()
    }
