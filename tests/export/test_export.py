import json
import math
import pickle
import shutil
import subprocess
import sys
from collections import Counter

import onnx
import pytest
import spacy

from negation_parsing import InputError, load
from negation_parsing.cli import main
from negation_parsing.corpora import read_corpus
from negation_parsing.runtime.checksums import write_checksums


@pytest.fixture(scope="module")
def sample(root):
    return read_corpus(root / "fixtures/sample").sentences


@pytest.fixture(scope="module")
def exact(archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exact")
    assert main(["export", str(archive), str(folder), "--int8", "none", "--no-gate"]) == 0
    return folder


def operators(folder):
    graph = onnx.load(folder / "encoder.onnx", load_external_data=False).graph
    return Counter(node.op_type for node in graph.node)


def confidences(sentences):
    return [found.confidence for sentence in sentences for found in sentence.negations]


@pytest.mark.parametrize("gold_cues", [False, True])
def test_in_fp32_it_answers_as_the_archive_does(exact, model, sample, gold_cues):
    expected, found = (
        list(annotator.annotate_sentences(sample, gold_cues)) for annotator in (model, load(exact))
    )
    assert found == expected and len(confidences(found)) > 100
    assert confidences(found) == pytest.approx(confidences(expected), abs=2e-4)


def test_so_it_does_past_the_window_and_on_odd_words(exact, model):
    long = "the old pump did not start and " * 40
    texts = [long, "x" * 500 + " is not it", "", "No", {"tokens": ["\u200b", "not", "[SEP]", "é"]}]
    for expected, found in zip(model(texts), load(exact)(texts), strict=True):
        assert [(each.cue, each.scope, each.event) for each in found.negations] == [
            (each.cue, each.scope, each.event) for each in expected.negations
        ]


def test_the_graph_is_fused_and_has_8_bit_products(export, exact):
    assert operators(exact)["MultiHeadAttention"] == 2 and "Softmax" not in operators(exact)
    assert (operators(exact)["MatMul"], operators(exact)["MatMulIntegerToFloat"]) == (12, 0)
    assert (operators(export)["MatMul"], operators(export)["MatMulIntegerToFloat"]) == (0, 12)


def test_no_two_neighbouring_products_can_overflow_16_bits(export):
    graph = onnx.load(export / "encoder.onnx").graph
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    products = [node for node in graph.node if node.op_type == "MatMulIntegerToFloat"]
    matrices = [stored[node.input[1]].astype(int) for node in products]
    assert len(matrices) == 12
    for matrix in matrices:
        assert 127 * 255 * 0.99 < 255 * abs(matrix[::2] + matrix[1::2]).max() < 2**15


def test_the_report_says_what_changed(export, model, root):
    report = json.loads(export.with_name("report.json").read_text())
    before, after = report["scores"]["negation"].values()
    assert before == pytest.approx(after, abs=5) and after["cue_f1"] > 50
    dev = read_corpus(root / "fixtures/sample#dev").sentences
    pairs = zip(model.annotate_sentences(dev), load(export).annotate_sentences(dev), strict=True)
    same = [a == b for a, b in pairs if a.negations or b.negations]
    assert report["agreement"] == {"sentences": len(same), "same": sum(same)}
    assert sum(same) > 0.85 * len(same)
    assert report["gate"]["skipped"] > 0 and report["gate"]["kept"] == report["gate"]["instances"]


def test_an_answer_does_not_depend_on_the_batch(export, sample):
    texts = [sentence.text for sentence in sample]
    together = list(load(export)(texts))
    assert list(load(export, batch_size=1)(texts)) == together
    assert list(load(export, batch_size=37)(texts[::-1])) == together[::-1]


def test_a_fault_in_the_input_spares_the_batch_before_it(export):
    def texts():
        yield from ["It is not."] * 4
        raise OSError

    answers = []
    with pytest.raises(OSError):
        answers.extend(load(export, batch_size=4)(texts()))
    assert len(answers) == 4


def test_whoever_can_read_one_file_can_read_all(export):
    assert len({file.stat().st_mode for file in export.iterdir()}) == 1


def test_the_gate_can_be_switched_off(export, cli, tmp_path):
    shut = shutil.copytree(export, tmp_path / "shut")
    (shut / "gate.json").write_text('{"cues": ["never"], "edges": [], "harmless": []}')
    write_checksums(shut)
    assert not load(shut)("It is not here.").negations
    assert load(shut, gate=False)("It is not here.").negations
    assert (
        "{not}" in cli("annotate", shut, "--no-gate", "--to", "marked", input="It is not.").stdout
    )


def test_an_older_archive_learns_its_gate_from_text(archive, tmp_path, capsys):
    run = shutil.copytree(archive.parent, tmp_path / "run")
    (run / "bundle/gate.json").unlink()
    (tmp_path / "text.txt").write_text("It is not here. The pump is here.")
    assert main(["export", str(run), str(tmp_path / "open"), "--no-fusion"]) == 0
    assert "no gate" in capsys.readouterr().err and not (tmp_path / "open/gate.json").exists()
    assert load(tmp_path / "open")("It is not here.").negations
    arguments = str(run), str(tmp_path / "gated"), "--gate-text", str(tmp_path / "text.txt")
    assert main(["export", *arguments, "--int8", "most"]) == 0
    assert "will lose others" in capsys.readouterr().err
    assert json.loads((tmp_path / "gated/gate.json").read_text())["cues"] == ["not"]
    assert operators(tmp_path / "gated")["MatMul"] == 2


def test_annotating_imports_no_training_library(export):
    script = (
        "import sys; from negation_parsing.cli import main; main(sys.argv[1:]);"
        "assert not {'torch', 'allennlp', 'transformers', 'onnx'} & sys.modules.keys()"
    )
    command = [sys.executable, "-c", script, "annotate", export]
    answer = subprocess.check_output(command, input="It is not here.", text=True)
    assert json.loads(answer)["negations"][0]["cue"][0]["text"] == "not"


def test_spacy_runs_it_in_several_processes(export):
    nlp = spacy.blank("en")
    nlp.add_pipe("negation_parsing", config={"model": str(export)})
    assert nlp("It is not here.")._.negations[0]["cue"][0]["text"] == "not"
    docs = nlp.pipe(["It is not here.", "It is here."] * 4, n_process=2, batch_size=2)
    assert [len(doc._.negations) for doc in docs] == [1, 0] * 4
    assert pickle.loads(pickle.dumps(load(export)))("It is not here.").negations


@pytest.mark.parametrize(
    "name, change, cause",
    [
        ("export.json", lambda data: data.replace(b'version": 5', b'version": 99'), "upgrade"),
        ("export.json", lambda data: data[:40], "damaged"),
        ("encoder.weights", lambda data: data[:1000], "damaged"),
        ("negation.onnx", lambda data: data[:1000], "damaged"),
        ("tokenizer.json", lambda data: b"", "damaged"),
        ("gate.json", lambda data: b"[]", "damaged"),
    ],
)
@pytest.mark.parametrize("has_checksums", [True, False])
def test_a_damaged_export_is_named(export, tmp_path, name, change, cause, has_checksums):
    folder = shutil.copytree(export, tmp_path / "broken")
    if not has_checksums:
        (folder / "SHA256SUMS").unlink()
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    with pytest.raises(InputError, match=f"broken: .*{cause}"):
        load(folder)


def test_weights_that_are_half_zeros_are_refused(export, tmp_path):
    weights = shutil.copytree(export, tmp_path / "broken") / "encoder.weights"
    whole = weights.read_bytes()
    weights.write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\0"))
    with pytest.raises(InputError, match="encoder.weights does not match its checksum"):
        load(weights.parent)


def test_an_export_may_be_made_of_symbolic_links(export, tmp_path):
    """As in a store of files by content, each lies in its own folder under another name."""
    linked = tmp_path / "linked"
    linked.mkdir()
    for number, file in enumerate(export.iterdir()):
        stored = tmp_path / str(number) / "content"
        stored.parent.mkdir()
        shutil.copy(file, stored)
        (linked / file.name).symlink_to(stored)
    assert (linked / "encoder.weights").is_symlink()
    text = "He was not happy."
    assert load(linked)(text).to_json() == load(export)(text).to_json()


def test_a_lost_gate_is_noticed(export, tmp_path):
    folder = shutil.copytree(export, tmp_path / "broken")
    (folder / "gate.json").unlink()
    with pytest.raises(InputError, match="gate.json is missing"):
        load(folder)


def test_an_older_export_without_checksums_loads(export, tmp_path):
    folder = shutil.copytree(export, tmp_path / "older")
    (folder / "SHA256SUMS").unlink()
    expected = load(export)("It is not here.").negations
    assert expected and load(folder)("It is not here.").negations == expected


def test_the_embeddings_have_8_bits_too(export, exact):
    def type_of_largest(folder):
        graph = onnx.load(folder / "encoder.onnx", load_external_data=False).graph
        return max(graph.initializer, key=lambda tensor: math.prod(tensor.dims)).data_type

    assert type_of_largest(export) == onnx.TensorProto.INT8
    assert type_of_largest(exact) == onnx.TensorProto.FLOAT


def test_mistakes_leave_nothing(export, archive, ud_archive, root, tmp_path, capsys):
    out = tmp_path / "out"
    for arguments, cause in [
        ((export, out), "an export already"),
        ((archive, export), "already exists"),
        ((ud_archive, out), "does not mark negation"),
        ((archive, out, "--dev", root / "fixtures/formats/unlabelled.txt"), "unlabelled"),
        ((archive, out, "--gate-text", tmp_path / "none.txt"), "no such file"),
    ]:
        assert main(["export", *map(str, arguments)]) == 1
        assert cause in capsys.readouterr().err and not any(tmp_path.iterdir())
    with pytest.raises(InputError, match="runs on the CPU"):
        load(export, device="cuda:0")
