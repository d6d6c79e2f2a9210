"""A built model's scores, and its card."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from negation_parsing.common.files import atomic_output, read_text
from negation_parsing.corpora.distributions import DISTRIBUTIONS
from negation_parsing.decoding.gate import read_gate
from negation_parsing.inference.annotator import load
from negation_parsing.scoring import thesis
from negation_parsing.training.recipes import RECIPE_DATA, evaluation, runs
from negation_parsing.training.recipes.build import CORPORA, Build
from negation_parsing.training.recipes.labelled_data import Labelled
from negation_parsing.training.recipes.labelled_text import LabelledText
from negation_parsing.training.recipes.raw_text import RawSentence

FORMAT_VERSION = 1
CARD, SCORES = "MODEL_CARD.md", "scores.json"
# A folder of raw text can say where its files came from, in a table of this name.
SOURCES = "sources.tsv"

_TRAINING_KEYS = ("commit", "hardware", "threads", "versions", "wall_seconds")
CONANDOYLE_COLUMNS = {
    "cue_f1": "Cues",
    "scope_f1": "Scopes",
    "event_f1": "Events",
    "full_negation_f1": "Full negation",
}
_VOTED = " from fiction that three larger models labelled by a vote;"
_SELF_TRAINED = "\nThat hybrid began with raw fiction, labelled by a vote of three earlier models."


def write(
    build: Build,
    labelled: Sequence[Labelled],
    text: Sequence[RawSentence],
    trainings: Mapping[str, Mapping[str, Any]],
    pseudo_labelled: int,
    passages: Sequence[LabelledText] = (),
    voted: int = 0,
) -> None:
    """Score the model, and write its card.

    `pseudo_labelled` counts the teacher's sentences, and `voted` those of the voted fiction.
    """
    build.announce("Evaluate")
    model = load(build.output)
    scores: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "recipe": build.recipe,
        "trainings": {name: how_trained(training) for name, training in trainings.items()},
        "sentences": {
            "model_labelled": sum(not example.is_dev for example in labelled),
            "taught": pseudo_labelled,
            "voted": voted,
        },
        "conandoyle": {split: evaluation.on_conandoyle(model, split) for split in ("dev", "test")},
        "model_labelled_dev": evaluation.on_model_labelled(model, labelled),
    }
    if read_gate(build.output):
        scores["gate"] = evaluation.gate_by_domain(build.output, text)
    if passages:
        scores["passages"] = evaluation.on_passages(model, passages)
    finish(build, scores, card(scores, build.text), _conandoyle_table(scores))


def how_trained(training: Mapping[str, Any]) -> dict[str, Any]:
    """What a model's scores keep of a run's log, whose other entries name the builder's files."""
    kept = {key: training[key] for key in _TRAINING_KEYS}
    if runs.RESUMED_KEY in training:
        kept[runs.RESUMED_KEY] = training[runs.RESUMED_KEY]
    return kept


def finish(build: Build, scores: Mapping[str, Any], card_text: str, summary: str) -> None:
    """Put the scores and the card in the export, and say where it is."""
    for name, content in (SCORES, json.dumps(scores, indent=1) + "\n"), (CARD, card_text):
        with atomic_output(build.output / name) as stream:
            stream.write(content)
    print(f"{summary}\n\nThe model is {build.output}; read its {CARD}.")


def card(scores: Mapping[str, Any], text: Path | None) -> str:
    dev = scores["model_labelled_dev"]
    corpora = [[DISTRIBUTIONS[name].credit, DISTRIBUTIONS[name].terms] for name in CORPORA]
    method = read_text(RECIPE_DATA / f"{scores['recipe']}.md").format(
        **scores["sentences"],
        lesson=_SELF_TRAINED if "lesson" in scores["trainings"] else "",
        fiction=_VOTED if scores["sentences"].get("voted") else "",
        gate=_gate_table(scores.get("gate", {})),
        passages=_passages_table(scores.get("passages", {})),
    )
    return read_text(RECIPE_DATA / "card.md").format(
        recipe=scores["recipe"],
        method=method.strip(),
        conandoyle=_conandoyle_table(scores),
        phenomena=_dev_table("Phenomenon", dev["phenomena"]),
        domains=_dev_table("Negation in", dev["domains"]),
        corpora=table(["Corpus", "Terms"], corpora),
        text=raw_text_sources(text),
    )


def _conandoyle_table(scores: Mapping[str, Any]) -> str:
    rows = [[split, *conandoyle_cells(scores, split)] for split in scores["conandoyle"]]
    return table(["ConanDoyle-neg", *CONANDOYLE_COLUMNS.values()], rows)


def conandoyle_cells(scores: Mapping[str, Any], split: str) -> list[str]:
    figures = scores["conandoyle"][split]
    return [f"{figures[thesis.COLUMNS[column][1]]:.2f}" for column in CONANDOYLE_COLUMNS]


def _dev_table(title: str, figures: Mapping[str, Mapping[str, float]]) -> str:
    rows = [[name, row["cues"], row["cue_f1"], row["target_f1"]] for name, row in figures.items()]
    return table([title, "Cues in dev", "Cue F1", "Target F1"], rows)


def _passages_table(by_phenomenon: Mapping[str, Mapping[str, float]]) -> str:
    rows = [[name, row["words"], row["f1"]] for name, row in by_phenomenon.items()]
    return table(["Phenomenon", "Flagged words", "F1"], rows) if rows else "The text had none."


def _gate_table(by_domain: Mapping[str, Mapping[str, int]]) -> str:
    if not by_domain:
        return "It was not measured, since this build had no raw text."
    rows = [
        [
            domain,
            share(counts["skipped"], counts["sentences"]),
            share(counts["negations_kept"], counts["negations"]),
            share(counts["kept"], counts["instances"]),
        ]
        for domain, counts in by_domain.items()
    ]
    return table(["Domain", "Sentences skipped", "Negations kept", "All instances kept"], rows)


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} of {whole:,}" if whole else "none"


def raw_text_sources(text: Path | None) -> str:
    if text is None:
        return "No raw text was used."
    if not (text / SOURCES).is_file():
        return (
            f"The raw text had no `{SOURCES}`, so its sources and their terms are not known here."
        )
    sources = csv.DictReader(io.StringIO(read_text(text / SOURCES)), delimiter="\t")
    columns = "domain", "credit", "licence"
    rows = ([source.get(column) or "" for column in columns] for source in sources)
    return table(["Domain", "Raw text", "Terms"], rows)


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([str(cell).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
