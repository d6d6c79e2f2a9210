"""Scores of entities' flags. An entity is judged only on the flags that it is labelled with."""

import json
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from negation_parsing.annotation import FLAGS
from negation_parsing.documents.word_scores import PARTS
from negation_parsing.errors import InputError
from negation_parsing.scoring.figures import Figures, Tally, add_up, as_printed, ratio, scores
from negation_parsing.scoring.resampling import Bootstrap, interval, p_value
from negation_parsing.scoring.tables import cell, table

FORMAT_VERSION = 1
# With fewer true cases than this, the bootstrap's interval cannot be trusted.
FEW_CASES = 30

_MEASURES = ("precision", "recall", "f1")
_DECIMALS = 1


class Judged(NamedTuple):
    """An entity's labels, beside a system's flags and scores. A flag that it lacks is false."""

    labels: Mapping[str, bool]
    flags: Mapping[str, bool]
    scores: Mapping[str, float] = {}

    @property
    def wrong_flags(self) -> list[str]:
        return [flag for flag, label in self.labels.items() if label != self.flags.get(flag, False)]


# A system's entities, text by text. The bootstrap draws whole texts, whose entities share cues.
Texts = Sequence[Sequence[Judged]]


@dataclass(frozen=True)
class FlagReport:
    """`figures` has scores as percentages, and thresholds as they are given to `load`."""

    figures: Figures
    text: str
    notes: Sequence[str] = field(default=())

    def as_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **self.figures}, indent=2)

    def as_text(self) -> str:
        return self.text


def score_flags(texts: Texts, bootstrap: Bootstrap, recall: float | None = None) -> FlagReport:
    """With `recall`, each flag also gets the highest threshold that reaches it."""
    flags: Figures = {}
    notes = []
    for flag in FLAGS:
        labels = [each.labels[flag] for text in texts for each in text if flag in each.labels]
        if labels and not _answers(flag, texts):
            notes.append(f"the answers have no {flag}, so it counts as false in the last line")
        elif labels:
            flags[flag] = {"entities": len(labels), "cases": sum(labels)}
            flags[flag] |= _flag_figures(flag, texts, bootstrap)
            if recall and not any(each.scores for text in texts for each in text):
                raise InputError("these answers have no scores, so no threshold can be found")
            if recall:
                flags[flag]["for_recall"] = _for_recall(flag, texts, recall)
    if few := [flag for flag in flags if flags[flag]["cases"] < FEW_CASES]:
        notes.append(f"too few true cases, under {FEW_CASES}, to trust: {', '.join(few)}")
    right = _right_tally(texts)
    samples = [ratio(*totals) for [totals] in bootstrap.totals([right])]
    figures = {
        "texts": len(texts),
        "entities": right.total[1],
        "entities_right": right.total[0],
        "entities_right_interval": as_printed(interval(samples), _DECIMALS),
        "flags": flags,
    }
    return FlagReport(figures, _scores_text(figures, recall), notes)


def compare_flags(first: Texts, second: Texts, bootstrap: Bootstrap) -> FlagReport:
    """A paired bootstrap. Differences are the second system's less the first's."""
    systems, flags, notes = (first, second), {}, []
    for flag in FLAGS:
        tallies = [_tally(flag, texts) for texts in systems]
        if tallies[0].total[1] and all(_answers(flag, texts) for texts in systems):
            flags[flag] = {"cases": tallies[0].total[1]} | _paired(tallies, _f1, bootstrap)
        elif tallies[0].total[1]:
            notes.append(f"{flag} is not compared, since a system lacks it")
    shared = [flag for flag in FLAGS if all(_answers(flag, texts) for texts in systems)]
    right = _paired(
        [_right_tally(texts, shared) for texts in systems], lambda total: ratio(*total), bootstrap
    )
    rows = [
        [name, *(cell(row[key], _DECIMALS) for key in ("a", "b", "difference", "interval"))]
        + [f"{row['p']:.3f}"]
        for name, row in [*((f"{flag} F1", flags[flag]) for flag in flags), ("all right", right)]
    ]
    text = table([["", "A", "B", "B less A", "95% interval", "p"], *rows])
    return FlagReport({"texts": len(first), "flags": flags, "entities_right": right}, text, notes)


