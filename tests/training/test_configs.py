import json
import re
from functools import cache
from pathlib import Path

import _jsonnet
import pytest
import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.data import DatasetReader
from allennlp.training.learning_rate_schedulers import LearningRateScheduler

from negation_parsing import Negation, Piece, Sentence, plugin  # noqa: F401
from negation_parsing.corpora import read_corpus
from negation_parsing.modules.augmentation import SpellingNoise
from negation_parsing.training.sampler import NegationBatchSampler

ROOT = Path(__file__).resolve().parents[2]
CONFIGS = sorted(
    path.relative_to(ROOT).as_posix()
    for path in ROOT.glob("training_configs/**/*.jsonnet")
    # `learn` fills in this one's model and data, so that command's tests run it.
    if path.name != "learn.jsonnet"
)


@cache
def as_json(config):
    return json.dumps(Params.from_file(ROOT / config).as_dict(quiet=True))


def build(config, tiny_encoder, folder, ud_archive=None, teacher=None):
    """The config's trainer, on a few small sentences and a tiny encoder."""
    text = as_json(config)
    for pattern, stand_in in (
        (r"\$NEGATION_RUNS/data/[^\"]+", ROOT / "fixtures/formats/starsem.txt"),
        (r"\$NEGATION_RUNS/\w*ud_[^\"]+", ud_archive),
        (r"\$NEGATION_RUNS/[^\"]+", teacher),
        (r"\$NEGATION_DATA/UD_[^\"]+", ROOT / "fixtures/formats/treebank.conllu"),
        (r"(\$NEGATION_DATA|/)[^\"]+#(train|dev)", ROOT / "fixtures/formats/starsem.txt"),
    ):
        text = re.sub(pattern, str(stand_in), text)
    settings = json.loads(text)
    if "word_pieces" in settings["model"]:
        settings["model"]["word_pieces"] = str(tiny_encoder)
    else:
        settings["model"]["encoder"]["model_name"] = str(tiny_encoder)
    for scorer in "scorer", "syntax_scorer":
        settings["model"].get(scorer, {})["hidden_dim"] = 16
    for key in "random_seed", "numpy_seed", "pytorch_seed", "include_in_archive", "evaluation":
        settings.pop(key, None)
    return TrainModel.from_params(Params(settings), serialization_dir=folder, local_rank=0).trainer


@pytest.mark.parametrize("config", CONFIGS)
def test_every_config_builds_and_has_a_loss(config, tiny_encoder, ud_archive, archive, tmp_path):
    trainer = build(config, tiny_encoder, str(tmp_path), ud_archive, archive)
    losses = [trainer.model(**batch)["loss"].item() for batch in trainer.data_loader]
    assert losses and all(0 < loss < 100 for loss in losses)


def test_the_thesis_rate_peaks_after_one_epoch(tiny_encoder, tmp_path):
    trainer = build(
        "training_configs/thesis/conandoyle_nested.jsonnet", tiny_encoder, str(tmp_path)
    )
    rates = []
    for step in range(1, 300):
        trainer._learning_rate_scheduler.step_batch(step)
        rates.append(trainer.optimizer.param_groups[0]["lr"])
    assert max(rates) == pytest.approx(4e-5) and rates.index(max(rates)) + 1 == 114


@pytest.mark.parametrize(
    "settings, steps_per_epoch, peak",
    [({}, 24, 7), ({}, 240, 72), ({"warmup_share": 0.5}, 24, 36), ({"warmup_steps": 1}, 24, 1)],
)
def test_the_profiles_warm_up_fits_the_run(settings, steps_per_epoch, peak):
    profile = f"(import '{ROOT}/training_configs/profiles.libsonnet').cpu({{train: '', dev: ''}})"
    trainer = json.loads(_jsonnet.evaluate_snippet("config", profile))["trainer"]
    optimizer = torch.optim.SGD([torch.zeros(1)], lr=1)
    schedule = LearningRateScheduler.from_params(
        Params(trainer["learning_rate_scheduler"] | settings),
        optimizer=optimizer,
        num_epochs=3,
        num_steps_per_epoch=steps_per_epoch,
    )
    rates = []
    for step in range(3 * steps_per_epoch + 1):
        schedule.step_batch(step)
        rates.append(optimizer.param_groups[0]["lr"])
    assert (rates[0], rates.index(1), rates[-1]) == (0, peak, 0)


