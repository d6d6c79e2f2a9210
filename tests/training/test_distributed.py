import json

from negation_parsing import load
from negation_parsing.corpora import read_corpus
from negation_parsing.decoding.gate import learn_gate, read_gate
from negation_parsing.export.report import f1_columns


def test_two_workers_train_one_model_and_add_their_counts(allennlp, root, tiny_overrides, tmp_path):
    config, run = tmp_path / "two.jsonnet", tmp_path / "run"
    config.write_text(
        f"(import '{root}/training_configs/quickstart.jsonnet')"
        f" + (import '{root}/training_configs/profiles.libsonnet').distributed([-1, -1])"
    )
    overrides = tiny_overrides | {"trainer.num_epochs": 5}
    allennlp("train", config, "-s", run, "-o", json.dumps(overrides))
    assert (run / "out_worker1.log").exists()

    dev = read_corpus(root / "fixtures/sample#dev").sentences
    alone = f1_columns(dev, list(load(run / "model.tar.gz").annotate_sentences(dev)))
    together = json.loads((run / "metrics.json").read_text())
    assert alone == {name: together[f"best_validation_{name}"] for name in alone}
    assert alone["cue_f1"] > 50
    whole = learn_gate(read_corpus(root / "fixtures/sample#train"), ["negation"])
    gate = read_gate(run / "bundle")
    assert all(gate.admits([word]) for word in whole.cues)
