"""A user's own language, from its file and a brat folder to an archive and an export."""

import json

import pytest

import negation_parsing
from negation_parsing.mappings import Affixes
from negation_parsing.models.loading import load_archive

FRENCH = {
    "abbreviations": ["cf."],
    "proclitics": ["n'", "l'"],
    "affixes": {"suffixes": ["fuge"]},
}
# Each sentence, with its cue and its scope.
TRAINING = [
    ("Le chat dont je parle n'a rien.", "n'", "a rien"),
    ("Ce geste est amoral.", "a", "moral"),
    ("Il pleut sans cesse.", "sans", "cesse"),
]
VALIDATION = ("Il est irréel.", "ir", "réel")


def write_brat(folder, examples):
    folder.mkdir()
    text, lines = "", []
    for number, (sentence, cue, scope) in enumerate(examples):
        start = len(text) + sentence.index(scope)
        cue_start = len(text) + sentence.rindex(cue, 0, sentence.index(scope))
        lines += [
            f"T{2 * number + 1}\tNegation {cue_start} {cue_start + len(cue)}\t{cue}",
            f"T{2 * number + 2}\tScope {start} {start + len(scope)}\t{scope}",
            f"R{number + 1}\tScope Arg1:T{2 * number + 1} Arg2:T{2 * number + 2}",
        ]
        text += sentence + "\n"
    (folder / "notes.txt").write_text(text, "utf-8")
    (folder / "notes.ann").write_text("\n".join(lines) + "\n", "utf-8")
    return str(folder)


@pytest.fixture(scope="module")
def run(allennlp, tiny_overrides, tmp_path_factory):
    """The folder of a run whose language file is gone."""
    folder = tmp_path_factory.mktemp("french")
    language = folder / "french.json"
    language.write_text(json.dumps(FRENCH), "utf-8")
    overrides = tiny_overrides | {
        "dataset_reader.language": str(language),
        "train_data_path": write_brat(folder / "first", TRAINING * 60),
        "validation_data_path": write_brat(folder / "second", [*TRAINING, VALIDATION]),
        "model.type": "negation_hybrid",
        "model.encoder.layer_attention": False,
    }
    config = "training_configs/quickstart.jsonnet"
    allennlp("train", config, "-s", folder / "run", "-o", json.dumps(overrides))
    language.unlink()
    return folder / "run"


@pytest.fixture(scope="module")
def french(run):
    return negation_parsing.load(run / "model.tar.gz")


def test_affixes_are_learned_from_the_training_data_alone(run):
    affixes = load_archive(run / "model.tar.gz", "cpu").task.affixes
    assert affixes == Affixes(prefixes=["a"], suffixes=["fuge"], endings=[])


def test_only_an_archive_that_needs_it_has_the_new_version(run):
    assert json.loads((run / "bundle/format.json").read_text())["format_version"] == 2


def test_evaluating_needs_no_language_file(allennlp, run, tmp_path):
    scores = tmp_path / "scores.json"
    allennlp("evaluate", run / "model.tar.gz", run.parent / "first", "--output-file", scores)
    assert json.loads(scores.read_text())["full_negation_f1"] == 100