def test_a_recorded_runs_config_keeps_its_warm_up():
    compared = 0
    for record in ROOT.glob("benchmarks/results/*/config.json"):
        run = json.loads(record.with_name("run.json").read_text())
        if (config := run.get("config")) in CONFIGS:
            then, now = json.loads(record.read_text()), json.loads(as_json(config))
            key = "learning_rate_scheduler"
            assert now["trainer"].get(key) == then["trainer"].get(key), config
            compared += 1
    assert compared


def test_bioscope_gets_no_spelling_noise():
    configs = [config for config in CONFIGS if "bioscope" in config]
    assert configs and not any(json.loads(as_json(name))["model"].get("noise") for name in configs)


def test_a_share_of_the_training_data_leaves_dev_whole(corpora, monkeypatch):
    monkeypatch.setenv("NEGATION_DATA", str(corpora))
    settings = json.loads(as_json("training_configs/minilm/conandoyle_nested_quarter_ud.jsonnet"))
    training, validation = (
        DatasetReader.from_params(Params(settings[key]))
        for key in ("dataset_reader", "validation_dataset_reader")
    )
    assert len(list(training.read(settings["train_data_path"]))) == 911
    assert len(list(validation.read(settings["train_data_path"]))) == 3644


def test_no_config_trains_on_dev_or_test():
    for config in CONFIGS:
        settings = json.loads(as_json(config))
        paths = settings["train_data_path"]
        paths = [paths] if isinstance(paths, str) else paths
        for path in paths + settings["dataset_reader"].get("raw_text", []):
            # The build recipes write the files in that folder, which have no splits.
            assert path.endswith("#train") or path.startswith("$NEGATION_RUNS/data/")


@pytest.mark.parametrize("name", ["conandoyle", "bioscope", "sfu", "graph_conll", "jsonl", "brat"])
def test_every_reader_takes_a_mapping_and_any_format(name):
    reader = DatasetReader.from_params(Params({"type": name, "mapping": "direct"}))
    assert len(list(reader.read(ROOT / "fixtures/sample#dev"))) == 80


def test_the_sampler_rotates_through_cue_free_sentences():
    instances = list(
        DatasetReader.by_name("negation_corpus")().read(ROOT / "fixtures/sample#train")
    )
    with_cue = {
        i for i, instance in enumerate(instances) if instance["sentences"].metadata.negations
    }
    sampler = NegationBatchSampler(16, cue_free_share=0.25)
    seen = set()
    for _ in range(4):
        batches = sampler.get_batch_indices(instances)
        epoch = [index for batch in batches for index in batch]
        assert len(batches) == sampler.get_num_batches(instances)
        assert with_cue < set(epoch) and len(set(epoch)) == len(epoch) < len(instances)
        seen.update(epoch)
    assert len(seen) == len(instances)


def test_the_sampler_can_keep_every_hard_negative():
    reader = DatasetReader.by_name("negation_corpus")()
    negated = Sentence(("It", "is", "not"), (Negation((Piece(2, "not"),)),))
    plain = [Sentence(("Not", "only", "that")), *[Sentence(("It", "is"))] * 5]
    instances = list(map(reader.text_to_instance, [negated, *plain]))
    for keep, expected in (False, [0]), (True, [0, 1]):
        sampler = NegationBatchSampler(16, cue_free_share=0, keep_lookalikes=keep)
        assert sorted(*sampler.get_batch_indices(instances)) == expected


