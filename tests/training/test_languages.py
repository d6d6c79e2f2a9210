"""A user's own language, from its file and a brat folder to an archive and an export."""

import csv
import json

import pytest
from allennlp.data import Vocabulary

import negation_parsing
from negation_parsing.cli import main
from negation_parsing.dataset_readers.corpus_reader import CorpusReader
from negation_parsing.dataset_readers.task import Task
from negation_parsing.mappings import Affixes
from negation_parsing.models.loading import load_archive
from negation_parsing.text.languages import norwegian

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


def test_affixes_are_learned_from_the_training_data_alone(run):
    affixes = load_archive(run / "model.tar.gz", "cpu").task.affixes
    assert affixes == Affixes(prefixes=["a"], suffixes=["fuge"], endings=[])


def test_an_older_release_refuses_the_archive_by_its_version(run):
    assert json.loads((run / "bundle/format.json").read_text())["format_version"] == 3


def test_a_change_to_a_shipped_language_does_not_reach_an_archive(tmp_path, monkeypatch):
    as_trained = norwegian.LANGUAGE
    instances = CorpusReader(language="no").read(write_brat(tmp_path / "notes", TRAINING))
    vocabulary = Vocabulary.from_instances(instances)
    vocabulary.save_to_files(str(tmp_path / "vocabulary"))
    monkeypatch.setattr(norwegian, "LANGUAGE", as_trained.changed({"abbreviations": []}))
    assert Task.from_vocabulary(vocabulary).language == as_trained
    assert CorpusReader(language="no", serialization_dir=str(tmp_path)).language == as_trained


def test_held_out_text_is_split_like_the_training_text(tmp_path):
    # English rules would end a sentence after "env."
    shared = ("Il marche env. deux heures sans pause.", "sans", "pause")
    training = write_brat(tmp_path / "first", [shared, VALIDATION])
    reader = CorpusReader(language="neutral")
    reader.train_on(training, held_out=[write_brat(tmp_path / "second", [shared])])
    kept = [instance["sentences"].metadata.tokens for instance in reader.read(training)]
    assert kept == [("Il", "est", "irréel", ".")]


def test_evaluating_needs_no_language_file(allennlp, run, tmp_path):
    scores = tmp_path / "scores.json"
    allennlp("evaluate", run / "model.tar.gz", run.parent / "first", "--output-file", scores)
    assert json.loads(scores.read_text())["full_negation_f1"] == 100


@pytest.fixture(scope="module")
def export(run):
    folder = run.parent / "export"
    main(["export", str(run / "model.tar.gz"), str(folder), "--int8", "none"])
    return folder


def test_an_older_release_refuses_the_export_by_its_version(export):
    settings = json.loads((export / "export.json").read_text("utf-8"))
    assert settings["format_version"] == 5
    assert settings["language"]["proclitics"] == ["l'", "n'"]


@pytest.mark.parametrize("kind", ["archive", "export"])
def test_the_model_reads_raw_text_in_its_language(kind, run, export):
    model = negation_parsing.load(export if kind == "export" else run / "model.tar.gz")
    document = model("Le chat dont je parle n'a rien. Ce geste est amoral.")
    assert model.language == "french"
    assert str(document) == "Le chat dont je parle {n'}[a rien].\nCe geste est {a}[moral]."
    assert "dont" in document.to_sentences()[0].tokens


def test_added_cues_are_tokenised_in_the_models_language(export):
    model = negation_parsing.load(export, cues=["dont"], barred_cues=["n'a"])
    document = model("Le chat dont je parle n'a rien.")
    assert [negation.cue[0].text for negation in document.negations] == ["dont"]


def test_spacy_uses_the_models_language(export):
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("negation_parsing", config={"model": str(export)})
    (negation,) = nlp("Le chat dont je parle n'a rien.")._.negations
    assert negation["cue"][0]["text"] == "n'"


def test_annotate_and_score_agree_on_a_brat_corpus(export, run, tmp_path, capsys):
    gold, system, language = run.parent / "first", tmp_path / "out.graph", tmp_path / "french.json"
    language.write_text(json.dumps(FRENCH), "utf-8")
    main(["annotate", str(export), str(gold), "-o", str(system), "--to", "graph"])
    capsys.readouterr()
    main(
        [
            "score",
            str(gold),
            str(system),
            "--language",
            str(language),
            "--json",
            "--suite",
            "official",
        ]
    )
    rows = json.loads(capsys.readouterr().out)["official"]["rows"]
    assert rows["full_negation"]["f1"] == 100


def test_a_table_has_the_languages_sentences(export, tmp_path):
    (tmp_path / "in.txt").write_text("Il pleut sans cesse. et il neige.", "utf-8")
    main(["annotate", str(export), str(tmp_path / "in.txt"), "-o", str(tmp_path / "out.csv")])
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        assert next(csv.DictReader(file))["sentence"] == "Il pleut sans cesse. et il neige."


def test_fine_tuning_keeps_the_learned_affixes(allennlp, run, tiny_overrides, tmp_path):
    overrides = tiny_overrides | {
        "dataset_reader.language": FRENCH | {"name": "french"},
        "train_data_path": write_brat(tmp_path / "more", [VALIDATION]),
        "validation_data_path": str(tmp_path / "more"),
        "model.start_from": str(run / "model.tar.gz"),
        "trainer.num_epochs": 1,
    }
    config = "training_configs/quickstart.jsonnet"
    allennlp("train", config, "-s", tmp_path / "run", "-o", json.dumps(overrides))
    model = load_archive(tmp_path / "run/model.tar.gz", "cpu")
    assert model.decoder.mapping.affixes.prefixes == ("a", "ir")
