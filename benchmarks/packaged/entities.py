"""Score each entity flag on each file of cases, for the packaged model, negspacy and medspaCy."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.results_folder import add_record_option, write_result
from benchmarks.systems import comparing
from benchmarks.systems.comparing import PACKAGED
from benchmarks.systems.models import export_digest
from benchmarks.systems.peers import NEGSPACY, WITH_SECTIONIZER, Case
from negation_parsing.common.files import digest_of
from negation_parsing.documents.labels import flags_of, labels_of
from negation_parsing.documents.status import FLAGS
from negation_parsing.scoring.flags import (
    Judged,
    Texts,
    at_threshold,
    compare_flags,
    score_flags,
    scored_labels,
)
from negation_parsing.scoring.resampling import Bootstrap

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
    """`answers` are by system. The figures are those of `score --entities` and `compare`."""
    texts = {system: _judged(cases, of_system) for system, of_system in answers.items()}
    reports = {system: score_flags(texts[system], Bootstrap()).figures for system in texts}
    peers = [system for system in texts if system != PACKAGED and PACKAGED in texts]
    leads = {p: compare_flags(texts[p], texts[PACKAGED], Bootstrap()).figures for p in peers}
    flags: dict[str, Any] = {}
    for flag in FLAGS:
        rows = {
            name: each["flags"][flag] for name, each in reports.items() if flag in each["flags"]
        }
        first = next(iter(rows.values()), None)
        if first and first["cases"]:
            flags[flag] = {"entities": first["entities"], "cases": first["cases"]}
            flags[flag]["systems"] = {
                system: {key: row[key] for key in ("precision", "recall", "f1")}
                | {"interval": row["intervals"]["f1"]}
                for system, row in rows.items()
            }
            if compared := [peer for peer in peers if flag in leads[peer]["flags"]]:
                best = max(compared, key=lambda peer: rows[peer]["f1"])
                lead = leads[best]["flags"][flag]
                flags[flag]["lead"] = {
                    "over": best,
                    "f1": lead["difference"],
                    "interval": lead["interval"],
                }
    right = {
        system: {"count": report["entities_right"], "interval": report["entities_right_interval"]}
        for system, report in reports.items()
    }
    counts = {key: next(iter(reports.values()))[key] for key in ("texts", "entities")}
    return counts | {"entities_right": right, "flags": flags}


def score_thresholds(cases: list[Case], answers: Answers) -> dict[str, Any]:
    """For each flag with a true case: precision and recall by threshold, and calibration."""
    texts, flags = _judged(cases, answers), {}
    for flag in FLAGS:
        pairs = scored_labels(flag, texts)
        if gold := sum(label for _, label in pairs):
            flags[flag] = {
                "entities": len(pairs),
                "cases": gold,
                "rows": [at_threshold(flag, texts, threshold) for threshold in THRESHOLDS],
                "expected_calibration_error": _calibration_error(pairs),
            }
    return flags


def _judged(cases: list[Case], answers: Answers) -> Texts:
    return [
        [
            Judged(labels_of(entity), flags_of(answer), answer.get("scores", {}))
            for entity, answer in zip(case["entities"], of_text, strict=True)
        ]
        for case, of_text in zip(cases, answers, strict=True)
    ]


def _calibration_error(pairs: list[tuple[float, bool]]) -> float:
    """The mean gap between the scores and the share that is true, in bins of equal width."""
    gaps = [0.0] * CALIBRATION_BINS
    for score, label in pairs:
        gaps[min(int(score * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += score - label
    return round(sum(map(abs, gaps)) / len(pairs), 4)
