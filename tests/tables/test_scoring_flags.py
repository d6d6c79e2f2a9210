"""score, errors and compare on labelled entities."""

import json

import pytest


def case(text, **flags):
    return {"text": text, "ents": [{"start": text.index("cough"), "end": len(text) - 1, **flags}]}


# The model of rules gets the first two right, misses the third, and wrongly negates the fourth.
LABELS = [
    case("No cough.", negated=True, uncertain=False),
    case("A cough.", negated=False),
    case("Denies cough.", negated=True),
    case("Not only cough.", negated=False),
    case("No other cough.", other_person=None),
]
KEY = "--entities", "ents"


@pytest.fixture
def figures(run, save):
    save("labels.jsonl", LABELS)
    return lambda *names: json.loads(run(*names, *KEY, "--json").out)


def test_flags_are_scored_where_they_are_labelled(run, figures, models):
    scores = figures("score", "labels.jsonl")
    negated = scores["flags"]["negated"]
    assert [negated[key] for key in ("entities", "cases", "precision", "recall", "f1")] == [
        4,
        2,
        50,
        50,
        50,
    ]
    assert negated["intervals"]["f1"] == [0, 100] and scores["entities_right"] == 2
    run("annotate", "labels.jsonl", *KEY, "-o", "out.parquet")
    for system in "out.parquet", models / "every":
        assert figures("score", "labels.jsonl", system) == scores
    assert "50.0 [0.0, 100.0]" in run("score", "labels.jsonl", *KEY).out


def test_the_threshold_for_a_recall(figures):
    half, whole = (
        figures("score", "labels.jsonl", "--recall", recall)["flags"]["negated"]["for_recall"]
        for recall in ("50%", "1")
    )
    assert 0.7499 < half["threshold"] < 0.75 and half["recall"] == 50 and whole is None


def test_errors_are_listed_in_their_context(run, figures):
    assert run("errors", "labels.jsonl", *KEY).out.splitlines() == [
        "negated, missed: 1",
        "  labels.jsonl:3  0.00  Denies [cough].",
        "",
        "negated, spurious: 1",
        "  labels.jsonl:4  0.75  Not only [cough].",
    ]
    assert figures("errors", "labels.jsonl", "--flag", "uncertain")["errors"] == []


def test_medspacys_output_is_compared_in_any_order(figures, save):
    theirs = [case(each["text"], is_negated=each["ents"][0].get("negated")) for each in LABELS]
    theirs[0]["ents"][0]["start"] -= 1
    compared = figures("compare", "labels.jsonl", save("theirs.jsonl", theirs[::-1]))
    row = compared["flags"]["negated"]
    assert (row["a"], row["b"], row["difference"]) == (100, 50, -50)


def test_only_reviewed_flags_are_labels_and_only_predictions_are_answers(annotate, figures, save):
    records = annotate(save("plain.jsonl", [case("Denies cough."), case("No cough.")]), *KEY)
    records[0]["ents"][0] |= {"negated": True, "reviewed": ["uncertain"]}
    records[1]["ents"][0] |= {"reviewed": []}
    again = annotate(save("reviewed.jsonl", records), *KEY)
    assert again[0]["ents"][0]["negated"]
    for answers in [], ["reviewed.jsonl"], [save("again.jsonl", again)]:
        scores = figures("score", "reviewed.jsonl", *answers)
        assert (scores["entities"], scores["flags"]["negated"]["missed"]) == (1, 1)


def test_a_reviewed_label_that_was_never_our_answer_survives_annotating(annotate, figures, save):
    name = save("a.jsonl", [case("Denies cough.", negated=True, reviewed=["negated"])])
    scores = figures("score", save("again.jsonl", annotate(name, *KEY)))
    assert scores["flags"]["negated"]["missed"] == 1


def test_a_flag_that_one_system_lacks_is_not_held_against_it(figures, save):
    labels = save("a.jsonl", [case("Possible cough.", negated=False, uncertain=True)])
    theirs = save("b.jsonl", [case("Possible cough.", negex=False)])
    assert figures("compare", labels, theirs)["entities_right"]["difference"] == 0


@pytest.mark.parametrize("flags", [{"Negated": "TRUE"}, {"negated": 1}, {"negex": "yes"}])
def test_flags_in_other_spellings(figures, save, flags):
    scores = figures("score", save("a.jsonl", [case("No cough.", **flags)]))
    assert scores["flags"]["negated"]["f1"] == 100


def test_mistakes(run, figures, save):
    for names, cause in [
        (
            [save("a.jsonl", [case("A cough.", negated="secret")])],
            'a.jsonl:1: an entity\'s "negated"',
        ),
        ([save("b.jsonl", [case("A cough.")])], "b.jsonl: no entity"),
        (["labels.jsonl", save("c.jsonl", LABELS[1:])], "labels.jsonl:1: c.jsonl has no answer"),
    ]:
        message = run("score", *names, *KEY, fails=True)
        assert cause in message and "secret" not in message
