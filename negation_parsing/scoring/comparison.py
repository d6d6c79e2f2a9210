"""Whether two systems differ: a paired bootstrap test of every score."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from negation_parsing.annotation import NEGATION
from negation_parsing.corpora.formats.brat.type_names import BratTypes
from negation_parsing.mappings import DEFAULT_MAPPING
from negation_parsing.scoring.figures import (
    Address,
    Figures,
    as_printed,
    figure_at,
    nested,
    scores_in,
)
from negation_parsing.scoring.inputs import Annotated, Inputs
from negation_parsing.scoring.resampling import SAMPLES, SEED, Bootstrap, interval, p_value
from negation_parsing.scoring.suites import HEADLINES, suite_by_name
from negation_parsing.scoring.tables import tables
from negation_parsing.text.languages import LanguageSetting


@dataclass(frozen=True)
class Comparison:
    """The result of a paired test. `figures` has the suite's keys, and for each score a dictionary:
    `a`, `b`, their `difference` (B less A), its 95% `interval` and the two-sided `p`."""

    suite: str
    names: tuple[str, ...]
    figures: Figures
    resampling: Bootstrap
    signature: str
    decimals: int
    notes: tuple[str, ...] = ()

    def as_dict(self) -> dict[str, Any]:
        a, b = self.names
        settings = {"a": a, "b": b, **asdict(self.resampling), "signature": self.signature}
        return {self.suite: self.figures, **settings}

    def as_json(self) -> str:
        return json.dumps(self.as_dict(), indent=2, ensure_ascii=False)

    def as_text(self) -> str:
        """Tables of the tests of each row's F1, and of the sentence percentages."""
        shown = {
            title: {name: _cells(row.get("f1", row)) for name, row in rows.items()}
            for title, rows in self.figures.items()
        }
        heading = (
            f"A: {self.names[0]}\nB: {self.names[1]}\nPaired bootstrap test of each row's F1, "
            f"with {self.resampling.samples} samples and seed {self.resampling.seed}"
        )
        body = tables(shown, self.decimals, HEADLINES[self.suite])
        return "\n\n".join([heading, body, self.signature])

    __str__ = as_text


def _cells(test: Figures) -> Figures:
    return {
        "A": test["a"],
        "B": test["b"],
        "B - A": test["difference"],
        "95% interval": test["interval"],
        "p": f"{test['p']:.4f}" if test["p"] >= 0.0001 else "<0.0001",
    }


def compare(
    gold: Annotated,
    a: Annotated,
    b: Annotated,
    *,
    suite: str = "extended",
    as_published: bool = False,
    samples: int = SAMPLES,
    seed: int = SEED,
    phenomenon: str = NEGATION,
    mapping: str = DEFAULT_MAPPING,
    brat_types: BratTypes = None,
    language: LanguageSetting = None,
) -> Comparison:
    """Test whether systems `a` and `b` differ. The other arguments are those of `score`."""
    chosen = suite_by_name(suite, as_published)
    resampling = Bootstrap(samples, seed)
    inputs = Inputs(gold, phenomenon, mapping, brat_types, language)
    names, tallies = chosen.tally_each(inputs, [a, b])
    scores_a, scores_b = (scores_in(chosen.figures(tally.total)) for tally in tallies)
    differences: dict[Address, list[float]] = {address: [] for address in scores_a}
    for totals in resampling.totals(tallies):
        sample_a, sample_b = map(chosen.figures, totals)
        for address, sampled in differences.items():
            sampled.append(figure_at(sample_b, address) - figure_at(sample_a, address))
    tests = {
        address: _test(scores_a[address], scores_b[address], sampled, chosen.decimals)
        for address, sampled in differences.items()
    }
    signature = inputs.signature(chosen.settings | asdict(resampling))
    notes = tuple(inputs.notes)
    return Comparison(
        suite, tuple(names), nested(tests), resampling, signature, chosen.decimals, notes
    )


def _test(a: float, b: float, differences: list[float], decimals: int) -> Figures:
    figures = {"a": a, "b": b, "difference": b - a, "interval": interval(differences)}
    return as_printed(figures, decimals) | {"p": p_value(b - a, differences)}
