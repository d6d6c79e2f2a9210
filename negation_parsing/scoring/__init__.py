"""Scoring a system's negations against gold. Nothing here imports torch."""

from negation_parsing.scoring.comparison import Comparison, compare
from negation_parsing.scoring.error_report import Breakdown, break_down
from negation_parsing.scoring.evaluation import Scores, score

__all__ = ["Breakdown", "Comparison", "Scores", "break_down", "compare", "score"]
