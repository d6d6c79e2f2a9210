"""Pretrained encoders as they are published."""

import shutil

import pytest
import torch

from negation_parsing import InputError
from negation_parsing.modules.word_encoder import TransformerWordEncoder


@pytest.fixture
def bare_bert(tiny_encoder, tmp_path):
    """Like BioBERT, it has no tokenizer file but vocab.txt, which ends with the given word."""

    def make(last_word):
        for name in "config.json", "model.safetensors":
            shutil.copy(tiny_encoder / name, tmp_path)
        pieces = (tiny_encoder / "vocab.txt").read_text().split("\n")
        (tmp_path / "vocab.txt").write_text("\n".join([*pieces[:-1], last_word]))
        return str(tmp_path)

    return make


def lowers_case(encoder):
    return encoder.pieces(["NO"]) == encoder.pieces(["no"])


@pytest.mark.parametrize(
    "last_word, setting, expected",
    [("NO", None, False), ("zebra", None, True), ("NO", True, True), ("zebra", False, False)],
)
def test_case_follows_the_vocabulary_or_the_setting(
    bare_bert, tmp_path, last_word, setting, expected
):
    encoder = TransformerWordEncoder(bare_bert(last_word), lower_case=setting)
    assert lowers_case(encoder) == expected
    encoder.save_bundle(tmp_path / "bundle")
    reloaded = TransformerWordEncoder(**encoder.bundled_settings(tmp_path / "bundle"))
    assert lowers_case(reloaded) == expected


@pytest.mark.parametrize("kind", ["deberta", "deberta-v2", "modernbert"])
def test_an_encoder_trains_in_mixed_precision(untrained_encoder, kind):
    encoder = untrained_encoder(kind)
    with torch.autocast("cpu", torch.bfloat16):
        vectors = encoder([["It", "is", "not"], ["No"]])
    vectors.square().sum().backward()
    gradient = encoder.transformer.get_input_embeddings().weight.grad
    assert gradient.isfinite().all() and gradient.any()


def test_a_kind_of_encoder_that_transformers_lacks_is_named(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "from-the-future"}')
    with pytest.raises(InputError, match="cannot read this encoder's config .*from-the-future"):
        TransformerWordEncoder(str(tmp_path))
