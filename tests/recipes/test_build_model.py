import json
import os
import re
import shutil

import pytest

import negation_parsing
from negation_parsing.cli import main
from negation_parsing.corpora import read_corpus
from negation_parsing.training.recipes import large
from negation_parsing.training.recipes.build import Build
from negation_parsing.training.recipes.label_file import Labels
from negation_parsing.training.recipes.public_data import CHIA_FILE, PHEE_FILE
from negation_parsing.training.recipes.raw_text import RawSentence

# So common a sentence that self-training has labels for it.
PSEUDO_LABELLED = RawSentence.of("I cannot.", "fiction")


@pytest.fixture
def small_inputs(root, tmp_path):
    """The sample corpus stands in for ConanDoyle-neg, and all its splits for the raw text."""
    data, text = tmp_path / "data", tmp_path / "text"
    shutil.copytree(root / "fixtures/sample", data / "starsem-st-2012-data/cd-sco/corpus")
    lines = [sentence.text for sentence in read_corpus(str(root / "fixtures/sample"))]
    for path, content in {
        data / CHIA_FILE: "sentence,concept,concept_start,concept_end,cue,cue_start,cue_end,label\n"
        "Adults without asthma,asthma,15,21,without,7,14,N\n",
        data / PHEE_FILE: "",
        text / "stories/all.txt": "\n\n".join(lines),
        text / "sources.tsv": "domain\tcredit\tlicence\nstories\tA. Writer\tCC0-1.0\n",
    }.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, "utf-8")
    return text, os.environ | {"NEGATION_DATA": str(data)}


def short_build(recipe, folder, text, encoder, more_overrides=()):
    overrides = {
        "model.encoder.model_name": str(encoder),
        "trainer.num_epochs": 1,
        "data_loader.batches_per_epoch": 30,
        "data_loader.batch_sampler.batch_size": 16,
        "dataset_reader.max_instances": 2000,
        **dict(more_overrides),
    }
    options = ["--no-download", "--text", text, "--overrides", json.dumps(overrides)]
    return ["build-model", recipe, folder, *options]


def test_the_packaged_recipe_builds_a_model_and_a_rerun_repeats_nothing(
    cli, root, tiny_encoder, small_inputs, tmp_path
):
    text, environment = small_inputs
    folder = tmp_path / "build"
    command = short_build("packaged", folder, text, tiny_encoder)
    output = cli(*command, env=environment).stdout
    assert output.index("hours") < output.index("== Train")

    model = negation_parsing.load(folder / "model")
    assert model("It is not.").status("It").other_person is not None
    card = (folder / "model/MODEL_CARD.md").read_text("utf-8")
    assert "| stories | A. Writer | CC0-1.0 |" in card
    assert "| none stated |" in card
    assert "by a vote" not in card and not (folder / "lesson").exists()
    labelled = Labels.read(folder / "labels.jsonl.xz").rows.keys()
    keys = {
        split: {
            RawSentence.of(sentence.text, "").key
            for sentence in read_corpus(f"{root}/fixtures/sample#{split}")
        }
        for split in ("train", "test")
    }
    assert labelled & keys["train"] and not labelled & keys["test"]

    weights = [*folder.glob("*/best.th"), folder / "model/vectors.npy"]
    before = [path.stat().st_mtime_ns for path in weights]
    cli(*command, env=environment)
    assert [path.stat().st_mtime_ns for path in weights] == before

    (text / "more.txt").write_text("Nothing else was said.")
    assert "name another folder" in cli(*command, env=environment, fails=True).stderr


def test_the_same_recipe_builds_a_model_for_a_users_own_language(cli, root, tiny_encoder, tmp_path):
    shutil.copytree(root / "training_configs", tmp_path / "training_configs")
    shutil.copytree(root / "fixtures/french", tmp_path / "fixtures/french")
    guide = (root / "docs/guide/other-languages.md").read_text("utf-8")
    for config in re.findall(r"```jsonnet\n(.*?)```", guide, re.DOTALL):
        (tmp_path / config.split()[1]).write_text(config, "utf-8")
    (tmp_path / "french.json").write_text(re.search(r"```json\n(.*?)```", guide, re.DOTALL)[1])
    (tmp_path / "text").mkdir()
    for split in "train/phrases1.txt", "test/phrases.txt":
        shutil.copy(root / "fixtures/french" / split, tmp_path / "text")
    command = short_build("packaged", "build", "text", tiny_encoder)
    cli(*command, "--language", "training_configs/packaged_french.jsonnet", cwd=tmp_path)

    model = negation_parsing.load(tmp_path / "build/model")
    assert (
        model.language == "french" and model("Il ne dort pas.").status("dort").negated is not None
    )
    assert "english" in model("The weather was lovely throughout the week.").unread_because
    assert "| french | Negation cues |" in (tmp_path / "build/model/MODEL_CARD.md").read_text(
        "utf-8"
    )
    learned = "".join(path.read_text("utf-8") for path in tmp_path.glob("build/data/*.jsonl"))
    test = (root / "fixtures/french/test/phrases.txt").read_text("utf-8").splitlines()
    assert not [sentence for sentence in test if sentence in learned]


