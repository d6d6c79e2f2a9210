"""Untrained parsers of other kinds than the quickstart's, whose random scores use every path."""

import json

import pytest
import torch
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model
from tokenizers import ByteLevelBPETokenizer
from transformers import RobertaConfig, RobertaModel, RobertaTokenizerFast

from negation_parsing import InputError, plugin  # noqa: F401
from negation_parsing.corpora import read_corpus
from negation_parsing.models.export.writing import write_export
from negation_parsing.runtime.model import ExportedModel


@pytest.fixture(scope="module")
def sentences(root):
    return read_corpus(root / "fixtures/sample#dev").sentences[:12]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roberta")
    pieces = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    pieces.train_from_iterator([], special_tokens=special, show_progress=False)
    RobertaTokenizerFast(*pieces.save_model(str(folder))).save_pretrained(folder)
    sizes = {"num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    RobertaModel(RobertaConfig(vocab_size=300, hidden_size=32, **sizes)).save_pretrained(folder)

    def build(reader, encoder, **settings):
        torch.manual_seed(0)
        reader = DatasetReader.from_params(Params({"type": "jsonl", **reader}))
        vocabulary = Vocabulary.from_instances([reader.text_to_instance(["No"])])
        settings["encoder"] = {"model_name": str(folder), **encoder}
        model = Model.from_params(
            Params({"type": "negation_graph_parser", **settings}), vocab=vocabulary
        )
        for name, weight in model.named_parameters():
            if name.endswith("scorer.weight"):
                torch.nn.init.normal_(weight)
                weight.data -= weight.data.mean(2, keepdim=True)
        return model.eval()

    return build


def targets(sentences):
    return [instance.target for sentence in sentences for instance in sentence.all_instances]


@pytest.mark.parametrize(
    "reader, encoder, settings",
    [
        ({"mapping": "span_like", "phenomenon": "both"}, {"pooling": "first"}, {}),
        ({"mapping": "syntactic"}, {"layer_attention": False, "max_pieces": 21}, {}),
        ({"mapping": "direct"}, {}, {"all_rows": True, "attach_orphans": True}),
        ({}, {"layer_attention": False}, {"type": "negation_hybrid"}),
        (
            {"phenomenon": ["negation", "past"]},
            {"layer_attention": False},
            {"type": "negation_hybrid", "targets": True},
        ),
        (
            {"phenomenon": "speculation"},
            {"layer_attention": False, "max_pieces": 21},
            {"type": "negation_hybrid", "boundaries": False},
        ),
    ],
)
def test_the_export_answers_as_the_parser_does(
    build, sentences, tmp_path, reader, encoder, settings
):
    parser = build(reader, encoder, **settings)
    write_export(parser, tmp_path, "none")
    expected = parser.annotate(sentences)
    assert all(any(sentence.instances(name) for sentence in expected) for name in parser.phenomena)
    found = ExportedModel(tmp_path).annotate(sentences)
    assert found == expected and targets(found) == targets(expected)
    assert any(targets(found)) == settings.get("targets", False)


def test_an_export_has_the_newest_version_and_its_whole_language(build, tmp_path):
    write_export(build({}, {}), tmp_path, "none", False)
    settings = json.loads((tmp_path / "export.json").read_text())
    assert (settings["format_version"], settings["language"]["name"]) == (5, "english")


def test_a_tagger_is_refused(build, tmp_path):
    with pytest.raises(InputError, match="distil"):
        write_export(build({}, {}, type="negbert"), tmp_path, "none")