def test_the_sampler_learns_its_gate_in_the_readers_language():
    """Only outside English does a prefix of one letter make a hard negative of *utenfor*."""
    affixal = Sentence(("umulig",), (Negation((Piece(0, "u"),)),))
    for language, expected in ("english", [0]), ("norwegian", [0, 1]):
        reader = DatasetReader.by_name("negation_corpus")(language=language)
        instances = list(map(reader.text_to_instance, [affixal, Sentence(("utenfor",))]))
        sampler = NegationBatchSampler(16, cue_free_share=0, keep_lookalikes=True)
        assert sorted(*sampler.get_batch_indices(instances)) == expected


def test_the_sampler_divides_only_the_batches_with_too_many_words():
    reader = DatasetReader.by_name("negation_corpus")()
    two_cues = tuple(Negation((Piece(place, "no"),)) for place in (0, 1))
    short, long = Sentence(("Yes",)), Sentence(("no",) * 10, two_cues)
    instances = list(map(reader.text_to_instance, [short] * 8 + [long] * 8))
    for max_words, sizes in (240, [8, 8]), (239, [4, 4, 8]), (29, [1] * 8 + [8]):
        sampler = NegationBatchSampler(8, max_words=max_words)
        assert sampler.get_num_batches(instances) == len(sizes)
        batches = sampler.get_batch_indices(instances)
        assert sorted(map(len, batches)) == sizes
        assert sorted(index for batch in batches for index in batch) == list(range(16))


def test_the_sampler_gives_a_treebank_batches_of_its_own(treebank):
    reader = DatasetReader.by_name("negation_multitask")()
    instances = list(reader.read([str(ROOT / "fixtures/sample#dev"), str(treebank)]))
    sampler = NegationBatchSampler(16, treebank_share=0.5)
    batches = sampler.get_batch_indices(instances)
    assert len(batches) == sampler.get_num_batches(instances) == 6
    assert [len(batch) for batch in batches if max(batch) >= 80] == [3]


def test_the_reader_reports_ignored_brat_types(tmp_path, caplog):
    (tmp_path / "a.txt").write_text("Ann is not here")
    (tmp_path / "a.ann").write_text("T1\tPerson 0 3\tAnn\nT2\tNegation 7 10\tnot\n")
    list(DatasetReader.by_name("brat")().read(tmp_path))
    assert "ignored 1 Person" in caplog.text


def test_noise_respells_and_keeps_positions():
    sentence = next(
        sentence
        for sentence in read_corpus(ROOT / "fixtures/sample#dev")
        if "not" in sentence.tokens and sentence.negations and sentence.tokens[-1] == "."
    )
    noisy = SpellingNoise(1, 1, 1)(sentence)
    assert noisy.tokens[sentence.tokens.index("not")] == "NOT"
    assert [token.lower() for token in noisy.tokens] == [t.lower() for t in sentence.tokens[:-1]]
    assert SpellingNoise()(sentence) == sentence


def test_the_sample_has_every_kind_of_sentence():
    sample = read_corpus(ROOT / "fixtures/sample")
    assert len({sentence.tokens for sentence in sample}) == len(sample) >= 600
    supplement = read_corpus(ROOT / "fixtures/supplement")
    assert not {sentence.tokens for sentence in sample} & {
        sentence.tokens for sentence in supplement
    }
    negations = [(sentence, negation) for sentence in sample for negation in sentence.negations]
    kinds = {
        "affix": sum(
            negation.cue[0].text != s.tokens[negation.cue[0].token] for s, negation in negations
        ),
        "contraction": sum(negation.cue[0].text == "n't" for _, negation in negations),
        "multi-word": sum(len(negation.cue) > 1 for _, negation in negations),
        "several": sum(len(sentence.negations) > 1 for sentence in sample),
        "none": sum(not sentence.negations for sentence in sample),
    }
    assert min(kinds.values()) >= 30, kinds
