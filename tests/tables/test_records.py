import pytest

from negation_parsing import InputError, load
from negation_parsing.corpora import read_corpus

TEXT = "No cough but possible flu."
GOLD = [{"cue": [{"start": 0, "end": 2, "text": "No"}], "scope": [], "event": []}]


@pytest.mark.parametrize("tokens", [["it", "is", "not", "."], ["It", "is"]])
def test_tokens_never_replace_the_text(run, save, tokens):
    name = save("a.jsonl", [{"text": "It is not.", "tokens": tokens}])
    assert 'a.jsonl:1: "tokens" do not spell out "text"' in run("annotate", name, fails=True)


def test_prodigys_records_keep_their_tokens_and_spans(annotate, save):
    tokens = [{"text": "No", "start": 0, "end": 2, "id": 0, "ws": True}]
    span = {"start": 3, "end": 8, "token_start": 1, "token_end": 1, "label": "SIGN"}
    name = save("a.jsonl", [{"text": TEXT, "tokens": tokens, "spans": [span], "answer": "accept"}])
    (answer,) = annotate(name, "--entities", "spans")
    assert answer["tokens"] == tokens and answer["text"] == TEXT
    assert answer["spans"][0].items() >= (span | {"negated": True}).items()


def test_a_model_replaces_only_its_own_phenomena(annotate, save, models):
    record = {"text": TEXT, "negations": GOLD, "speculations": GOLD}
    record["other_phenomena"] = {"historical": GOLD, "irony": GOLD}
    name = save("a.jsonl", [record])
    answers = [
        *annotate(models / "speculation", name),
        *annotate(models / "speculation", name, "--format", "corpus"),
        load(models / "speculation")(record).to_json(),
    ]
    for answer in answers:
        assert answer["speculations"][0]["cue"][0]["text"] == "possible"
        assert answer["negations"] == GOLD
        assert answer["other_phenomena"] == record["other_phenomena"]
    assert annotate(name)[0]["other_phenomena"] == {"historical": [], "irony": GOLD}


def test_other_phenomena_outlive_a_failure_and_another_format(annotate, run, save, models):
    name = save("bad.jsonl", [{"text": 5, "negations": GOLD, "speculations": GOLD}])
    (answer,) = annotate(models / "speculation", name, "--on-error", "record")
    assert answer.keys() == {"text", "negations", "error"}
    name = save("a.jsonl", [{"text": TEXT, "negations": GOLD}])
    run("annotate", models / "speculation", name, "--to", "brat", "-o", "brat")
    (sentence,) = read_corpus("brat")
    assert len(sentence.negations) == len(sentence.speculations) == 1


def test_an_answer_with_a_text_column_can_be_annotated_again(annotate, save, models):
    column = "--text-column", "body"
    first = annotate(models / "negation", save("a.jsonl", [{"body": TEXT}]), *column)
    (second,) = annotate(models / "speculation", save("b.jsonl", first), *column)
    assert len(second["negations"]) == len(second["speculations"]) == 1


def test_nan_is_written_as_null(annotate, save):
    assert annotate(save("a.jsonl", '{"text": "", "n": [NaN, 1.5]}'))[0]["n"] == [None, 1.5]


@pytest.mark.parametrize(
    "value, message",
    [
        ("1e999", "too large for JSON"),
        ("-Infinity", "too large for JSON"),
        ("[" * 100 + "]" * 100, "the limit is 100 levels"),
        ("[" * 987 + "]" * 987, "the limit is 100 levels"),
        ("[" * 99_999, "the limit is 100 levels"),
    ],
    ids=range(5),
)
def test_what_could_not_be_written_back_is_refused(run, save, value, message):
    error = run("annotate", save("a.jsonl", f'{{"text": "", "n": {value}}}'), fails=True)
    assert "a.jsonl:1: " in error and message in error


def test_the_deepest_record_can_be_written_to_brat(run, save):
    name = save("a.jsonl", f'{{"text": "No.", "n": {"[" * 99}{"]" * 99}}}')
    run("annotate", name, "--to", "brat", "-o", "brat")
    assert str(read_corpus("brat").sentences[0].source.fields["n"]).count("[") == 99


def test_a_confidence_past_any_float_is_refused(save):
    name = save("a.jsonl", [{"text": TEXT, "negations": [GOLD[0] | {"confidence": 10**400}]}])
    with pytest.raises(InputError, match='a.jsonl:1: "confidence" is too large'):
        read_corpus(name)
