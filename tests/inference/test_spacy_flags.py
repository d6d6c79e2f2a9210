"""The component as a replacement for negspacy and ConText, on a model whose answers are known."""

import re
import warnings

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.tokens.underscore import Underscore

from negation_parsing import Annotator, InputError
from negation_parsing.annotation import Negation, whole_tokens
from negation_parsing.documents.status import FLAGS
from negation_parsing.inference import loading
from negation_parsing.inference.sentence_wrapper import SentenceWrapper
from negation_parsing.runtime import PACKAGED_MODELS
from negation_parsing.text.languages import ENGLISH

ATTRIBUTES = "is_negated", "is_uncertain", "is_hypothetical", "is_historical", "is_family"
TEXT = "Anna has no fever. Possible flu; return if rash. Prior gout, maternal asthma, severe cough."
SIGNS = "fever", "flu", "rash", "gout", "asthma", "cough"


class NextWordModel:
    """A cue's target is the next token, and its scope is the rest of the sentence."""

    marks_targets = True
    language, affixes = ENGLISH, ENGLISH.affixes
    cue_words = {
        "negation": "no",
        "speculation": "possible",
        "hypothetical": "if",
        "historical": "prior",
        "other_person": "maternal",
        "severity": "severe",
    }
    phenomena = tuple(cue_words)

    def annotate(self, sentences, gold_cues=False):
        return [
            sentence.with_annotation(
                {name: self.find(sentence.tokens, cue) for name, cue in self.cue_words.items()}
            )
            for sentence in sentences
        ]

    def find(self, tokens, cue):
        for position, token in enumerate(tokens[:-1]):
            if token.lower() == cue:
                scope = whole_tokens(tokens, set(range(len(tokens))) - {position})
                target = whole_tokens(tokens, [position + 1])
                yield Negation(whole_tokens(tokens, [position]), scope, (), 0.75, target)


@pytest.fixture(autouse=True)
def no_extensions(monkeypatch):
    for registry in "span_extensions", "doc_extensions":
        monkeypatch.setattr(Underscore, registry, {})


@pytest.fixture
def pipeline(monkeypatch):
    monkeypatch.setattr(loading, "open_model", lambda *settings: NextWordModel())

    def build(first=None, **config):
        nlp = spacy.blank("en")
        patterns = [{"label": "SIGN", "pattern": sign} for sign in SIGNS]
        nlp.add_pipe("entity_ruler").add_patterns(
            [{"label": "PERSON", "pattern": "Anna"}, *patterns]
        )
        nlp.add_pipe("negation_parsing", config=config, first=first)
        return nlp

    return build


def raised(spans):
    names = "negex", *ATTRIBUTES, "is_severity"
    return {span.text: [name for name in names if span._.get(name)] for span in spans}


EXPECTED = {
    "Anna": [],
    "fever": ["negex", "is_negated"],
    "flu": ["is_uncertain"],
    "rash": ["is_hypothetical"],
    "gout": ["is_historical"],
    "asthma": ["is_family"],
    "cough": ["is_severity"],
}


@pytest.mark.parametrize("before_the_entity_finder", [None, True])
def test_every_phenomenon_is_carried(pipeline, before_the_entity_finder):
    doc = pipeline(before_the_entity_finder)(TEXT)
    assert raised(doc.ents) == EXPECTED
    assert [span.text for span in doc.spans["other_person_targets"]] == ["asthma"]
    assert doc._.other_phenomena["severity"][0]["cue"][0]["text"] == "severe"
    status = doc.ents[1]._.negation_status
    assert (status.cues["negated"][0].text, status.confidence) == ("no", {"negated": 0.75})


def test_every_span_agrees_with_the_python_api(pipeline):
    nlp = pipeline()
    # Neither these boundaries nor spaCy's cut of the hyphenated word may reach the model.
    text = "Anna has no well-being; prior flu.\n\nIf  rash, no"
    doc = nlp.make_doc(text)
    for token in doc:
        token.is_sent_start = True
    doc = nlp(doc)
    document = Annotator(SentenceWrapper(NextWordModel()))(text)
    assert doc._.negations == document.to_json()["negations"] != []
    for span in (doc[start:end] for end in range(len(doc) + 1) for start in range(end)):
        status = document.status(span.start_char, span.end_char)
        assert span._.negex is status.negated
        assert [span._.get(name) for name in ATTRIBUTES] == [getattr(status, f) for f in FLAGS]
    assert not doc[2:2]._.negex


def test_the_pipelines_sentences_are_a_setting(pipeline):
    for chosen in True, False:
        nlp = pipeline(pipeline_tokens=chosen)
        doc = nlp(Doc(nlp.vocab, ["Oh", "no", "fever", "."], sent_starts=[1, 0, 1, 0]))
        assert doc.ents[0]._.negex is not chosen


@pytest.mark.parametrize(
    "config, key",
    [
        ({"span_keys": ["sc", "absent"]}, "sc"),
        ({"input_span_type": "group"}, "medspacy_spans"),
        ({"input_span_type": "group", "span_group_name": "mine"}, "mine"),
    ],
)
def test_a_span_groups_flags_need_no_component_to_be_read(pipeline, config, key):
    nlp = pipeline(**config)
    doc = nlp.make_doc("There is no lid or handle.")
    doc.spans[key] = [doc[3:4], doc[5:6]]
    saved = nlp(doc).to_bytes()
    Span.set_extension("negex", default=None, force=True)
    restored = Doc(nlp.vocab).from_bytes(saved)
    assert [span._.negex for span in restored.spans[key]] == [True, False]


