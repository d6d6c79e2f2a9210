import json

import pytest
from allennlp.common import Params
from allennlp.data import DatasetReader

from negation_parsing import InputError, load, plugin  # noqa: F401
from negation_parsing.training import distillation


def read(teacher, raw_text, gold, **settings):
    settings |= {"teacher": str(teacher), "raw_text": list(map(str, raw_text))}
    reader = DatasetReader.from_params(Params({"type": "negation_distillation", **settings}))
    return [instance["sentences"].metadata for instance in reader.read(str(gold))]


def test_the_teacher_labels_each_new_sentence_once(archive, model, root, tmp_path, monkeypatch):
    gold = tmp_path / "gold.jsonl"
    gold.write_text('{"text": "It is not so.", "negations": []}')
    text = tmp_path / "text.txt"
    text.write_text("It is not so. The door did not open. The door did not open. It rained.")
    raw_text = [text, root / "fixtures/formats/treebank.conllu", root / "fixtures/formats/sfu"]
    first, *labelled = read(archive, raw_text, gold)
    assert not first.negations and first.tokens not in [sentence.tokens for sentence in labelled]
    assert [sentence.text for sentence in labelled[:2]] == [
        "The door did not open .",
        "It rained .",
    ]
    assert labelled[0].negations and len(labelled) > 6
    assert labelled == list(model.annotate_sentences(labelled))
    monkeypatch.setattr(distillation, "load_teacher", None)
    assert read(archive, raw_text, gold)[1:] == labelled


def test_the_teachers_gate_can_leave_sentences_out(archive, tmp_path):
    (gold := tmp_path / "gold.jsonl").write_text('{"text": "It is not so.", "negations": []}')
    (text := tmp_path / "text.txt").write_text("The door did not open. It was the door.")
    for gate, count in (True, 1), (False, 2), (True, 1):
        _, *labelled = read(archive, [text], gold, gate=gate)
        assert len(labelled) == count and labelled[0].negations


def test_long_sentences_can_be_left_out(archive, tmp_path):
    (gold := tmp_path / "gold.jsonl").write_text(
        '{"text": "It is not so at all.", "negations": []}'
    )
    (text := tmp_path / "text.txt").write_text("The door did not open. It did not open.")
    assert [len(sentence.tokens) for sentence in read(archive, [text], gold, max_tokens=5)] == [
        7,
        5,
    ]


@pytest.mark.parametrize("suffix", ["", "#dev", "#test"])
def test_held_out_text_is_refused(archive, root, suffix):
    with pytest.raises(InputError, match="put #train after"):
        read(archive, [f"{root}/fixtures/sample{suffix}"], root / "fixtures/formats/starsem.txt")


def test_a_student_learns_from_text_and_then_needs_no_teacher(
    allennlp, archive, root, tiny_overrides, tmp_path
):
    (gold := tmp_path / "gold.jsonl").write_text('{"text": "It rained.", "negations": []}')
    (teacher := tmp_path / "teacher.tar.gz").write_bytes(archive.read_bytes())
    overrides = tiny_overrides | {
        "train_data_path": str(gold),
        "validation_data_path": "fixtures/sample#dev",
        "dataset_reader.teacher": str(teacher),
        "dataset_reader.raw_text": ["fixtures/sample#train"],
        "data_loader.batch_sampler.cue_free_share": 1,
        "trainer.num_epochs": 3,
    }
    config, run = "training_configs/conandoyle_distilled.jsonnet", tmp_path / "run"
    allennlp("train", config, "-s", run, "-o", json.dumps(overrides))
    teacher.unlink()
    allennlp("evaluate", run / "model.tar.gz", "fixtures/sample#test")
    assert load(run)("The door did not open.").negations
    assert "not" in json.loads((run / "bundle/gate.json").read_text())["cues"]


def test_gold_without_events_does_not_deny_the_teachers(archive, root, tmp_path):
    gold = root / "fixtures/formats/bioscope.xml"
    sentences = read(archive, [f"{root}/fixtures/sample#train"], gold)
    assert sentences[0].events_unknown and not sentences[-1].events_unknown
