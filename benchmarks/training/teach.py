"""Label raw text in a corpus's scheme, by a vote of three models.

It trains them first if their weights are gone, and goes on where it stopped. The labels replace
the stored ones, and the vote's dev scores are recorded. With -o FILE, they go to FILE and
FILE.json instead.
"""

import argparse
import os
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import torch

from benchmarks.papers import best_system, candidates
from benchmarks.papers.experiments import run_name
from benchmarks.results_folder import results_folder, write_json
from benchmarks.training.jobs import Workspace
from benchmarks.training.planning import add_training_options
from benchmarks.training.voting import Ensemble
from negation_parsing.annotation import Sentence
from negation_parsing.common.files import RUNS_VARIABLE, digest_of, expand_folders
from negation_parsing.decoding.gate import learn_gate
from negation_parsing.errors import InputError
from negation_parsing.inference.loading import open_model
from negation_parsing.modules.precision import has_bfloat16
from negation_parsing.runtime import PACKAGED_MODEL, checksums
from negation_parsing.training.recipes import raw_text, runs, selection
from negation_parsing.training.recipes.label_file import Labels
from negation_parsing.training.recipes.labelled_data import UsualCues, negation_cues


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", choices=candidates.PSEUDO_LABELLING)
    parser.add_argument("--runs", type=Path, help=f"where weights go (default: ${RUNS_VARIABLE})")
    parser.add_argument("-o", "--output", type=Path, help="default: over the stored labels")
    add_training_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.text is None:
        raise InputError("name the folder of raw text with --text")
    if arguments.overrides and not (arguments.runs and arguments.output):
        raise InputError("--overrides changes the teachers, so give another --runs and -o too")
    corpus, labelling = arguments.corpus, candidates.PSEUDO_LABELLING[arguments.corpus]
    rows = best_system.rows_of(corpus)
    text = _text_of(labelling.domain, arguments.text, rows)
    weights = Path(arguments.runs or expand_folders(f"${RUNS_VARIABLE}")).resolve()
    workspace = Workspace(weights, results_folder(), arguments.overrides, arguments.cuda_device)
    os.environ[RUNS_VARIABLE] = str(workspace.weights)
    teachers = [_teacher(corpus, name, workspace) for name in labelling.teachers]
    record: dict[str, Any] = {
        "teachers": labelling.teachers,
        "rows": {name: {"dev_measure": _dev_f1(teachers, row)} for name, row in rows.items()},
    }
    print(record, flush=True)
    training = list(chain.from_iterable(row.evaluation.gold("train") for row in rows.values()))
    cues = negation_cues(UsualCues(training))
    gate = learn_gate(training, Ensemble.phenomena)
    chosen = selection.choose(text, cues, gate, {labelling.domain: labelling.sentences})
    vote_id = f"vote {[_digest(corpus, name, workspace) for name in labelling.teachers]}"
    labels = Labels.from_teacher(Ensemble(teachers), vote_id, chosen)
    labels.targets = False
    labels.write(arguments.output or candidates.labels_of(corpus))
    record |= {"sentences": len(chosen), "with_a_majority": len(labels.rows)}
    record_file = f"{arguments.output}.json" if arguments.output else candidates.vote_record(corpus)
    write_json(record, record_file)


def _text_of(
    domain: str, folder: Path, rows: dict[str, best_system.Task]
) -> list[raw_text.RawSentence]:
    """Less every sentence of the corpus, so that none of its dev and test splits is trained on."""
    text = [raw for raw in raw_text.gather(folder) if raw.domain == domain]
    if not text:
        raise InputError(f"there is no text in a subfolder named {domain}", str(folder))
    splits = (
        row.evaluation.gold(split) for row in rows.values() for split in ("train", "dev", "test")
    )
    return raw_text.without(text, chain.from_iterable(splits))


def _teacher(corpus: str, candidate: str, workspace: Workspace) -> Any:
    if candidate == candidates.PACKAGED:
        return open_model(None)
    config = candidates.config_of(corpus, candidate)
    name = run_name(config, 1)
    with runs.lock(workspace.weights / name):
        workspace.train(config, name, seed=1)
    model: Any = open_model(workspace.weights / name, workspace.device)
    # Labelling takes half the time so, and a label need not be the same on every processor.
    model.mixed_precision = has_bfloat16(torch.device(workspace.device))
    return model


def _digest(corpus: str, candidate: str, workspace: Workspace) -> str:
    if candidate == candidates.PACKAGED:
        return digest_of(PACKAGED_MODEL / checksums.FILE)
    name = run_name(candidates.config_of(corpus, candidate), 1)
    return digest_of(workspace.weights / name / "best.th")


def _dev_f1(teachers: Sequence[Any], row: best_system.Task) -> float:
    """Where there is no majority, the first teacher's answer stands."""
    gold, gold_cues = row.evaluation.gold("dev"), row.evaluation.gold_cues
    verdicts = Ensemble(teachers).annotate(gold, gold_cues)
    predictions: list[Sentence] = [
        verdict or teachers[0].annotate([sentence], gold_cues)[0]
        for sentence, verdict in zip(gold, verdicts, strict=True)
    ]
    return row.measure.f1(gold, predictions)
