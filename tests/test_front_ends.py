"""Every front end gives the same answer for the same text."""

import json

import pandas
import pytest
import spacy
from spacy.tokens import Doc

import negation_parsing
from negation_parsing.documents.records import ANNOTATION_KEYS

TEXTS = [
    "Patient denies:\n- fever\n- chest pain\n\nShe has a cough.",
    "FAMILY HISTORY:\r\nColon cancer.\r\nPLAN:\r\n1. Call if it does not heal.",
    "Fever\tNo\nCough\tYes",
    "no cough\nfever for 3 days",
    "Doctor: Any pain?\nPatient: No.  Not at all 🙂",
    "She does not\nhave n/v/d, but is unwell.\n\n\nPossible flu.",
    " ",
]
RECORDS = [{"text": text} for text in TEXTS]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def parsed(lines):
    return [json.loads(line) for line in lines.splitlines()]


@pytest.fixture(scope="module")
def expected():
    answers = [document.to_json() for document in negation_parsing.load()(TEXTS)]
    assert [span["text"] for span in answers[0]["negations"][0]["target"]] == [
        "fever",
        "chest pain",
    ]
    return answers


def test_one_call_for_each_text(expected):
    model = negation_parsing.load()
    assert [model(text).to_json() for text in TEXTS] == expected


def test_annotate(cli, expected):
    assert parsed(cli("annotate", input=LINES).stdout) == expected


def test_bulk(cli, expected, tmp_path):
    (tmp_path / "in.jsonl").write_text(LINES)
    cli("bulk", tmp_path / "in.jsonl", "-o", tmp_path / "out", "--workers", 1)
    assert parsed((tmp_path / "out/part-00000000.jsonl").read_text("utf-8")) == expected


def test_summary(cli, expected):
    stored = "".join(json.dumps(answer) + "\n" for answer in expected)
    counts = [cli("summary", "--json", input=lines).stdout for lines in (LINES, stored)]
    assert counts[0] == counts[1] and "chest pain" in counts[0]


def test_pandas(expected):
    frame = negation_parsing.load().annotate_column(pandas.Series(TEXTS))
    assert frame["negation_instances"].tolist() == [answer["negations"] for answer in expected]


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    pipeline.add_pipe("negation_parsing")
    return pipeline


def test_spacy(nlp, expected):
    answers = [
        {"text": doc.text, **{key: doc._.get(key) for key in ANNOTATION_KEYS}}
        for doc in nlp.pipe(TEXTS)
    ]
    assert answers == expected


def test_merged_docs_keep_their_flags_and_no_warning_quotes_them(nlp, recwarn):
    merged = Doc.from_docs(list(nlp.pipe(["She has a rash.", "She has no fever."])))
    assert [token.text for token in merged if merged[token.i : token.i + 1]._.negex] == ["fever"]
    assert not any("fever" in str(warning.message) for warning in recwarn)


def test_allennlp_predict(allennlp, tiny_overrides, tmp_path):
    """It takes an archive, so a small hybrid that marks targets stands in."""
    phrases = ["fever", "a cough", "chest pain", "a rash"]
    lead = "Patient denies: "
    sentences = [
        {
            "sentence": lead + phrase,
            "negations": [
                {"cue": [{"start": 8, "end": 14}]}
                | dict.fromkeys(
                    ["scope", "target"], [{"start": len(lead), "end": len(lead + phrase)}]
                )
            ],
        }
        for phrase in phrases
    ]
    corpus = tmp_path / "lists.jsonl"
    corpus.write_text("".join(json.dumps(sentence) + "\n" for sentence in sentences * 40))
    overrides = tiny_overrides | {
        "train_data_path": str(corpus),
        "validation_data_path": str(corpus),
        "model.type": "negation_hybrid",
        "model.targets": True,
        "model.encoder.layer_attention": False,
        "trainer.num_epochs": 12,
        "model.noise": None,
    }
    config = "training_configs/quickstart.jsonnet"
    allennlp("train", config, "-s", tmp_path / "run", "-o", json.dumps(overrides))
    archive = tmp_path / "run/model.tar.gz"
    output = tmp_path / "answers.jsonl"
    allennlp("predict", archive, "-", "--output-file", output, input=LINES)
    model = negation_parsing.load(archive)
    documents = [model(text) for text in TEXTS]
    assert documents[0].is_negated("chest pain")
    assert parsed(output.read_text()) == [document.to_json() for document in documents]


@pytest.mark.parametrize("command", [("score",), ("errors",), ("view", "-o", "-", "--gold")])
def test_removing_an_instance_leaves_the_same_sentences_to_compare(
    cli, expected, tmp_path, command
):
    files = tmp_path / "gold.jsonl", tmp_path / "system.jsonl"
    for file, record in zip(files, (expected[0], expected[0] | {"negations": []}), strict=True):
        file.write_text(json.dumps(record))
    assert cli(*command, *files).stdout and cli(*command, *reversed(files)).stdout
