"""The real `allennlp train`, `evaluate` and `predict`."""

import json
import tarfile
import time

import pytest
import torch

from negation_parsing import load
from negation_parsing.corpora import read_corpus

SAMPLE_TEST = "fixtures/sample#test"


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def test_evaluate_and_score_agree(allennlp, cli, archive, root, tmp_path):
    scores, predictions = tmp_path / "scores.json", tmp_path / "predictions.jsonl"
    outputs = "--output-file", scores, "--predictions-output-file", predictions
    result = allennlp("evaluate", archive, SAMPLE_TEST, "--batch-size", 7, *outputs)
    assert "training split" not in result.stdout + result.stderr
    metrics = json.loads(scores.read_text())
    assert metrics.pop("loss") > 0 and metrics["cue_f1"] > 60
    suite = json.loads(cli("score", root / SAMPLE_TEST, predictions, "--json").stdout)["extended"]
    tokens, parts = suite["token_level"], suite["scope_level_a"]
    assert metrics == {
        "cue_token_f1": tokens["cue"]["f1"],
        "cue_f1": parts["cue"]["f1"],
        "scope_token_f1": tokens["scope_partial_cue_no_punct"]["f1"],
        "scope_f1": parts["scope_partial_cue_no_punct"]["f1"],
        "event_token_f1": tokens["event_partial_cue"]["f1"],
        "event_f1": parts["event_partial_cue"]["f1"],
        "full_negation_f1": parts["full_negation_no_punct"]["f1"],
    }


def test_an_archive_evaluates_on_every_real_corpus(allennlp, archive, corpora, tmp_path):
    names = "starsem-st-2012-data#dev", "bioscope/full_papers.xml#dev"
    names += ("SFU_Review_Corpus_Negation_Speculation#dev",)
    outputs = [tmp_path / f"{index}.json" for index in range(3)]
    inputs = ",".join(str(corpora / name) for name in names)
    result = allennlp("evaluate", archive, inputs, "--output-file", ",".join(map(str, outputs)))
    assert "dropped 4 sentences" in result.stdout + result.stderr
    assert all(json.loads(path.read_text())["cue_token_f1"] > 10 for path in outputs)


def test_evaluate_warns_of_the_training_split_and_refuses_unlabelled_text(
    allennlp, archive, tmp_path
):
    unlabelled = tmp_path / "raw.jsonl"
    unlabelled.write_text('{"text": "No."}\n')
    result = allennlp("evaluate", archive, f"fixtures/sample,{unlabelled}", fails=True)
    assert "include the training split" in result.stdout + result.stderr
    assert f"error: {unlabelled}:1: this sentence is unlabelled" in result.stderr


def test_predict(allennlp, archive, model, tmp_path):
    records = [
        {"id": 1, "text": "🙂 It didn’t work.\r\nIt was not new.", "note": None},
        {"sentence": "It is not here. Really."},
        {"tokens": ["It", "is", "not", "New York"]},
        {"text": " "},
        {"text": "They never came."},
    ]
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text("\r\n".join(map(json.dumps, records)), "utf-8-sig")
    allennlp("predict", archive, source, "--batch-size", 2, "--output-file", output)
    answers = read_lines(output)
    cues = [[found["cue"][0]["text"] for found in answer["negations"]] for answer in answers]
    assert cues == [["n’t", "not"], ["not"], ["not"], [], ["never"]]
    assert answers[0]["id"] == 1 and answers[0]["note"] is None
    assert answers[2]["text"] == "It is not New York"
    assert answers[4] == model(records[4]).to_json()


def test_predict_names_a_bad_line(allennlp, archive):
    result = allennlp("predict", archive, "-", input='{"text": "a"}\n{"txt": "b"}\n', fails=True)
    assert "input line 2" in result.stderr and "found 'txt'" in result.stderr


def test_predict_with_the_reader_takes_unlabelled_text(allennlp, archive, tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text('{"text": "Fine. It is not here."}\n')
    allennlp("predict", archive, source, "--use-dataset-reader", "--output-file", output)
    assert [(sentence.text, len(sentence.negations)) for sentence in read_corpus(output)] == [
        ("Fine.", 0),
        ("It is not here.", 1),
    ]


def test_a_killed_run_recovers_to_the_same_weights(
    allennlp, start_allennlp, archive, tiny_overrides, tmp_path
):
    """This also shows that the same seed gives the same result."""
    folder = tmp_path / "run"
    train = "train", "training_configs/quickstart.jsonnet", "-s", folder
    train += "-o", json.dumps(tiny_overrides)
    process, _ = start_allennlp(*train)
    while not (folder / "metrics_epoch_3.json").exists():
        assert process.is_alive()
        time.sleep(0.02)
    process.kill()
    process.join()
    assert not (folder / "model.tar.gz").exists()
    (folder / "model_state_e6_b0.th").write_bytes(b"PK half written")
    allennlp(*train, "--recover")
    unbroken, recovered = (torch.load(run / "best.th") for run in (archive.parent, folder))
    torch.testing.assert_close(recovered, unbroken, atol=0, rtol=0)


def test_a_terminated_run_leaves_a_whole_archive_with_its_gate_and_logs(
    start_allennlp, tiny_overrides, tmp_path
):
    overrides = tiny_overrides | {
        "trainer.num_epochs": 50,
        "trainer.callbacks": ["track_epoch_callback"],
        "tensorboard": True,
    }
    folder = tmp_path / "run"
    process, streams = start_allennlp(
        "train", "training_configs/quickstart.jsonnet", "-s", folder, "-o", json.dumps(overrides)
    )
    while not (folder / "metrics_epoch_1.json").exists():
        assert process.is_alive()
        time.sleep(0.02)
    process.terminate()
    process.join()
    assert process.exitcode == 143 and "Traceback" not in (streams / "err").read_text()
    with tarfile.open(folder / "model.tar.gz") as archive:
        assert {"bundle/tokenizer.json", "bundle/gate.json"} <= set(archive.getnames())
    assert load(folder / "model.tar.gz")("It is.").text == "It is."
    assert list(folder.glob("log/train/events.*"))


@pytest.mark.parametrize(
    "setting, value",
    [
        ("trainer.no_grad", ["no_such_weight"]),
        ("trainer.optimizer", {"type": "adam", "parameter_groups": [[["no_such_weight"], {}]]}),
    ],
)
def test_a_pattern_that_matches_no_weight_is_an_error(
    allennlp, tiny_overrides, tmp_path, setting, value
):
    overrides = json.dumps(tiny_overrides | {setting: value})
    config = "training_configs/quickstart.jsonnet"
    result = allennlp("train", config, "-s", tmp_path, "-o", overrides, fails=True)
    assert f"error: {setting}" in result.stderr
    assert "no_such_weight matches no weight" in result.stderr


def test_find_lr_draws_its_plot(allennlp, tiny_overrides, tmp_path):
    options = "-s", tmp_path, "-o", json.dumps(tiny_overrides), "--num-batches", 11
    allennlp("find-lr", "training_configs/quickstart.jsonnet", *options)
    assert (tmp_path / "lr-losses.png").read_bytes().startswith(b"\x89PNG")
