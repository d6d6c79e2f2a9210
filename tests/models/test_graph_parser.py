from collections import defaultdict
from dataclasses import replace

import pytest
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model

from negation_parsing import InputError, Sentence, plugin  # noqa: F401
from negation_parsing.annotation import Syntax
from negation_parsing.corpora import read_corpus
from negation_parsing.mappings import DirectMapping, Mapping
from negation_parsing.modules.arc_scorer import BiaffineArcScorer
from negation_parsing.modules.layer_attention import LayerAttention
from negation_parsing.modules.word_encoder import TransformerWordEncoder


@pytest.fixture
def build(tiny_encoder):
    def build(reader=None, **settings):
        torch.manual_seed(0)
        reader = DatasetReader.from_params(Params({"type": "jsonl", **(reader or {})}))
        vocabulary = Vocabulary.from_instances([reader.text_to_instance(["No"])])
        settings |= {"type": "negation_graph_parser", "encoder": {"model_name": str(tiny_encoder)}}
        return Model.from_params(Params(settings), vocab=vocabulary)

    return build


@pytest.fixture(scope="module")
def sample(root):
    return read_corpus(root / "fixtures/sample#train").sentences


@pytest.mark.parametrize("settings", [{}, {"all_rows": True}, {"bfloat16": True}])
def test_a_batch_without_negation_has_a_finite_loss(build, settings):
    parser = build(scorer={"use_distance": True}, **settings).train()
    loss = parser([Sentence(("All", "is", "well")), Sentence(("Yes",))])["loss"]
    loss.backward()
    assert 0 < loss < 10
    assert all(weight.grad.isfinite().all() for weight in parser.parameters())


def with_chain_tree(sentence):
    length = len(sentence.tokens)
    return replace(sentence, syntax=Syntax(tuple(range(length)), ("dep",) * length))


class AnyHead(DirectMapping):
    only_cues_are_heads = False


@pytest.mark.parametrize("mapping", [*Mapping.names(), "any_head"])
def test_the_parser_can_learn_every_kind_of_arc(build, sample, mapping, monkeypatch):
    monkeypatch.setattr(
        "negation_parsing.mappings.base._registry",
        {name: type(Mapping.by_name(name)) for name in Mapping.names()} | {"any_head": AnyHead},
    )
    kinds = defaultdict(list)
    for sentence in sorted(sample, key=lambda candidate: len(candidate.tokens)):
        cues = [piece for negation in sentence.negations for piece in negation.cue]
        affixal = any(piece.text != sentence.tokens[piece.token] for piece in cues)
        kinds[len(sentence.negations), len(cues), affixal].append(sentence)
    sentences = [with_chain_tree(of_kind[0]) for of_kind in kinds.values()]
    parser = build({"mapping": mapping}, scorer={"hidden_dim": 48}).eval()
    optimizer = torch.optim.Adam(parser.parameters(), 5e-3)
    for step in range(400):
        if step % 10 == 0 and parser.annotate(sentences) == sentences:
            break
        optimizer.zero_grad()
        parser._training_loss(sentences).backward()
        optimizer.step()
    assert parser.annotate(sentences) == sentences
    assert parser.annotate(sentences, gold_cues=True) == sentences


class Fixed(torch.nn.Module):
    """Scores the arcs of one graph high, whatever the words."""

    def __init__(self, graph, labels):
        super().__init__()
        self.logits = torch.zeros(6, 5, len(labels) + 1)
        self.logits[..., 0] = 5
        for (head, word), label in graph.items():
            self.logits[head, word - 1, labels.index(label) + 1] = 10

    def forward(self, words, heads):
        return self.logits[heads]


@pytest.mark.parametrize("attach, scope", [(False, ["sleep"]), (True, ["I", "sleep"])])
def test_orphaned_scope_is_attached_on_request(build, attach, scope):
    parser = build({"mapping": "direct"}, all_rows=True, attach_orphans=attach).eval()
    graph = {(0, 3): "CUE", (3, 4): "S", (2, 1): "S"}
    parser.heads["negation"].scorer = Fixed(graph, DirectMapping.labels)
    (found,) = parser.annotate([Sentence(("I", "do", "not", "sleep", "."))])
    assert [piece.text for piece in found.negations[0].scope] == scope


def test_orphans_need_all_rows_trained(build):
    with pytest.raises(ConfigurationError, match="all_rows"):
        build(attach_orphans=True)