def test_flags_survive_storage_and_processes(pipeline):
    nlp = pipeline(first=True)
    stored = DocBin(store_user_data=True, docs=[nlp(TEXT)]).to_bytes()
    restored = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    docs = [*restored, *nlp.pipe([TEXT] * 2, n_process=2, batch_size=1)]
    assert [raised(doc.ents) for doc in docs] == [EXPECTED] * 3


def test_a_part_of_a_doc_does_not_use_the_whole_texts_offsets(pipeline):
    doc = pipeline()("Oh no fever. It is flu.")
    part = doc[4:].as_doc(copy_user_data=True)
    assert not part[2:3]._.negex


def test_other_components_still_set_the_attributes(pipeline):
    Span.set_extension("is_historical", default=False)
    Span.set_extension("is_family", getter=lambda span: "the user's")
    nlp = pipeline()
    doc = nlp(TEXT)
    doc.ents[0]._.is_historical = True
    assert [entity.text for entity in doc.ents if entity._.is_historical] == ["Anna", "gout"]
    assert doc.ents[0]._.is_family == "the user's"
    assert nlp.make_doc(TEXT)[3:4]._.negex is False


def test_context_in_the_same_pipeline_keeps_its_attributes(pipeline):
    Language.component("medspacy_context", func=lambda doc: doc)
    nlp = pipeline()
    nlp.add_pipe("medspacy_context")
    fever = nlp(TEXT).ents[1]
    assert (fever._.negex, fever._.is_negated) == (True, False)


def test_ent_types_leave_out_labels_but_not_bare_slices(pipeline):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        doc = pipeline(ent_types=["PERSON"])("No fever.")
    assert (doc.ents[0]._.negex, doc[1:2]._.negex) == (False, True)


@pytest.mark.parametrize("mistyped, has_finder", [("DISEASE", True), ("sign", False)])
def test_a_mistyped_entity_type_is_reported_once(pipeline, mistyped, has_finder):
    nlp = pipeline(ent_types=[mistyped])
    if not has_finder:
        nlp.remove_pipe("entity_ruler")
    docs = [Doc(nlp.vocab, ["No", "fever"], ents=["O", "B-SIGN"]) for _ in range(2)]
    with pytest.warns(UserWarning, match=f"ent_types has '{mistyped}'.* SIGN") as caught:
        list(nlp.pipe(docs))
    assert len(caught) == 1


def test_the_error_handler_gets_only_the_refused_doc(pipeline):
    nlp = pipeline()
    texts = ["No fever.", "x" * 10_001, "No rash."]
    with pytest.raises(InputError, match="10,000 characters"):
        list(nlp.pipe(texts))
    refused = []
    nlp.set_error_handler(lambda name, _, docs, error: refused.append((name, docs[0].text)))
    assert [doc.ents[0]._.negex for doc in nlp.pipe(texts)] == [True, True]
    assert nlp(texts[1]).text == texts[1]
    assert refused == [("negation_parsing", texts[1])] * 2


def test_the_users_cues_reach_the_model(pipeline, monkeypatch):
    given = []
    monkeypatch.setattr(
        loading, "open_model", lambda *settings: given.extend(settings) or NextWordModel()
    )
    nlp = pipeline(cues={"historical": ["old", "prior"]}, barred_cues={"historical": ["old age"]})
    given.clear()
    type(nlp).from_config(nlp.config)
    cues = given[-1].apply(["Old", "age", "and", "old", "scars"], "historical", [])
    assert [instance.cue[0].token for instance in cues] == [3]


def test_the_example_beside_negspacy_runs(pipeline, root, capsys):
    code, _ = re.findall(
        r"```python\n(.*?)```", (root / "docs/guide/from-negspacy.md").read_text("utf-8"), re.S
    )
    exec(code, {})
    assert capsys.readouterr().out.endswith("worse. True {}\n")


def test_an_unknown_kind_of_input_is_refused(pipeline):
    with pytest.raises(InputError, match='"ents" or "group"'):
        pipeline(input_span_type="groups")


def test_no_model_means_the_packaged_one(monkeypatch, tmp_path):
    monkeypatch.setitem(PACKAGED_MODELS, "english", tmp_path / "packaged")
    with pytest.raises(InputError, match="packaged"):
        spacy.blank("en").add_pipe("negation_parsing")


def test_a_true_that_was_set_before_stays_and_our_own_does_not(pipeline, monkeypatch):
    nlp = pipeline()
    doc = nlp(TEXT, disable=["negation_parsing"])
    doc.ents[-1]._.is_negated = True
    component = nlp.get_pipe("negation_parsing")
    assert [each.text for each in component(doc).ents if each._.is_negated] == ["fever", "cough"]
    monkeypatch.setitem(NextWordModel.cue_words, "negation", "never")
    assert [each.text for each in component(doc).ents if each._.is_negated] == ["cough"]


def test_span_groups_follow_tokens_that_are_merged_later(pipeline):
    nlp = pipeline()
    nlp.get_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "Mary Ann Lee"}])
    nlp.add_pipe("merge_entities")
    doc = nlp("Mary Ann Lee has no fever")
    for copy in doc, Doc(nlp.vocab).from_bytes(doc.to_bytes()), doc.copy():
        assert [span.text for span in copy.spans["negation_targets"]] == ["fever"]
        assert copy.spans["negation_cues"][0].text == "no" and copy.ents[-1]._.negex
