"""NUBes holds NeRUBioS's dev and test sentences."""

import pytest
from allennlp.commands.train import TrainModel
from allennlp.common import Params

from negation_parsing import plugin  # noqa: F401
from negation_parsing.errors import InputError

# The first is in the dev split of NeRUBioS's fixture, tokenised, and the second in its test split.
LINES = ["Posible esguince del meñique, sin hinchazón.", "Merienda dos peras.", "Cena sin sal."]


@pytest.fixture
def training_data(root, tiny_encoder, tmp_path):
    """The first word of each sentence that the Spanish config trains on, given NUBes."""
    (tmp_path / "sample-001.derma.notes.txt").write_text("\n".join(LINES), "utf-8")
    (tmp_path / "sample-001.derma.notes.ann").write_text("T1\tNegSynMarker 30 33\tsin\n")

    def build(**overrides):
        overrides |= {
            "train_data_path": str(tmp_path / "sample-001.derma.notes.ann"),
            "model.encoder.model_name": str(tiny_encoder),
        }
        params = Params.from_file(root / "training_configs/languages/nerubios.jsonnet", overrides)
        for key in "random_seed", "numpy_seed", "pytorch_seed", "include_in_archive", "evaluation":
            params.pop(key)
        run = TrainModel.from_params(params, serialization_dir=str(tmp_path / "run"), local_rank=0)
        instances = run.trainer.data_loader.iter_instances()
        return [instance["sentences"].metadata.tokens[0] for instance in instances]

    return build


@pytest.fixture
def nerubios(root):
    return str(root / "fixtures/formats/nerubios")


@pytest.mark.parametrize("held_out", [[], ["{}#test"]])
def test_training_refuses_the_leak(training_data, nerubios, held_out):
    names = [name.format(nerubios) for name in held_out]
    with pytest.raises(InputError, match=r"notes.txt:1: .* dev or test split .*held_out"):
        training_data(validation_data_path=f"{nerubios}#dev", held_out=names)


def test_held_out_sentences_are_left_out(training_data, nerubios):
    assert training_data(validation_data_path=f"{nerubios}#dev", held_out=[nerubios]) == ["Cena"]


def test_without_nerubios_there_is_a_warning(training_data, root, caplog):
    assert len(training_data(validation_data_path=f"{root}/fixtures/formats/starsem.txt")) == 3
    assert "must not be scored" in caplog.text
