"""Teach a packaged model your entities' flags, and write an export. No cues need marking.

It first learns from four fifths of the texts, to be scored on the rest, and then from all.
"""

import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from negation_parsing.annotation import FLAGS
from negation_parsing.cli import note, options
from negation_parsing.common.files import atomic_folder, print_result, refuse_output_inside
from negation_parsing.errors import InputError
from negation_parsing.inference.labelled_files import LabelledDocument, judge_model, read_labels
from negation_parsing.inference.loading import load_model
from negation_parsing.inference.model_interface import DocumentModel
from negation_parsing.inference.tables.reading import Reading
from negation_parsing.reports.markup import counted
from negation_parsing.runtime import packaged_model
from negation_parsing.training.learning import held_back
from negation_parsing.training.learning.fine_tuning import FineTuning


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("labels", metavar="LABELS", nargs="+", help="files of labelled entities")
    parser.add_argument("--entities", metavar="KEY", required=True, help="where a record has them")
    parser.add_argument("-o", "--output", metavar="FOLDER", required=True, help="a new one")
    parser.add_argument("--text-column", metavar="NAME", help="the column or JSON key to read")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--language", metavar="NAME", help="of the packaged model to go on from")
    start.add_argument("--model", metavar="EXPORT", type=Path, help="go on from this one instead")
    parser.add_argument(
        "--overrides", metavar="JSON", default="{}", help="as for allennlp train, of learn.jsonnet"
    )


def run(arguments: Namespace) -> None:
    refuse_output_inside(arguments.output, arguments.labels)
    start = (arguments.model or packaged_model(arguments.language)).resolve()
    tuning = FineTuning(start, options.overrides(arguments.overrides))
    reading = Reading(column=arguments.text_column, note=note)
    given = read_labels(arguments.labels, arguments.entities, reading, tuning.model.language, note)
    labelled = _learnable(given, tuning.model)
    with atomic_folder(arguments.output) as staged:
        print_result(_trial(tuning, labelled))
        note(f"learning from all {counted(len(labelled), 'text')}")
        tuning.run(labelled, staged)
        models = tuning.model, load_model(staged)
        before, after = (held_back.count_wrong(judge_model(m, labelled, note)) for m in models)
    print_result(
        f"\nThe model is {arguments.output}. Among the entities that it learned from, those with a "
        f"wrong flag went from {before:,} to {after:,}."
    )


def _learnable(given: Sequence[LabelledDocument], model: DocumentModel) -> list[LabelledDocument]:
    """Without the texts that the model does not read, and the flags that it does not know."""
    named = {flag for each in given for labels in each.labels for flag in labels}
    if unknown := [flag for flag in FLAGS if flag in named and FLAGS[flag] not in model.phenomena]:
        note(f"left out the labels for {', '.join(unknown)}, which this model does not know")
    learnable, reasons = [], []
    answers = model.annotate_documents(each.document for each in given)
    for each, answer in zip(given, answers, strict=True):
        known = [{flag: own[flag] for flag in own if flag not in unknown} for own in each.labels]
        if reason := getattr(answer, "unread_because", None):
            reasons.append(reason)
        elif any(known):
            learnable.append(each._replace(labels=known))
    if reasons:
        note(f"left out {counted(len(reasons), 'text')}, since {reasons[0]}")
    if not learnable:
        raise InputError("no label is left to learn from")
    return learnable


def _trial(tuning: FineTuning, labelled: Sequence[LabelledDocument]) -> str:
    learned, kept_back = held_back.split(labelled)
    if not kept_back:
        return (
            "There is too little to tell whether the model gets better: no text can be kept back."
        )
    note(f"learning from {counted(len(learned), 'text')}, and keeping {len(kept_back):,} back")
    with tempfile.TemporaryDirectory() as folder:
        tuning.run(learned, Path(folder))
        after = judge_model(load_model(folder), kept_back, note)
    return held_back.report(judge_model(tuning.model, kept_back, note), after)