def at_threshold(flag: str, texts: Texts, threshold: float) -> Figures:
    """Precision and recall, if the flag were true above this score."""
    pairs = scored_labels(flag, texts)
    found = [label for score, label in pairs if score > threshold]
    shares = _shares((sum(found), sum(label for _, label in pairs), len(found)))
    return {"threshold": threshold, **as_printed(shares, _DECIMALS)}


def scored_labels(flag: str, texts: Texts) -> list[tuple[float, bool]]:
    entities = (each for text in texts for each in text if flag in each.labels)
    return [(each.scores.get(flag, 0.0), each.labels[flag]) for each in entities]


def _answers(flag: str, texts: Texts) -> bool:
    return any(flag in each.flags for text in texts for each in text)


def _tally(flag: str, texts: Texts) -> Tally:
    """For each text: the entities rightly flagged, those labelled true, and those flagged."""
    counts = []
    for text in texts:
        pairs = [(e.labels[flag], e.flags.get(flag, False)) for e in text if flag in e.labels]
        gold, found = (sum(pair[side] for pair in pairs) for side in (0, 1))
        counts.append((sum(map(all, pairs)), gold, found))
    return Tally(counts, add_up(counts))


def _right_tally(texts: Texts, flags: Collection[str] = FLAGS) -> Tally:
    """For each text: the entities with all of these flags right, and those labelled with any."""
    judged = set(flags)
    labelled = ([each for each in text if judged & each.labels.keys()] for text in texts)
    counts = [(sum(judged.isdisjoint(e.wrong_flags) for e in text), len(text)) for text in labelled]
    return Tally(counts, add_up(counts))


def _shares(total: Sequence[float]) -> Figures:
    right, gold, found = total
    return scores(ratio(right, found), ratio(right, gold))


def _f1(total: Sequence[float]) -> float:
    return _shares(total)["f1"]


def _flag_figures(flag: str, texts: Texts, bootstrap: Bootstrap) -> Figures:
    tally = _tally(flag, texts)
    right, gold, found = tally.total
    samples = [_shares(totals) for [totals] in bootstrap.totals([tally])]
    intervals = {name: interval([sample[name] for sample in samples]) for name in _MEASURES}
    figures = {"missed": gold - right, "spurious": found - right, **_shares(tally.total)}
    return as_printed(figures | {"intervals": intervals}, _DECIMALS)


def _paired(tallies: Sequence[Tally], measure: Any, bootstrap: Bootstrap) -> Figures:
    a, b = (measure(tally.total) for tally in tallies)
    differences = [measure(second) - measure(first) for first, second in bootstrap.totals(tallies)]
    figures = {"a": a, "b": b, "difference": b - a, "interval": interval(differences)}
    return as_printed(figures, _DECIMALS) | {"p": round(p_value(b - a, differences), 4)}


def _for_recall(flag: str, texts: Texts, recall: float) -> Figures | None:
    """None if no threshold reaches it, since true cases have no score above zero."""
    ranked = sorted((score for score, label in scored_labels(flag, texts) if label), reverse=True)
    if not ranked:
        return None
    lowest = ranked[max(math.ceil(round(recall * len(ranked), 9)), 1) - 1]
    # A flag is true above its threshold, and scores come in whole parts.
    threshold = round((round(lowest * PARTS) - 0.5) / PARTS, 5)
    return at_threshold(flag, texts, threshold) if threshold > 0 else None


def _scores_text(figures: Figures, recall: float | None) -> str:
    rows = [["flag", "true cases", *_MEASURES]]
    for flag, row in figures["flags"].items():
        cells = [
            f"{cell(row[name], _DECIMALS)} {cell(row['intervals'][name], _DECIMALS)}"
            if row["cases"]
            else "-"
            for name in _MEASURES
        ]
        rows.append([flag, f"{row['cases']:,} of {row['entities']:,}", *cells])
    blocks = [
        table(rows),
        f"Entities with every labelled flag right: {figures['entities_right']:,} of "
        f"{figures['entities']:,}. Brackets hold 95% intervals.",
    ]
    if recall:
        rows = [[f"for a recall of {recall:.1%}", "threshold", "precision", "recall"]]
        for flag, row in figures["flags"].items():
            if reached := row["for_recall"]:
                shares = (cell(reached[name], _DECIMALS) for name in ("precision", "recall"))
                rows.append([flag, f"{reached['threshold']:.5f}", *shares])
            elif row["cases"]:
                rows.append([flag, "none reaches it", "-", "-"])
        blocks.append(table(rows))
    return "\n\n".join(blocks)
