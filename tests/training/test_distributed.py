import json

import torch

from negation_parsing import load
from negation_parsing.corpora import read_corpus
from negation_parsing.decoding.gate import learn_gate, read_gate
from negation_parsing.models.export.report import f1_columns


def test_two_workers_train_one_model_and_add_their_counts(allennlp, root, tiny_overrides, tmp_path):
    config, run = tmp_path / "two.jsonnet", tmp_path / "run"
    config.write_text(
        f"(import '{root}/training_configs/quickstart.jsonnet')"
        f" + (import '{root}/training_configs/profiles.libsonnet').distributed([-1, -1])"
    )
    # The profile's own parameter groups stay, since workers see other names than one process does.
    overrides = {key: value for key, value in tiny_overrides.items() if key != "trainer.optimizer"}
    overrides |= {
        "trainer.num_epochs": 5,
        "trainer.optimizer.lr": 4e-3,
        "trainer.optimizer.parameter_groups.0.1.lr": 3e-3,
    }
    allennlp("train", config, "-s", run, "-o", json.dumps(overrides))
    assert (run / "out_worker1.log").exists()
    (state,) = run.glob("training_state_*.th")
    groups = torch.load(state, weights_only=False)["optimizer"]["param_groups"]
    encoder = [name for name in torch.load(run / "best.th") if ".transformer." in name]
    assert (groups[0]["initial_lr"], len(groups[0]["params"])) == (3e-3, len(encoder))

    dev = read_corpus(root / "fixtures/sample#dev").sentences
    alone = f1_columns(dev, list(load(run / "model.tar.gz").annotate_sentences(dev)))
    together = json.loads((run / "metrics.json").read_text())
    assert alone == {name: together[f"best_validation_{name}"] for name in alone}
    assert alone["cue_f1"] > 50
    whole = learn_gate(read_corpus(root / "fixtures/sample#train"), ["negation"])
    gate = read_gate(run / "bundle")
    assert all(gate.admits([word]) for word in whole.cues)