@pytest.fixture
def one_pseudo_label(monkeypatch, tmp_path):
    """The stored labels of one sentence stand in for all, since the tests have no fiction."""
    labels = Labels.read(large._PSEUDO_LABELS)
    labels.rows = {PSEUDO_LABELLED.key: labels.rows[PSEUDO_LABELLED.key]}
    labels.write(tmp_path / "lesson.jsonl.xz")
    monkeypatch.setattr(large, "_PSEUDO_LABELS", tmp_path / "lesson.jsonl.xz")


def test_the_large_model_goes_on_from_self_training_on_the_text_that_has_labels(
    monkeypatch, one_pseudo_label, tiny_encoder, small_inputs, tmp_path
):
    text, environment = small_inputs
    folder = tmp_path / "build"
    monkeypatch.setenv("NEGATION_DATA", environment["NEGATION_DATA"])
    monkeypatch.setenv("NEGATION_RUNS", str(folder))
    (text / "stories/more.txt").write_text(
        f"{PSEUDO_LABELLED.text}\n\nNo zebra has read this.", "utf-8"
    )
    overrides = {"data_loader.batches_per_epoch": 10, "dataset_reader.affixes.prefixes": ["un"]}
    assert main(list(map(str, short_build("large", folder, text, tiny_encoder, overrides)))) == 0

    (labelled,) = read_corpus(str(folder / "data/lesson.jsonl"))
    assert (labelled.text, len(labelled.negations)) == (PSEUDO_LABELLED.text, 1)
    config = json.loads((folder / "large/config.json").read_bytes())
    assert config["model"]["start_from"] == "$NEGATION_RUNS/lesson/model.tar.gz"
    scores = json.loads((folder / "model/scores.json").read_bytes())
    assert (list(scores["trainings"]), scores["sentences"]["taught"]) == (["lesson", "large"], 1)
    assert "by a vote" in (folder / "model/MODEL_CARD.md").read_text("utf-8")


def test_a_sentence_that_has_labels_by_chance_is_too_little_to_self_train_on(tmp_path, capsys):
    assert large.self_training_text(Build("large", tmp_path), [PSEUDO_LABELLED]) == []
    assert "has 1 of" in capsys.readouterr().out


@pytest.mark.parametrize(
    "config, progress, fiction",
    [
        ("large", "finished", []),
        ("large", "checkpoint", []),
        ("large", "nothing saved", [PSEUDO_LABELLED]),
        ("large_taught", "checkpoint", [PSEUDO_LABELLED]),
    ],
)
def test_a_build_that_saved_anything_goes_on_as_it_began(
    config, progress, fiction, one_pseudo_label, tmp_path
):
    log = {"config": f"recipes/{config}.jsonnet", "finished": progress == "finished"}
    (tmp_path / "large.json").write_text(json.dumps(log))
    (tmp_path / "large").mkdir()
    if progress == "checkpoint":
        (tmp_path / "large/training_state_e1_b0.th").touch()
    assert large.self_training_text(Build("large", tmp_path), [PSEUDO_LABELLED]) == fiction


def test_a_model_to_start_from_replaces_self_training(one_pseudo_label, tmp_path):
    build = Build("large", tmp_path, overrides={"model.start_from": "mine.tar.gz"})
    assert large.self_training_text(build, [PSEUDO_LABELLED]) == []


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["packaged"], "name a folder with --text"),
        (["packaged", "--text", "nowhere"], "not a folder of raw text"),
        (["large", "--labels", "labels.xz"], "has no teacher"),
        (["large", "--overrides", "[1]"], "takes a JSON object"),
    ],
)
def test_mistakes_get_one_message(cli, tmp_path, arguments, cause):
    assert cause in cli("build-model", *arguments, cwd=tmp_path, fails=True).stderr


def test_the_cost_alone_does_nothing(cli, tmp_path):
    assert "core" in cli("build-model", "large", "--cost", cwd=tmp_path).stdout
    assert not list(tmp_path.iterdir())
