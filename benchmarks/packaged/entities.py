"""Score each entity flag on each file of cases, for the packaged model, negspacy and medspaCy."""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.results_folder import add_record_option, write_result
from benchmarks.systems import comparing
from benchmarks.systems.comparing import PACKAGED, Case
from benchmarks.systems.models import export_digest
from negation_parsing.common.files import digest_of
from negation_parsing.documents.status import FLAGS
from negation_parsing.scoring.figures import Tally, add_up, ratio
from negation_parsing.scoring.resampling import Bootstrap, interval

RECORD = "entities"

# For each text and each of its entities, the flags that a system has.
Answers = list[list[dict[str, bool]]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    comparing.add_comparison_options(parser)
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    files = comparing.read_cases(arguments.cases, arguments.only)
    result: dict[str, Any] = {"model_sha256": export_digest(arguments.model), "versions": {}}
    systems = [
        comparing.our_system(PACKAGED, arguments.model),
        *comparing.peer_systems(arguments.peers_python),
    ]
    every_case = [case for cases in files.values() for case in cases]
    answers: dict[str, dict[str, Answers]] = {name: {} for name in files}
    for system in systems:
        with tempfile.TemporaryDirectory() as scratch:
            report = json.loads(system.work("flags", every_case, Path(scratch)).output)
        result["versions"][system.title] = report["version"]
        in_order = iter(report["flags"])
        for name, cases in files.items():
            answers[name][system.title] = [next(in_order) for _ in cases]
    result["files"] = {
        name: {"sha256": digest_of(arguments.cases / f"{name}.jsonl")}
        | score_file(cases, answers[name])
        for name, cases in files.items()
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
    texts_right = {}
    for system, of_system in answers.items():
        right = [(int(_is_right(*pair)),) for pair in zip(cases, of_system, strict=True)]
        tally = Tally(right, add_up(right))
        samples = [totals[0][0] for totals in Bootstrap().totals([tally])]
        texts_right[system] = {"count": tally.total[0], "interval": _interval(samples)}
    return {"texts": len(cases), "texts_right": texts_right, "flags": flags}


def _is_right(case: Case, answers: list[dict[str, bool]]) -> bool:
    """A flag that a system lacks counts as false."""
    return all(
        entity[flag] == answer.get(flag, False)
        for entity, answer in zip(case["entities"], answers, strict=True)
        for flag in FLAGS
        if flag in entity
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
        right, gold, found = tally.total
        systems[system] = {
            "precision": round(100 * ratio(right, found), 1),
            "recall": round(100 * ratio(right, gold), 1),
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


def _f1(counts: Sequence[float]) -> float:
    right, gold, found = counts
    return 100 * ratio(2 * right, gold + found)


def _interval(samples: Sequence[float]) -> list[float]:
    return [round(end, 1) for end in interval(samples)]
