import pytest
import spacy
from spacy.tokens import Doc, DocBin

TEXT = "Anna sang.\n\nThe  doctor didn’t find a fever."


@pytest.fixture
def pipeline(archive):
    def build(**config):
        nlp = spacy.blank("en")
        patterns = [{"label": "PERSON", "pattern": "Anna"}, {"label": "SIGN", "pattern": "fever"}]
        nlp.add_pipe("entity_ruler").add_patterns(patterns)
        nlp.add_pipe("negation_parsing", config={"model": str(archive), **config})
        return nlp

    return build


def view(doc):
    groups = {key: [(span.text, span.id_) for span in spans] for key, spans in doc.spans.items()}
    return groups, [(entity.text, entity._.negex) for entity in doc.ents], doc._.negations


def test_span_groups_and_entities(pipeline):
    groups, entities, negations = view(pipeline()(TEXT))
    assert groups.keys() == {"negation_cues", "negation_scopes", "negation_events"}
    assert groups["negation_cues"] == [("n’t", "0")]
    assert entities == [("Anna", False), ("fever", True)]
    assert negations[0]["cue"] == [{"start": 27, "end": 30, "text": "n’t"}]


def test_negspacys_settings(pipeline):
    assert not pipeline(ent_types=["PERSON"])(TEXT).ents[1]._.negex
    assert pipeline(extension_name="absent")(TEXT).ents[1]._.absent


def test_the_pipelines_own_tokens_and_sentences_can_be_used(pipeline):
    nlp = pipeline(pipeline_tokens=True)
    words = ["It", "is", "not", "here", "they", "came"]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, False, False, True, False]))
    assert [token.text for token in doc] == words
    assert max(span.end for span in doc.spans["negation_scopes"]) <= 4


def test_pipe_batches(pipeline, monkeypatch):
    nlp = pipeline()
    backend = nlp.get_pipe("negation_parsing")._model.model
    sizes, annotate = [], backend.annotate
    monkeypatch.setattr(
        backend, "annotate", lambda batch, gold_cues: sizes.append(len(batch)) or annotate(batch)
    )
    docs = list(nlp.pipe(["It is not.", "", "Yes."] * 4, batch_size=6))
    assert [len(doc._.negations) for doc in docs] == [1, 0, 0] * 4
    assert sizes == [4, 4]


def test_a_doc_and_the_pipeline_serialise(pipeline, tmp_path):
    nlp = pipeline()
    doc = nlp(TEXT)
    stored = DocBin(store_user_data=True).from_bytes(
        DocBin(store_user_data=True, docs=[doc]).to_bytes()
    )
    nlp.to_disk(tmp_path)
    for copy in (
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        *stored.get_docs(nlp.vocab),
        spacy.load(tmp_path)(TEXT),
    ):
        assert view(copy)[:2] == view(doc)[:2]
        assert copy._.negations[0]["cue"][0]["start"] == 27


def test_a_flag_that_the_model_does_not_know_is_none(pipeline):
    fever = pipeline()(TEXT).ents[1]
    assert (fever._.is_negated, fever._.is_historical) == (True, None)


def test_a_saved_pipeline_finds_a_relative_model_from_elsewhere(
    pipeline, archive, tmp_path, monkeypatch
):
    monkeypatch.chdir(archive.parent)
    pipeline(model=archive.name).to_disk(tmp_path / "saved")
    monkeypatch.chdir(tmp_path)
    assert spacy.load("saved")(TEXT).ents[1]._.negex