def test_annotate_keeps_gold_cues(cli, archive, root, tmp_path):
    gold = root / "fixtures/sample/dev.txt"
    cli("annotate", archive, gold, "--gold-cues", "-o", tmp_path / "out.txt")
    given, found = (
        [negation for sentence in read_corpus(path) for negation in sentence.negations]
        for path in (gold, tmp_path / "out.txt")
    )
    assert [negation.cue for negation in found] == [negation.cue for negation in given]
    assert found != given and any(negation.scope for negation in found)


def test_gold_cues_need_labels(model):
    with pytest.raises(InputError, match="unlabelled"):
        list(model.annotate_sentences([Sentence(("No",), annotation={})], gold_cues=True))


def test_a_sentence_teaches_only_what_it_is_labelled_for(build):
    parser = build({"phenomenon": "both"}).train()
    parser([Sentence(("It", "may", "rain"))])["loss"].backward()
    assert parser.heads["negation"].scorer.weight.grad.any()
    assert parser.heads["speculation"].scorer.weight.grad is None


def test_the_metric_can_reproduce_the_published_faults(build, sample):
    from negation_parsing.models.metrics.negation_metric import NegationMetric

    gold = next(
        negation for sentence in sample for negation in sentence.negations if len(negation.cue) > 1
    )
    partial = type(gold)(gold.cue[:1], gold.scope, gold.event)
    for as_published, expected in (False, 0), (True, 100):
        metric = NegationMetric(as_published)
        metric([[partial]], [[gold]])
        assert metric.get_metric(reset=True)["full_negation_f1"] == expected
        assert metric.get_metric()["scope_f1"] == 0


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"mapping": "nope"}, "choose from direct, nested, simple_span"),
        ({"phenomenon": "not a name"}, "cannot name a phenomenon"),
        ({"affixes": {"prefix": ["un"]}}, "not prefix"),
    ],
)
def test_bad_reader_settings_are_named(build, settings, message):
    with pytest.raises(InputError, match=message):
        build(settings)


@pytest.mark.parametrize("pooling", ["mean", "first"])
def test_word_vectors_do_not_depend_on_the_batch(tiny_encoder, pooling):
    encoder = TransformerWordEncoder(str(tiny_encoder), pooling).eval()
    short, long = ["qzx", "", "\u200b", "is", "not"], ["the", "qzx"] * 200
    together = encoder([short, long])
    assert together.shape == (2, 400, 48)
    torch.testing.assert_close(together[0, :5], encoder([short])[0], atol=1e-4, rtol=0)
    assert together[0, :5].abs().sum(1).all() and together[1].abs().sum(1).all()


def test_a_word_in_a_long_sentence_sees_its_neighbours_only(tiny_encoder):
    encoder = TransformerWordEncoder(str(tiny_encoder)).eval()
    words = ["the"] * 300
    changed = (encoder([words]) != encoder([[*words[:-1], "not"]])).any(2)[0]
    assert changed[-15:].all() and not changed[:200].any()


def test_token_masking_applies_in_training_only(tiny_encoder):
    quiet = {"hidden_dropout": 0, "attention_dropout": 0, "output_dropout": 0, "layer_dropout": 0}
    encoder = TransformerWordEncoder(str(tiny_encoder), token_masking=1, **quiet)
    assert torch.equal(encoder.train()([["not"]]), encoder([["the"]]))
    assert not torch.equal(encoder.eval()([["not"]]), encoder([["the"]]))


def test_layer_dropout_never_drops_every_layer():
    torch.manual_seed(0)
    attention = LayerAttention(2, dropout=0.5)
    layers = [torch.tensor(0.0), torch.tensor(1.0)]
    assert {attention(layers).item() for _ in range(50)} == {0, 0.5, 1}
    assert attention.eval()(layers) == 0.5


def test_biaffine_scores_equal_the_formula():
    torch.manual_seed(0)
    scorer = BiaffineArcScorer(4, 3, hidden_dim=5).eval()
    torch.nn.init.normal_(scorer.weight)
    words = torch.randn(1, 3, 4)
    logits = scorer(words, torch.tensor([[0, 2]]))
    for row, vector in enumerate([scorer.root, words[0, 1]]):
        head = torch.cat([scorer.as_head(vector), torch.ones(1)])
        dependent = torch.cat([scorer.as_dependent(words[0, 2]), torch.ones(1)])
        torch.testing.assert_close(logits[0, row, 2], head @ scorer.weight @ dependent)
