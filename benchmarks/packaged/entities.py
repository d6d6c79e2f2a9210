"""Score each entity flag on each file of cases, for the packaged model, negspacy and medspaCy."""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.results_folder import add_record_option, write_result
from benchmarks.systems import comparing
from benchmarks.systems.comparing import PACKAGED
from benchmarks.systems.models import export_digest
from benchmarks.systems.peers import NEGSPACY, WITH_SECTIONIZER, Case
from negation_parsing.common.files import digest_of
from negation_parsing.documents.status import FLAGS
from negation_parsing.scoring.figures import Tally, add_up, ratio
from negation_parsing.scoring.resampling import Bootstrap, interval

RECORD = "entities"
THRESHOLDS = (0.1, 0.2, 0.3, 0.5, 0.7, 0.9)
CALIBRATION_BINS = 10

# For each text and each of its entities, the flags that a system has. Ours adds their `scores`.
Answers = list[list[dict[str, Any]]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    comparing.add_comparison_options(parser)
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    files = comparing.read_cases(arguments.cases, arguments.only)
    result: dict[str, Any] = {"model_sha256": export_digest(arguments.model), "versions": {}}
    systems = [
        comparing.our_system(PACKAGED, arguments.model),
        *comparing.peer_systems(arguments.peers_python, NEGSPACY, WITH_SECTIONIZER),
    ]
    every_case = [case for cases in files.values() for case in cases]
    answers: dict[Path, dict[str, Answers]] = {file: {} for file in files}
    for system in systems:
        with tempfile.TemporaryDirectory() as scratch:
            report = json.loads(system.work("flags", every_case, Path(scratch)).output)
        result["versions"][system.title] = report["version"]
        in_order = iter(report["flags"])
        for file, cases in files.items():
            answers[file][system.title] = [next(in_order) for _ in cases]
    result["files"] = {
        file.stem: {"sha256": digest_of(file)} | score_file(cases, answers[file])
        for file, cases in files.items()
    }
    dev = [file for file in files if file.stem.endswith("-dev")]
    result["thresholds"] = {
        "files": [file.stem for file in dev],
        "flags": score_thresholds(
            [case for file in dev for case in files[file]],
            [of_text for file in dev for of_text in answers[file][PACKAGED]],
        ),
    }
    write_result(RECORD, result, arguments.record)


def score_file(cases: list[Case], answers: dict[str, Answers]) -> dict[str, Any]:
    """`answers` are by system. An entity is judged only on the flags that it is labelled with."""
    flags = {}
    for flag in FLAGS:
        labels = [entity[flag] for case in cases for entity in case["entities"] if flag in entity]
        if any(labels):
            counts = {"entities": len(labels), "cases": sum(labels)}
            flags[flag] = counts | _score_flag(flag, cases, answers)
    entities_right = {}
    for system, of_system in answers.items():
        right = [(_entities_right(*pair),) for pair in zip(cases, of_system, strict=True)]
        sizes = [(_labelled(case),) for case in cases]
        tallies = [Tally(right, add_up(right)), Tally(sizes, add_up(sizes))]
        # Texts differ in their number of entities, so the interval is that of the share.
        samples = [100 * ratio(hits[0], size[0]) for hits, size in Bootstrap().totals(tallies)]
        entities_right[system] = {"count": tallies[0].total[0], "interval": _interval(samples)}
    counts = {"texts": len(cases), "entities": sum(map(_labelled, cases))}
    return counts | {"entities_right": entities_right, "flags": flags}


def score_thresholds(cases: list[Case], answers: Answers) -> dict[str, Any]:
    """For each flag with a true case: precision and recall by threshold, and calibration."""
    flags = {}
    for flag in FLAGS:
        pairs = [
            (answer["scores"][flag], entity[flag])
            for case, of_text in zip(cases, answers, strict=True)
            for entity, answer in zip(case["entities"], of_text, strict=True)
            if flag in entity and flag in answer
        ]
        if gold := sum(label for _, label in pairs):
            rows = []
            for threshold in THRESHOLDS:
                found = [label for score, label in pairs if score > threshold]
                rows.append({"threshold": threshold} | _shares(sum(found), gold, len(found)))
            flags[flag] = {
                "entities": len(pairs),
                "cases": gold,
                "rows": rows,
                "expected_calibration_error": _calibration_error(pairs),
            }
    return flags


def _calibration_error(pairs: list[tuple[float, bool]]) -> float:
    """The mean gap between the scores and the share that is true, in bins of equal width."""
    gaps = [0.0] * CALIBRATION_BINS
    for score, label in pairs:
        gaps[min(int(score * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += score - label
    return round(sum(map(abs, gaps)) / len(pairs), 4)


def _labelled(case: Case) -> int:
    return sum(any(flag in entity for flag in FLAGS) for entity in case["entities"])


def _entities_right(case: Case, answers: list[dict[str, bool]]) -> int:
    """A flag that a system lacks counts as false."""
    return _labelled(case) - sum(
        any(entity[flag] != answer.get(flag, False) for flag in FLAGS if flag in entity)
        for entity, answer in zip(case["entities"], answers, strict=True)
    )


def _score_flag(flag: str, cases: list[Case], answers: dict[str, Answers]) -> dict[str, Any]:
    tallies = {}
    for system, of_system in answers.items():
        if any(flag in answer for of_text in of_system for answer in of_text):
            counts = [_counts(flag, *pair) for pair in zip(cases, of_system, strict=True)]
            tallies[system] = Tally(counts, add_up(counts))
    if not tallies:
        return {"systems": {}}
    # Whole texts are drawn, since the entities of a text share its cues.
    samples = [
        dict(zip(tallies, map(_f1, totals), strict=True))
        for totals in Bootstrap().totals(list(tallies.values()))
    ]
    systems = {}
    for system, tally in tallies.items():
        systems[system] = _shares(*tally.total) | {
            "f1": round(_f1(tally.total), 1),
            "interval": _interval([sample[system] for sample in samples]),
        }
    scores: dict[str, Any] = {"systems": systems}
    peers = [system for system in tallies if system != PACKAGED]
    if peers and PACKAGED in tallies:
        f1 = {system: _f1(tally.total) for system, tally in tallies.items()}
        best_peer = max(peers, key=f1.__getitem__)
        scores["lead"] = {
            "over": best_peer,
            "f1": round(f1[PACKAGED] - f1[best_peer], 1),
            "interval": _interval([sample[PACKAGED] - sample[best_peer] for sample in samples]),
        }
    return scores


def _counts(flag: str, case: Case, answers: list[dict[str, bool]]) -> tuple[int, int, int]:
    """In one text: the entities rightly flagged, those labelled true, and those flagged."""
    right = gold = found = 0
    for entity, answer in zip(case["entities"], answers, strict=True):
        if flag in entity:
            right += entity[flag] and answer[flag]
            gold += entity[flag]
            found += answer[flag]
    return right, gold, found


def _shares(right: float, gold: float, found: float) -> dict[str, Any]:
    return {
        "precision": round(100 * ratio(right, found), 1),
        "recall": round(100 * ratio(right, gold), 1),
    }


def _f1(counts: Sequence[float]) -> float:
    right, gold, found = counts
    return 100 * ratio(2 * right, gold + found)


def _interval(samples: Sequence[float]) -> list[float]:
    return [round(end, 1) for end in interval(samples)]
