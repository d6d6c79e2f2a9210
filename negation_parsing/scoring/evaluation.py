"""Scoring one system, or several runs of one, against gold."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from negation_parsing.annotation import NEGATION
from negation_parsing.corpora.formats.brat.type_names import BratTypes
from negation_parsing.mappings import DEFAULT_MAPPING
from negation_parsing.scoring.figures import (
    Address,
    Figures,
    Tally,
    as_printed,
    figure_at,
    nested,
    scores_in,
)
from negation_parsing.scoring.inputs import Annotated, Inputs
from negation_parsing.scoring.official_layout import official_text
from negation_parsing.scoring.resampling import SAMPLES, SEED, Bootstrap, interval
from negation_parsing.scoring.suites import HEADLINES, Suite, suite_by_name
from negation_parsing.scoring.tables import cell, tables
from negation_parsing.text.languages import LanguageSetting


@dataclass(frozen=True)
class Scores:
    """A suite's figures as printed. `spread` and `intervals` have the same keys, for scores only.

    For several systems, `figures` holds the means of their scores, `spread` the sample standard
    deviations, and `systems` each one's name and figures. `notes` are remarks for the user.
    """

    suite: str
    figures: Figures
    signature: str
    decimals: int
    notes: tuple[str, ...] = ()
    intervals: Figures | None = None
    spread: Figures | None = None
    systems: tuple[tuple[str, Figures], ...] = ()

    def as_dict(self) -> dict[str, Any]:
        systems = [{"name": name, self.suite: figures} for name, figures in self.systems]
        extras = {"intervals": self.intervals, "spread": self.spread, "systems": systems}
        given = {key: value for key, value in extras.items() if value}
        return {self.suite: self.figures, **given, "signature": self.signature}

    def as_json(self) -> str:
        return json.dumps(self.as_dict(), indent=2, ensure_ascii=False)

    def as_text(self) -> str:
        """The tables and the signature. The official suite's fixed layout has no signature."""
        headline = HEADLINES[self.suite]
        if self.spread:
            title = f"Mean ± standard deviation over {len(self.systems)} systems"
            blocks = [title, tables(self._with_spread(self.spread), self.decimals, headline)]
        elif self.suite == "official":
            blocks = [official_text(self.figures)]
        else:
            blocks = [tables(self.figures, self.decimals, headline)]
        if self.intervals:
            blocks += ["95% confidence intervals", tables(self.intervals, self.decimals, headline)]
        return "\n\n".join(blocks if self.suite == "official" else [*blocks, self.signature])

    __str__ = as_text

    def _with_spread(self, spread: Figures) -> Figures:
        return nested(
            {
                at: f"{cell(mean, self.decimals)} ± {cell(figure_at(spread, at), self.decimals)}"
                for at, mean in scores_in(self.figures).items()
            }
        )


def score(
    gold: Annotated,
    system: Annotated,
    *more_systems: Annotated,
    suite: str = "extended",
    as_published: bool = False,
    bootstrap: bool = False,
    samples: int = SAMPLES,
    seed: int = SEED,
    phenomenon: str = NEGATION,
    mapping: str = DEFAULT_MAPPING,
    brat_types: BratTypes = None,
    language: LanguageSetting = None,
) -> Scores:
    """Score `system` against `gold`; each is a corpus's name or a sequence of `Sentence`.

    `suite` is ``extended``, ``official``, ``nis`` or ``flat``, and `as_published` adds its
    published scorer's faults. `more_systems` turn the scores into means. `bootstrap` adds 95%
    confidence intervals, from `samples` resamplings drawn with `seed`. `mapping`, `brat_types`
    and `language` are those of `read_corpus`.
    A recorded run's folder stands for its predictions, or as `gold` for the split it was tested on.
    Raises `InputError` if an input is malformed or does not line up with gold.
    """
    chosen = suite_by_name(suite, as_published)
    resampling = Bootstrap(samples, seed)
    inputs = Inputs(gold, phenomenon, mapping, brat_types, language)
    names, tallies = chosen.tally_each(inputs, [system, *more_systems])
    runs = [chosen.figures(tally.total) for tally in tallies]
    addresses = list(scores_in(runs[0]))
    settings = chosen.settings
    results = {"figures": runs[0]}
    if more_systems:
        settings["systems"] = len(runs)
        results["figures"] = nested({at: _mean(runs, at) for at in addresses})
        results["spread"] = nested({at: _deviation(runs, at) for at in addresses})
    if bootstrap:
        settings |= asdict(resampling)
        results["intervals"] = _intervals(chosen, tallies, addresses, resampling)
    each = zip(names, as_printed(runs, chosen.decimals), strict=True)
    return Scores(
        suite=suite,
        signature=inputs.signature(settings),
        decimals=chosen.decimals,
        notes=tuple(inputs.notes),
        systems=tuple(each) if more_systems else (),
        **as_printed(results, chosen.decimals),
    )


def _mean(runs: Sequence[Figures], address: Address) -> float:
    return sum(figure_at(run, address) for run in runs) / len(runs)


def _deviation(runs: Sequence[Figures], address: Address) -> float:
    mean = _mean(runs, address)
    return (sum((figure_at(run, address) - mean) ** 2 for run in runs) / (len(runs) - 1)) ** 0.5


def _intervals(
    suite: Suite, tallies: Sequence[Tally], addresses: Sequence[Address], resampling: Bootstrap
) -> Figures:
    samples: dict[Address, list[float]] = {address: [] for address in addresses}
    for totals in resampling.totals(tallies):
        runs = [suite.figures(total) for total in totals]
        for address, means in samples.items():
            means.append(_mean(runs, address))
    return nested({address: interval(means) for address, means in samples.items()})
