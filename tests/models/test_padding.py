"""Leaving out padding saves time, and changes nothing that a model learns."""

import random
from functools import partial

import pytest
import torch
from allennlp.common.checks import ConfigurationError

from negation_parsing.modules.arc_scorer import BiaffineArcScorer

NO_DROPOUT = {"layer_dropout": 0, "hidden_dropout": 0, "attention_dropout": 0, "output_dropout": 0}


@pytest.fixture
def untrained(untrained_encoder):
    return partial(untrained_encoder, **NO_DROPOUT)


def gradients(output, inputs):
    """Those of a fixed, uneven sum of the output."""
    weights = torch.arange(output.numel()).cos().reshape(output.shape)
    return torch.autograd.grad((output * weights).sum(), inputs)


def record_input_sizes(encoder):
    sizes = []
    embeddings = encoder.transformer.get_input_embeddings()
    embeddings.register_forward_pre_hook(lambda _, inputs: sizes.append(inputs[0].numel()))
    return sizes


@pytest.mark.parametrize("max_pieces", [512, 24])
@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta"])
def test_packing_gives_the_same_vectors_and_gradients_from_less_input(untrained, kind, max_pieces):
    draw = random.Random(0)
    words = ["It", "is", "not", "unhappiness", "."]
    sentences = [draw.choices(words, k=length) for length in (3, 30, 1, 8, 8, 2, 15, 4)]
    results, sizes = [], []
    for packing in False, True:
        encoder = untrained(kind, packing=packing, max_pieces=max_pieces).train()
        sizes.append(record_input_sizes(encoder))
        vectors = encoder(sentences)
        results.append((vectors, *gradients(vectors, list(encoder.parameters()))))
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-4)
    assert sum(sizes[1]) < sum(sizes[0])


def test_an_encoder_that_cannot_be_packed_is_refused(untrained):
    with pytest.raises(ConfigurationError, match="packing needs a BERT or RoBERTa .* deberta-v2"):
        untrained("deberta-v2", packing=True)


def test_the_scorer_skips_padding_where_every_word_is_a_head():
    scorer, shapes = BiaffineArcScorer(4, 3, hidden_dim=5), []
    for layer in scorer.as_head, scorer.as_dependent:
        layer.register_forward_pre_hook(lambda _, inputs: shapes.append(inputs[0].shape))
    scorer.cell_logits(torch.ones(2, 3, 4), [3, 1], [[0, 1, 2, 3], [0, 1]])
    assert shapes == [(6, 4), (4, 4)]


class DoubledScorer(BiaffineArcScorer):
    def forward(self, words, heads):
        return 2 * super().forward(words, heads)


@pytest.mark.parametrize("rows", [[[0, 1, 2], [0, 1, 2, 3, 4], [0, 1]], [[0, 2], [0, 1, 4], [0]]])
@pytest.mark.parametrize("use_distance", [False, True])
@pytest.mark.parametrize("kind", [BiaffineArcScorer, DoubledScorer])
def test_the_cells_of_a_batch_are_those_of_each_sentence_alone(kind, use_distance, rows):
    torch.manual_seed(0)
    scorer = kind(4, 3, hidden_dim=5, dropout=0, use_distance=use_distance)
    for weight in scorer.parameters():
        torch.nn.init.normal_(weight)
    words, lengths = torch.randn(3, 4, 4, requires_grad=True), [2, 4, 1]
    alone = [
        scorer(vectors[None, :length], torch.tensor([heads])).flatten(0, 2)
        for vectors, length, heads in zip(words, lengths, rows, strict=True)
    ]
    expected, found = torch.cat(alone), scorer.cell_logits(words, lengths, rows)
    torch.testing.assert_close(found, expected)
    inputs = [words, *scorer.parameters()]
    torch.testing.assert_close(
        gradients(found, inputs), gradients(expected, inputs), atol=1e-4, rtol=1e-4
    )
