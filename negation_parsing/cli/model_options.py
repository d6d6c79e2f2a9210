"""What the commands that put texts through a model share: their names, options and progress."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TypeVar

from negation_parsing.cli import note, options
from negation_parsing.documents.input_record import InputRecord
from negation_parsing.documents.terms import Terms
from negation_parsing.inference.answers import Answer, answer
from negation_parsing.inference.cue_files import CueFiles
from negation_parsing.inference.loading import load_model
from negation_parsing.inference.model_interface import BATCH_SIZE, DocumentModel
from negation_parsing.inference.model_names import split_model
from negation_parsing.inference.tables.reading import FORMATS, Reading
from negation_parsing.inference.term_files import read_terms
from negation_parsing.runtime import PACKAGED_MODELS

_Item = TypeVar("_Item")


def add_names(parser: ArgumentParser, input_help: str) -> None:
    model = parser.add_argument(
        "model",
        metavar="[MODEL]",
        help="a model.tar.gz, a run's folder or an export; leave it out for the packaged model",
    )
    inputs = parser.add_argument("input", metavar="IN", nargs="+", default=[], help=input_help)
    # With nargs of ? and *, argparse would refuse an IN that comes after an option.
    model.required = inputs.required = False


def names(arguments: Namespace) -> tuple[str | None, list[str]]:
    """The model, or None for the packaged one, and the inputs."""
    first = [] if arguments.model is None else [arguments.model]
    return split_model([*first, *arguments.input])


def add_reading(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=(*FORMATS, "corpus"),
        type=str.lower,
        help="of the input: text is one document a file, lines one a line (default: recognised)",
    )
    parser.add_argument(
        "--encoding", metavar="NAME", help="of the input, such as cp1252 or utf-16 (default: UTF-8)"
    )
    options.add_brat_types(parser)


def reading(arguments: Namespace) -> Reading:
    return Reading(arguments.format, arguments.text_column, arguments.encoding, note)


def add_entities_and_cues(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--terms",
        metavar="FILE",
        help="give each record a verdict, such as present or absent, for each of these: "
        "a term a line, or the columns concept and term",
    )
    parser.add_argument(
        "--language",
        metavar="NAME",
        help=f"of the packaged model: {', '.join(PACKAGED_MODELS)} (default: english)",
    )
    parser.add_argument(
        "--entities",
        metavar="KEY",
        help="give flags, such as negated, to the entities that a record has under KEY",
    )
    parser.add_argument(
        "--cues",
        metavar="FILE",
        help="phrases that are always cues: one a line, as PHRASE or PHENOMENON: PHRASE",
    )
    parser.add_argument(
        "--barred-cues", metavar="FILE", help="phrases in which no word is a cue, written likewise"
    )
    options.add_thresholds(parser)


def cue_files(arguments: Namespace) -> CueFiles:
    return CueFiles(arguments.cues, arguments.barred_cues)


def terms(arguments: Namespace) -> Terms | None:
    return read_terms(arguments.terms, note) if arguments.terms else None


def also_read(arguments: Namespace) -> list[str | None]:
    """The files besides the inputs that an output must not replace."""
    names = "model", "terms", "cues", "barred_cues", "brat_types"
    return [getattr(arguments, name) for name in names]


def load(arguments: Namespace, device: str = "auto", batch_size: int = BATCH_SIZE) -> DocumentModel:
    cues, thresholds = cue_files(arguments), dict(arguments.threshold)
    options = not arguments.no_gate, cues, batch_size, thresholds, arguments.language
    return load_model(arguments.model, device, *options)


def answers(
    model: DocumentModel, records: Iterable[InputRecord], terms: Terms | None, arguments: Namespace
) -> Iterable[Answer]:
    settings = {name: getattr(arguments, name) for name in ("text_column", "entities", "on_error")}
    return with_progress(answer(model, records, terms=terms, **settings), " texts")


def with_progress(items: Iterable[_Item], unit: str, total: int | None = None) -> Iterable[_Item]:
    """Counts the items on a terminal. Elsewhere, tqdm is not worth its import."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, total=total, unit=unit)
