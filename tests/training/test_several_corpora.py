import json
from dataclasses import replace

import pytest
import torch
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model

from negation_parsing import InputError, plugin  # noqa: F401
from negation_parsing.annotation import Syntax
from negation_parsing.corpora import read_corpus
from negation_parsing.mappings import Mapping

REVIEW = """<DOCUMENT><SENTENCE><cue ID="1" type="negation"><W>Don't</W></cue>
<xcope ID="2"><ref ID="3" SRC="1"/><W>buy</W></xcope></SENTENCE></DOCUMENT>"""


def read(paths, **settings):
    instances = DatasetReader.by_name("negation_corpus")(**settings).read(list(map(str, paths)))
    return [instance["sentences"].metadata for instance in instances]


@pytest.fixture
def review(tmp_path):
    (tmp_path / "review.xml").write_text(REVIEW)
    return tmp_path / "review.xml"


def test_events_are_unknown_only_beside_a_corpus_that_marks_them(root, review):
    *sample, last = read([root / "fixtures/sample#dev", review])
    assert last.events_unknown and not any(sentence.events_unknown for sentence in sample)
    assert not any(sentence.events_unknown for sentence in read([review, review]))


def test_the_reader_converts_only_the_other_schemes(root, review):
    *sample, last = read([root / "fixtures/sample#dev", review], scheme="sherlock")
    assert last.tokens == ("Do", "n't", "buy")
    assert sample == read_corpus(root / "fixtures/sample#dev").sentences
    with pytest.raises(InputError, match="unknown scheme 'sfu'"):
        read([review], scheme="sfu")


@pytest.mark.parametrize("system", [*Mapping.names(), "negbert"])
def test_unmarked_events_do_not_outvote_marked_ones(system, root, tiny_encoder):
    sample = sorted(
        read_corpus(root / "fixtures/sample#train"), key=lambda sentence: len(sentence.tokens)
    )
    marked = next(s for s in sample if s.tokens[5:] and s.negations and s.negations[0].event)
    length = len(marked.tokens)
    marked = replace(marked, syntax=Syntax(tuple(range(length)), ("dep",) * length))
    unmarked = replace(
        marked, negations=tuple(replace(negation, event=()) for negation in marked.negations)
    )

    def events_learned(events_unknown):
        torch.manual_seed(0)
        tagging = system == "negbert"
        reader = DatasetReader.by_name("negation_corpus")("direct" if tagging else system)
        settings = {"type": system if tagging else "negation_graph_parser"}
        settings |= {} if tagging else {"scorer": {"hidden_dim": 32}}
        model = Model.from_params(
            Params(settings | {"encoder": {"model_name": str(tiny_encoder)}}),
            vocab=Vocabulary.from_instances([reader.text_to_instance(marked)]),
        ).eval()
        batch = [marked, *[replace(unmarked, events_unknown=events_unknown)] * 3]
        optimizer = torch.optim.Adam(model.parameters(), 5e-3)
        for _ in range(40):
            optimizer.zero_grad()
            model._training_loss(batch).backward()
            optimizer.step()
        return model.annotate([marked], gold_cues=True)[0].negations[0].event

    assert set(marked.negations[0].event) <= set(events_learned(True))
    if system == "direct":
        assert not events_learned(False)


def test_an_archive_trained_on_converted_data_evaluates_without_converting(
    allennlp, root, review, tiny_encoder, tmp_path
):
    overrides = {
        "train_data_path": [str(root / "fixtures/formats/starsem.txt"), str(review)],
        "validation_data_path": str(review),
        "model.encoder.model_name": str(tiny_encoder),
        "trainer.num_epochs": 1,
    }
    config, run = "training_configs/yoshida/minilm_conversion.jsonnet", tmp_path / "run"
    allennlp("train", config, "-s", run, "-o", json.dumps(overrides))
    assert (run / "out.log").read_text().count("1 of 1 scopes changed") == 1
    predictions = tmp_path / "predictions.jsonl"
    allennlp("evaluate", run / "model.tar.gz", review, "--predictions-output-file", predictions)
    assert json.loads(predictions.read_text())["negations"][0]["cue"][0]["text"] == "Don't"
