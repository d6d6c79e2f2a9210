"""`run` and `rerun`, on a tiny encoder and the sample in each corpus's place."""

import json
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

import negation_parsing
from benchmarks import recorded_runs
from benchmarks.evaluations import CORPORA
from benchmarks.papers import candidates
from benchmarks.papers.best_scores import ERROR_GROUPS
from benchmarks.results_folder import COMMITTED_RESULTS
from benchmarks.training.rerun import SOURCES
from benchmarks.training.self_training import provide_pseudo_labelled_text
from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.formats import jsonl
from negation_parsing.scoring import score
from negation_parsing.scoring.breakdown import ERROR_KINDS
from negation_parsing.training.recipes import runs

SELF_TRAINING = "training_configs/hybrid/lesson.jsonnet"


@pytest.fixture(scope="module")
def data(root, treebank, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for corpus in {evaluation.corpus for evaluation in CORPORA.values()}:
        shutil.copytree(root / "fixtures/sample", corpus.replace("$NEGATION_DATA", str(folder)))
    (folder / "UD_English-EWT").mkdir()
    for split in "train", "dev", "test":
        shutil.copyfile(treebank, folder / f"UD_English-EWT/en-{split}.conllu")
    return folder


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    """Shared, so that the hybrid's tests train it once."""
    return tmp_path_factory.mktemp("weights")


@pytest.fixture
def train_hybrid(benchmark, data, weights, tiny_encoder):
    overrides = {
        "model.encoder.model_name": str(tiny_encoder),
        "model.scorer.hidden_dim": 32,
        "model.bfloat16": False,
        "trainer.num_epochs": 1,
        "trainer.no_grad": [],
        "trainer.optimizer.parameter_groups": [],
        "trainer.optimizer.lr": 4e-3,
    }
    options = "--runs", weights, "--overrides", overrides
    return lambda *words: benchmark(*words, *options, NEGATION_DATA=data).stdout


@pytest.fixture
def raw_text(root, tmp_path):
    """Three sentences of fiction, and a copy of one from the corpus's test split."""
    copied = next(filter(lambda each: each.negations, read_corpus(root / "fixtures/sample#test")))
    fiction = tmp_path / "text/fiction"
    fiction.mkdir(parents=True)
    story = "The miller did not sing. It rained all day. The miller's cat was never hungry."
    (fiction / "story.txt").write_text(f"{story}\n\n{' '.join(copied.tokens)}\n")
    return fiction.parent


def test_a_rerun_says_its_cost_and_then_prints_the_new_table(train_hybrid, weights, root):
    fiction = read_corpus(root / "fixtures/sample#train").sentences[:5]
    (weights / "data").mkdir(exist_ok=True)
    with (weights / "data/taught_conandoyle.jsonl").open("w") as stream:
        jsonl.write(fiction, stream)
    output = train_hybrid("rerun", "best", "--only", "hybrid_conandoyle_seed1")
    assert output.startswith("Models to train: 2. Recorded time: ")
    plain, given = (
        recorded_runs.read_run(weights / f"results/best_{row}_seed1")
        for row in ("conandoyle", "sherlock_gold_cues")
    )
    before, after = output.split("As recorded:")[1].split("Rerun")
    assert "| SFU Review |" in before and "| SFU Review |" not in after
    assert f"**{plain['test_as_published']['full_negation_f1']:.2f}**" in after
    assert (plain["gold_cues"], given["gold_cues"]) == (False, True)
    assert given["test"]["cue_f1"] == given["dev"]["cue_f1"] == 100 > plain["test"]["cue_f1"] > 0
    assert plain["pretraining"]["config"] == SELF_TRAINING
    assert plain["pretraining"]["taught_sentences"] == len(fiction)
    model = negation_parsing.load(weights / "hybrid_conandoyle_seed1")
    dev = read_corpus(root / "fixtures/sample#dev")
    scores = score(dev, list(model.annotate_sentences(dev)), as_published=True)
    assert plain["dev_measure"] == scores.figures["scope_level_a"]["full_negation_no_punct"]["f1"]


def test_a_hybrid_config_is_recorded_once_though_it_does_not_validate(
    train_hybrid, results, data, root, monkeypatch
):
    config, record = (
        "training_configs/hybrid/conandoyle_pretrained.jsonnet",
        results / "hybrid_conandoyle_pretrained_seed1",
    )
    assert "cue_f1" in train_hybrid("run", config, "--dev-only") and not results.exists()
    assert f"{record.name}: done" in train_hybrid("run", config)
    run = recorded_runs.read_run(record)
    assert run["corpus"] == CORPORA["conandoyle"].corpus and run["dev"]["cue_f1"] > 0
    monkeypatch.setenv("NEGATION_DATA", str(data))
    rebuilding = [sys.executable, "-m", "benchmarks", "rebuild", record, results / "out.txt"]
    subprocess.run(rebuilding, cwd=root, check=True)
    gold, rebuilt = read_corpus(root / "fixtures/sample#test"), read_corpus(results / "out.txt")
    assert recorded_runs.scores(gold, rebuilt.sentences, as_published=False) == run["test"]
    assert train_hybrid("run", config) == f"Models to train: 0.\n{record.name}: recorded\n"


def test_the_ablation_records_dev_alone(train_hybrid, results):
    train_hybrid("run", "ablation", "--only", "parser_sfu_seed1")
    run = json.loads((results / "ablation/parser_sfu_seed1.json").read_text())
    assert set(run["rows"]["sfu"]) == {"dev", "dev_measure"} and "pretraining" not in run


def test_a_candidate_records_dev_alone(train_hybrid, results):
    train_hybrid("run", "candidates", "--only", "hybrid_conandoyle_base_seed1")
    run = json.loads((results / "candidates/conandoyle_base_seed1.json").read_text())
    assert list(run["rows"]) == ["conandoyle", "sherlock_gold_cues"]
    assert set(run["rows"]["conandoyle"]) == {"dev", "dev_measure"} and "test" not in run


def test_the_pretrained_candidate_starts_from_converted_corpora(train_hybrid, results):
    train_hybrid("run", "candidates", "--only", "hybrid_conandoyle_pretrained_seed1")
    run = json.loads((results / "candidates/conandoyle_pretrained_seed1.json").read_text())
    assert run["pretraining"]["settings"]["dataset_reader"]["scheme"] == "sherlock"


def test_teachers_label_raw_text_for_a_student_but_no_sentence_of_the_corpus(
    train_hybrid, raw_text, results, root, tmp_path, monkeypatch
):
    labels = tmp_path / "labels.jsonl.xz"
    train_hybrid("teach", "conandoyle", "--text", raw_text, "-o", labels)
    record = json.loads((tmp_path / "labels.jsonl.xz.json").read_text())
    assert not results.exists()
    assert record["sentences"] == 3 and record["rows"]["conandoyle"]["dev_measure"] > 0
    monkeypatch.setattr(candidates, "labels_of", lambda corpus: labels)
    provide_pseudo_labelled_text(root / SELF_TRAINING, raw_text, tmp_path)
    taught = read_corpus(tmp_path / "data/taught_conandoyle.jsonl").sentences
    assert len(taught) == record["with_a_majority"]
    cues = {piece.text for each in taught for found in each.negations for piece in found.cue}
    assert "not" in cues
    assert all(found.target is None for each in taught for found in each.negations)


def test_self_training_needs_the_text_that_was_labelled(benchmark, raw_text, tmp_path):
    command = "run", SELF_TRAINING, "--runs", tmp_path / "runs"
    assert "name its folder with --text" in benchmark(*command, fails=True).stderr
    refusal = benchmark(*command, "--text", raw_text, fails=True).stderr
    assert "none of the sentences that the teachers labelled" in refusal


def test_a_rerun_without_the_raw_text_is_refused_before_anything_trains(benchmark, tmp_path):
    done = benchmark("rerun", "best", "--runs", tmp_path / "runs", fails=True)
    assert "name its folder with --text" in done.stderr and "sfu" not in done.stdout


def test_other_teachers_cannot_replace_the_stored_labels(benchmark, raw_text):
    options = "--text", raw_text, "--overrides", {"trainer.num_epochs": 1}
    refusal = benchmark("teach", "conandoyle", *options, fails=True).stderr
    assert "changes the teachers" in refusal


def test_a_chosen_candidate_is_both_compared_on_dev_and_tested(benchmark):
    name = "hybrid_conandoyle_seed1"
    output = benchmark("run", "best", "candidates", "--only", name, "--list").stdout
    assert output.count(f"{name}: to do") == 2


def test_the_parser_is_trained_first_and_every_test_is_recorded(
    benchmark, results, tiny_encoder, data, root, tmp_path
):
    small = shutil.copytree(data, tmp_path / "data")
    for split in small.rglob("*.txt"):
        shutil.copyfile(root / "fixtures/formats/starsem.txt", split)
    overrides = {
        "model.encoder": {"model_name": str(tiny_encoder)},
        "trainer.num_epochs": 1,
        "trainer.learning_rate_scheduler": None,
        "trainer.optimizer.lr": 4e-3,
    }
    name = "thesis_sfu_direct_ud_seed2"
    options = "--only", name, "--overrides", overrides, "--runs", tmp_path / "runs"
    output = benchmark("run", "thesis", *options, NEGATION_DATA=small).stdout
    assert output.startswith("Models to train: 2. With no recorded time: 2.")
    assert sorted(record.name for record in results.iterdir()) == [name, "thesis_ud_seed1"]
    assert "LAS" in recorded_runs.read_run(results / "thesis_ud_seed1")["test"]
    run = recorded_runs.read_run(results / name)
    assert run["seed"] == 2 and str(tmp_path / "runs") not in json.dumps(run)
    assert run["dev_by_epoch"] == [run["dev"]["full_negation_f1"]]
    assert list(run["other_tests"]) == ["reannotated", "bioscope_abstracts", "bioscope_papers"]
    for label in run["other_tests"]:
        assert (results / name / f"test_predictions.{label}.jsonl").exists()


def test_what_is_recorded_or_taken_is_skipped_and_a_failure_stops_no_other_run(benchmark, results):
    for name in "minilm_sfu_nested_seed1", "conandoyle_nested_seed1":
        shutil.copytree(COMMITTED_RESULTS / "sfu_minilm_seed1", results / name)
    only = "--only", "minilm_sfu_nested_*", "conandoyle_nested_seed1", "conandoyle_negbert_seed1"
    with FileLock(results / "conandoyle_negbert_seed1.lock"):
        done = benchmark("run", "cpu", *only, "--runs", results, fails=True)
    assert done.stdout.splitlines()[1:] == [
        "minilm_sfu_nested_seed1: failed",
        "conandoyle_nested_seed1: recorded",
        "conandoyle_negbert_seed1: another runner has it",
    ]
    assert "its weights are gone" in done.stderr


def test_the_cost_is_that_of_the_recorded_runs_and_asking_for_it_writes_nothing(
    benchmark, tmp_path
):
    output = benchmark("rerun", "yoshida", "--cost", "--runs", tmp_path / "runs").stdout
    records = sorted(COMMITTED_RESULTS.glob("yoshida_*_seed*"))
    hours = sum(recorded_runs.read_run(record)["wall_seconds"] for record in records) / 3600
    cost, *lines = output.splitlines()
    assert f"train: {len(records)}. Recorded time: {hours:.1f} hours" in cost
    assert sorted(lines) == [f"{record.name}: to do" for record in records]
    assert not any(tmp_path.iterdir())


def test_the_docs_name_every_table_that_can_be_rerun(root):
    docs = "".join(page.read_text("utf-8") for page in root.glob("docs/**/*.md"))
    assert [name for name in SOURCES if f"`{name}`" not in docs] == []


@pytest.mark.parametrize(
    "words, message",
    [
        (["nothing"], "neither a config nor"),
        (["cpu", "--only", "nothing"], "matches none"),
        (["cpu", "--name", "mine"], "one config and one seed"),
        (["cpu", "--overrides", {"trainer.num_epochs": 1}], "changes the experiments"),
    ],
)
def test_mistakes_are_refused(benchmark, words, message):
    assert message in benchmark("run", *words, "--list", fails=True).stderr


def test_a_run_is_not_reused_once_its_config_has_changed(tmp_path, monkeypatch):
    config, folder = tmp_path / "a.jsonnet", tmp_path / "run"
    monkeypatch.setattr(runs, "allennlp", lambda *_: ["mkdir", folder, "--"])
    monkeypatch.chdir(tmp_path)
    config.write_text("{epochs: 1}")
    first = runs.train(config, {}, folder)
    assert runs.train(config, {}, folder) == first
    config.write_text("{epochs: 2}")
    with pytest.raises(negation_parsing.InputError, match="has changed"):
        runs.train(config, {}, folder)


def test_a_resumed_run_records_what_changed(tmp_path, monkeypatch):
    config, folder = tmp_path / "a.jsonnet", tmp_path / "run"
    config.write_text("{}")
    checkpoint_then_fail = f"mkdir -p {folder}; touch {folder}/training_state_e1_b0.th; false"
    monkeypatch.setattr(runs, "allennlp", lambda *_: ["sh", "-c", checkpoint_then_fail])
    for threads in "1", "1", "3", "3":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        with pytest.raises(negation_parsing.InputError, match="training failed"):
            runs.train(config, {}, folder)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setattr(runs, "allennlp", lambda *_: ["true"])
    training = runs.train(config, {}, folder)
    assert training["threads"] == 1
    assert training["resumed_with"] == [{"threads": 3}, {"threads": 2}]
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    assert runs.train(config, {}, folder) == training


def test_the_error_table_has_every_kind_of_error():
    assert sorted(sum(ERROR_GROUPS.values(), ())) == sorted(ERROR_KINDS)


def test_a_syntax_trial_starts_from_its_own_parser_and_leaves_test_unseen(
    benchmark, data, weights, tiny_encoder, results
):
    overrides = {"model.encoder.model_name": str(tiny_encoder), "trainer.num_epochs": 1}
    options = "--only", "high_rate_seed1", "--runs", weights, "--overrides", overrides
    benchmark("run", "syntax-trials", *options, NEGATION_DATA=data)
    run = json.loads((results / "syntax_trials/high_rate_seed1.json").read_text())
    assert "cue_f1" in run["dev"] and "dev_las" in run["pretraining"] and "test" not in run
    config = json.loads((weights / "high_rate_seed1/config.json").read_text())
    assert config["model"]["start_from"] == "$NEGATION_RUNS/high_rate_parser"
