"""Entities in the shapes that other tools export, and flags that a user has corrected."""

import json

import pytest

TEXT = "A cough but no fever."
COUGH, FEVER = {"start": 2, "end": 7}, {"start": 15, "end": 20}


def label_studio_task(*spans, text=TEXT):
    results = [{"from_name": "label", "value": span | {"labels": ["Sign"]}} for span in spans]
    choice = {"from_name": "topic", "value": {"choices": ["flu"]}}
    return {"data": {"text": text}, "annotations": [{"result": [*results, choice]}]}


@pytest.mark.parametrize("key", ["annotations", "label"])
def test_label_studios_full_export_gets_flags_in_its_results(annotate, save, key):
    tasks = [label_studio_task(COUGH, FEVER), label_studio_task()]
    labelled, bare = annotate(save("a.json", json.dumps(tasks)), "--entities", key)
    cough, fever, choice = labelled["annotations"][0]["result"]
    assert (cough["value"]["negated"], fever["value"]["negated"]) == (False, True)
    assert choice == tasks[0]["annotations"][0]["result"][2] and labelled["data"] == {"text": TEXT}
    assert bare["annotations"] == tasks[1]["annotations"]


def test_a_task_that_nobody_labelled_has_no_entities_but_a_wrong_key_is_refused(
    annotate, run, save
):
    name = save("a.json", json.dumps([{"text": "Seen."}, {"text": TEXT, "label": [FEVER]}]))
    bare, labelled = annotate(name, "--entities", "label")
    assert "label" not in bare and labelled["label"][0]["negated"]
    assert '"labels"' in run("annotate", name, "--entities", "labels", fails=True)


@pytest.mark.parametrize(
    "span",
    [
        {"start": 10, "end": 15},
        {"start": 10, "end": 15, "text": "fever"},
        {"start": 8, "end": 13, "text": "fever"},
    ],
)
def test_label_studio_counts_utf16_units_unless_its_quotation_says_otherwise(run, save, span):
    record = {"text": "🙂🙂 A no fever but rash.", "label": [span | {"labels": ["Sign"]}]}
    run("annotate", save("a.jsonl", [record]), "--entities", "label", "-o", "out.csv")
    with open("out.csv", encoding="utf-8-sig") as table:
        assert f",fever,{span['start']},{span['end']}," in table.read()


def test_medcats_entities_stay_an_object(annotate, save):
    entities = {"0": COUGH | {"source_value": "cough"}, "7": FEVER}
    record = {"entities": entities, "tokens": [], "text": TEXT}
    [answer] = annotate(save("a.jsonl", [record]), "--entities", "entities")
    assert {key: each["negated"] for key, each in answer["entities"].items()} == {
        "0": False,
        "7": True,
    }
    assert answer["tokens"] == []


def test_the_key_of_the_entities_may_be_in_another_case(annotate, save):
    [answer] = annotate(save("a.jsonl", [{"text": TEXT, "ENTS": [FEVER]}]), "--entities", "ents")
    assert answer["ENTS"][0]["negated"] and "ents" not in answer


def test_a_column_called_text_is_kept_beside_the_one_that_is_read(annotate, save):
    name = save("a.csv", "title,text\nNo fever,A cough\n")
    [answer] = annotate(name, "--text-column", "title")
    assert (answer["text"], answer["input_text"]) == ("No fever", "A cough")
    assert annotate(save("b.jsonl", [answer]), "--text-column", "title") == [answer]


def test_a_corrected_flag_outlives_annotating_and_is_what_summary_counts(annotate, run, save):
    entities = "--entities", "ents"
    [answer] = annotate(save("a.jsonl", [{"text": TEXT, "ents": [COUGH, FEVER]}]), *entities)
    assert annotate(save("b.jsonl", [answer]), *entities) == [answer]
    for entity in answer["ents"]:
        entity["negated"] = not entity["negated"]
    for _ in range(3):
        name = save("c.jsonl", [answer])
        counted = json.loads(run("summary", name, *entities, "--json").out)["top"]
        assert [row["phrase"] for row in counted] == ["cough"]
        [answer] = annotate(name, *entities)
        assert [(each["negated"], each["cues"], each["corrected"]) for each in answer["ents"]] == [
            (True, {}, ["negated"]),
            (False, {}, ["negated"]),
        ]


def test_a_model_leaves_the_flags_that_it_does_not_know(annotate, save, models):
    entities = "--entities", "ents"
    [first] = annotate(save("a.jsonl", [{"text": TEXT, "ents": [FEVER]}]), *entities)
    [second] = annotate(models / "speculation", save("b.jsonl", [first]), *entities)
    assert second["ents"] == first["ents"]


def test_a_bad_record_keeps_an_error_of_its_own(annotate, save):
    [answer] = annotate(save("a.jsonl", [{"text": 5, "error": "mine"}]), "--on-error", "record")
    assert answer["input_error"] == "mine" and "must be a string" in answer["error"]


@pytest.mark.parametrize(
    "record",
    [
        {"text": ["Jane Roe"], "ents": []},
        {"text": "Jane Roe is ill.", "ents": [{"start": 0, "end": 8, "text": "Roe Jane"}]},
        {"Jane Roe is ill.": 1},
    ],
)
def test_a_message_has_none_of_the_text(run, save, record):
    assert "Roe" not in run("annotate", save("a.jsonl", [record]), "--entities", "ents", fails=True)


def test_a_column_with_the_name_of_an_answers_key_is_kept(annotate, save):
    [answer] = annotate(save("a.csv", "text,negations,tokens\nNo fever,mine,2\n"))
    assert (answer["input_negations"], answer["input_tokens"]) == ("mine", "2")
    assert len(answer["negations"]) == 1
