import json
import shutil

import torch

import negation_parsing


def record(text, key, cue, scope):
    spans = [
        [{"start": text.index(part), "end": text.index(part) + len(part)}] for part in (cue, scope)
    ]
    instance = {"cue": spans[0], "scope": spans[1]}
    return {"text": text, "negations": [], "speculations": []} | {key: [instance]}


def test_fine_tuning_on_another_language_and_phenomenon(
    allennlp, archive, tiny_overrides, tmp_path
):
    records = [
        record("Er ist arbeitslos.", "negations", "los", "Er ist arbeits"),
        record("Vielleicht regnet es.", "speculations", "Vielleicht", "regnet es"),
    ]
    corpus, parent = tmp_path / "german.jsonl", shutil.copy(archive, tmp_path)
    corpus.write_text("".join(json.dumps(record) + "\n" for record in records * 80))
    overrides = tiny_overrides | {
        "dataset_reader.phenomenon": "both",
        "dataset_reader.affixes": {"prefixes": ["un"], "suffixes": ["los"], "endings": []},
        "train_data_path": str(corpus),
        "validation_data_path": str(corpus),
        "model.start_from": parent,
        "model.encoder.model_name": "nobody/nothing",
        "trainer.no_grad": ["word_embeddings"],
        "trainer.validation_metric": "-loss",
    }
    run = tmp_path / "run"
    allennlp("train", "training_configs/quickstart.jsonnet", "-s", run, "-o", json.dumps(overrides))
    frozen = "encoder.transformer.embeddings.word_embeddings.weight"
    assert torch.equal(
        *(torch.load(folder / "best.th")[frozen] for folder in (run, archive.parent))
    )
    metrics = json.loads((run / "metrics.json").read_text())
    assert metrics["best_validation_speculation_full_negation_f1"] == 100
    assert {"not", "vielleicht"} <= set(json.loads((run / "bundle/gate.json").read_text())["cues"])

    (tmp_path / "model.tar.gz").unlink()
    document = negation_parsing.load(run / "model.tar.gz")(
        "Er ist arbeitslos. Vielleicht regnet es."
    )
    assert str(document) == "[Er ist arbeits]{los}.\n{Vielleicht} [regnet es].  (speculation)"
    assert document.is_speculated("regnet") and not document.is_negated("regnet")
    assert list(document.to_json()) == ["text", "negations", "speculations"]
