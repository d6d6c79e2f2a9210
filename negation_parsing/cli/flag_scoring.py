"""What `score`, `errors` and `compare` do with --entities."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from negation_parsing.cli import note, options
from negation_parsing.text.languages import load_language

if TYPE_CHECKING:
    from negation_parsing.inference.labelled_files import LabelledDocument
    from negation_parsing.scoring.flags import Texts


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--entities",
        metavar="KEY",
        help="judge the flags of the entities under KEY. GOLD is then a file of labels, and a "
        "system its answers or a model; the last may be left out for the packaged model",
    )
    parser.add_argument("--text-column", metavar="NAME", help="with --entities: the key to read")
    options.add_thresholds(parser)


def share(text: str) -> float:
    """From 0.95, 95 or 95%."""
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = 0
    if not 0 < number <= 100:
        raise ArgumentTypeError("expected a share, such as 0.95")
    return number / 100 if number > 1 or text.endswith("%") else number


def judged(
    arguments: Namespace, systems: Sequence[str | None]
) -> tuple[list["LabelledDocument"], list["Texts"]]:
    """The labels, and each system's answers beside them. None is the packaged model."""
    # Scoring a corpus need not wait for the runtime.
    from negation_parsing.inference import labelled_files
    from negation_parsing.inference.loading import load_model
    from negation_parsing.inference.model_names import split_model
    from negation_parsing.inference.tables.reading import Reading

    thresholds = dict(arguments.threshold)
    models = {
        name: load_model(name, thresholds=thresholds, language=arguments.language)
        for name in systems
        if name is None or split_model([name])[0]
    }
    languages = (model.language for model in models.values())
    language = next(languages, None) or load_language(arguments.language)
    if thresholds and not models:
        note("--threshold is for a model, so it changes no stored answer")
    key, reading = arguments.entities, Reading(column=arguments.text_column, note=note)
    labelled = labelled_files.read_labels([arguments.gold], key, reading, language, note)
    return labelled, [
        labelled_files.judge_model(models[name], labelled, note)
        if name in models
        else labelled_files.judge_file(str(name), key, reading, labelled, note)
        for name in systems
    ]
