"""The tables of the packaged model's accuracy, and of the large model's beside it."""

from collections.abc import Callable
from typing import Any

from benchmarks.packaged import calibration, corpora, entities, languages, learning
from benchmarks.results_folder import read_json, read_result, results_folder
from benchmarks.tables.markdown import COLUMNS, NO_VALUE, from_to, machine, table
from benchmarks.tables.speed import system_title
from negation_parsing.runtime import PACKAGED_MODEL
from negation_parsing.scoring.flags import FEW_CASES
from negation_parsing.scoring.recorded import RUN_FILE
from negation_parsing.training.recipes import card

# The test files have too few cases of this flag, so the headline takes the files with the most.
_RARE_FLAG, _RARE_FLAG_FILES = "other_person", 2
# The scores.json that `build-model large` wrote.
_LARGE_RECORD = "large_model"


def _conandoyle() -> str:
    run = read_json(results_folder() / corpora.RECORD / RUN_FILE)
    splits = {"dev": "dev", "test": "test", "test_as_published": "test, `--as-published`"}
    rows = [
        [title, *(f"{run[key][name]:.2f}" for name in COLUMNS)] for key, title in splits.items()
    ]
    return table(["ConanDoyle-neg", *COLUMNS.values()], rows)


def _large_model() -> str:
    models = {
        "Packaged": read_json(PACKAGED_MODEL / card.SCORES),
        "Large": read_result(_LARGE_RECORD),
    }
    rows = [
        [split, title, *card.conandoyle_cells(scores, split)]
        for split in ("dev", "test")
        for title, scores in models.items()
    ]
    titles = [COLUMNS[column] for column in card.CONANDOYLE_COLUMNS]
    return table(["ConanDoyle-neg", "Model", *titles], rows)


def _system_titles(result: dict[str, Any]) -> list[str]:
    return [system_title(*pair) for pair in result["versions"].items()]


def _f1_cell(scores: dict[str, Any] | None, sign: str = "") -> str:
    return f"{scores['f1']:{sign}.1f} ({from_to(scores['interval'])})" if scores else NO_VALUE


def _entities() -> str:
    result = read_result(entities.RECORD)
    rows = []
    for name, file in result["files"].items():
        for flag, scores in file["flags"].items():
            cases = f"{scores['cases']} of {scores['entities']:,}"
            cells = [_f1_cell(scores["systems"].get(system)) for system in result["versions"]]
            too_few = scores["cases"] < FEW_CASES
            lead = "too few cases to tell" if too_few else _f1_cell(scores.get("lead"), "+")
            rows.append([f"`{name}`", f"`{flag}`", cases, *cells, lead])
    header = ["File", "Flag", "True cases", *_system_titles(result), "Lead over the better peer"]
    return table(header, rows)


def _entities_headline() -> str:
    result = read_result(entities.RECORD)
    true_cases = {
        (name, flag): scores["cases"]
        for name, file in result["files"].items()
        for flag, scores in file["flags"].items()
    }
    rare = [key for key in true_cases if key[1] == _RARE_FLAG]
    rare.sort(key=true_cases.__getitem__, reverse=True)
    tests = [key for key in true_cases if key[0].endswith("-test") and true_cases[key] >= FEW_CASES]
    rows = []
    for name, flag in dict.fromkeys(tests + rare[:_RARE_FLAG_FILES]):
        scores = result["files"][name]["flags"][flag]
        systems = [scores["systems"].get(system) for system in result["versions"]]
        cells = [f"{system['f1']:.1f}" if system else NO_VALUE for system in systems]
        mark = "" if name.endswith("-test") else " †"
        rows.append([f"`{flag}`", f"`{name}`{mark}", scores["cases"], *cells])
    footer = "† This file guided the choice of model. The test files did not."
    return table(["F1 of", "File", "True cases", *_system_titles(result)], rows, footer)


def _spanish_entities() -> str:
    result = read_result(languages.RECORD)
    rows = [
        [f"`{flag}`", f"{scores['cases']} of {scores['entities']:,}"]
        + [_f1_cell(scores["systems"].get(system)) for system in result["versions"]]
        for flag, scores in result["e3c"]["flags"].items()
    ]
    return table(["Flag", "True cases", *_system_titles(result)], rows)


def _learning() -> str:
    result = read_result(learning.RECORD)
    learned, other = result["files"]
    folds = result["folds"]
    rows = [
        [number, fold["texts"], f"{fold['seconds']:.0f}"]
        + [" → ".join(map(str, fold[key])) for key in ("wrong", "other_negated_f1")]
        for number, fold in enumerate(folds, 1)
    ]
    before, after = (sum(fold["wrong"][side] for fold in folds) for side in (0, 1))
    header = ["Fold", "Texts learned", "Seconds", f"Wrong entities in the rest of `{learned}`"]
    footer = f"In all, {before} wrong entities became {after}. {machine(result['hardware'])}."
    return table([*header, f"`negated` on `{other}`"], rows, footer)


def _entities_right() -> str:
    result = read_result(entities.RECORD)
    rows = []
    for name, file in result["files"].items():
        counts = [file["entities_right"][system] for system in result["versions"]]
        cells = [f"{right['count']:,} ({from_to(right['interval'])}%)" for right in counts]
        rows.append([f"`{name}`", f"{file['entities']:,}", *cells])
    return table(["File", "Entities", *_system_titles(result)], rows)


def _thresholds() -> str:
    result = read_result(entities.RECORD)["thresholds"]
    rows = [
        [
            f"`{flag}`",
            f"{scores['cases']:,} of {scores['entities']:,}",
            *(f"{row['precision']:.1f} / {row['recall']:.1f}" for row in scores["rows"]),
            f"{scores['expected_calibration_error']:.3f}",
        ]
        for flag, scores in result["flags"].items()
    ]
    header = ["Flag", "True cases", *map(str, entities.THRESHOLDS), "Calibration error"]
    footer = (
        "Precision / recall at each threshold, and the expected calibration error in "
        f"{entities.CALIBRATION_BINS} bins of equal width. "
        f"Pooled over {', '.join(f'`{name}`' for name in result['files'])}."
    )
    return table(header, rows, footer)


def _calibration() -> str:
    result = read_result(calibration.RECORD)
    shares = {
        "confidence": "Mean confidence",
        "cue_right": "Cue right",
        "all_right": "Cue, scope and event right",
    }
    rows = [
        [f"{row['from']:g} to {row['to']:g}", row["count"], *(f"{row[key]:.1%}" for key in shares)]
        for row in result["bins"]
    ]
    footer = f"Expected calibration error for cues: {result['expected_calibration_error']:.3f}."
    return table(["Confidence", "Negations", *shares.values()], rows, footer)


TABLES: dict[str, Callable[[], str]] = {
    "packaged": _conandoyle,
    "large_model": _large_model,
    "entities": _entities,
    "entities_headline": _entities_headline,
    "entities_right": _entities_right,
    "spanish_entities": _spanish_entities,
    "learning": _learning,
    "thresholds": _thresholds,
    "calibration": _calibration,
}
