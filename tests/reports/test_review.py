"""The page of documents, in a browser, and the whole loop from a correction to a better model."""

import json

import pytest

from negation_parsing.documents.labels import labels_of

NOTE = "FAMILY HISTORY:\nGout.\n\n🙂 </script><b>\tNo fever. Possible pneumonia.\nShe has a cough."
ID = 2**60 + 1


@pytest.fixture
def answers(cli, jsonl, tmp_path):
    (tmp_path / "terms.txt").write_text("gout\nfever\npneumonia\ncough\n")
    notes = jsonl({"id": ID, "text": NOTE}, {"text": "All is well."})
    cli("annotate", notes, "--terms", tmp_path / "terms.txt", "-o", tmp_path / "answers.jsonl")
    return tmp_path / "answers.jsonl"


def saved(page, path):
    with page.expect_download() as download:
        page.keyboard.press("s")
    download.value.save_as(path)
    return list(map(json.loads, path.read_text("utf-8").splitlines()))


def chosen(page):
    return page.locator(".chosen").text_content()


def test_a_document_keeps_its_layout_with_its_entities_in_place(view, answers):
    page = view(answers)
    assert page.locator(".text").first.inner_text() == NOTE
    assert page.locator(".entity").all_text_contents() == ["Gout", "fever", "pneumonia", "cough"]
    page.locator(".entity", has_text="fever").click()
    assert page.locator(".evidence").text_content() == "No"
    row = page.locator("#flags [aria-pressed=true]").text_content()
    assert "negated: yes" in row and "“No”" in row and float(row[-4:]) > 0.5


def test_filters_count_entities_and_the_least_sure_can_come_first(view, answers):
    page = view(answers)
    page.select_option("#flag", label="negated (1)")
    assert chosen(page) == "fever" and "1 of 4 entities" in page.text_content("#status")
    page.select_option("#flag", "")
    page.select_option("#verdict", "present")
    assert chosen(page) == "cough"
    page.select_option("#verdict", "")
    page.select_option("#order", "unsure")
    findings = json.loads(answers.read_text("utf-8").splitlines()[0])["findings"].values()
    mentions = [mention for finding in findings for mention in finding["mentions"]]
    least = min(mentions, key=lambda each: min(abs(s - 0.5) for s in each["scores"].values()))
    page.reload()
    assert chosen(page) == least["text"]


def test_a_review_survives_a_reload_and_every_command_agrees_on_it(cli, view, answers, tmp_path):
    page = view(answers)
    for key in "Enter", "1", "j", "1", "z":
        page.keyboard.press(key)
    page.reload()
    assert page.text_content("#progress") == "1 of 4 reviewed, 1 corrected"
    labels = tmp_path / "labels.jsonl"
    first, second = saved(page, labels)
    assert (first["id"], first["text"], second["text"]) == (ID, NOTE, "All is well.")
    assert first["findings"]["fever"]["verdict"] == "present"
    reviewed = [each["mentions"][0]["reviewed"] for each in first["findings"].values()]
    assert list(map(len, reviewed)) == [5, 1, 0, 0]

    scores = json.loads(cli("score", labels, "--entities", "findings", "--json").stdout)
    assert (scores["entities"], scores["entities_right"]) == (2, 1)
    counts = json.loads(cli("summary", labels, "--terms", tmp_path / "terms.txt", "--json").stdout)
    assert counts["concepts"]["fever"]["present"] == 1
    page = view(labels)
    assert page.text_content("#progress") == "1 of 4 reviewed, 1 corrected"
    assert saved(page, tmp_path / "again.jsonl") == [first, second]


def test_another_tools_flags_are_predictions_until_they_are_reviewed(view, jsonl, tmp_path):
    entities = [{"start": at, "end": at + 4, "is_negated": False} for at in (0, 9)]
    page = view(jsonl({"text": "Rash, no gout.", "ents": entities}))
    for key in "j", "1":
        page.keyboard.press(key)
    [record] = saved(page, tmp_path / "labels.jsonl")
    assert list(map(labels_of, record["ents"])) == [{}, {"negated": True}]
    assert (
        view(tmp_path / "labels.jsonl").text_content("#progress") == "1 of 2 reviewed, 1 corrected"
    )


def test_a_phone_shows_it_without_sideways_scrolling(view, answers):
    page = view(answers, viewport={"width": 390, "height": 800}, has_touch=True)
    page.locator(".entity", has_text="Gout").tap()
    page.locator("#flags button").first.tap()
    assert "1 corrected" in page.text_content("#progress")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_row_of_a_summary_opens_its_examples(cli, visit, answers, tmp_path):
    cli("summary", answers, "--terms", tmp_path / "terms.txt", "-o", tmp_path / "summary.html")
    page = visit(
        tmp_path / "summary.html", viewport={"width": 390, "height": 800}, color_scheme="dark"
    )
    row = page.locator("details", has=page.locator("summary", has_text="fever"))
    assert not row.locator("mark").is_visible()
    row.locator("summary").click()
    assert "</script><b> No fever." in row.locator("li").inner_text()
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 21, 26)"
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


# A made-up site's shorthand, each with the key that sets its flag.
SHORTHAND = {
    "Exam today: {} zq.": ("negated", "1"),
    "Seen on the ward, nvx {}.": ("negated", "1"),
    "Working label is qry {} for now.": ("uncertain", "2"),
    "Notes list {} (olde).": ("historical", "4"),
    "Intake says kinx {}.": ("other_person", "5"),
}
TAUGHT = "fever, cough, rash, asthma, gout, edema".split(", ")
NEW = "pneumonia, vomiting, back pain, anemia".split(", ")


def test_the_whole_loop_teaches_a_sites_shorthand(cli, view, jsonl, tmp_path):
    (tmp_path / "terms.txt").write_text("\n".join(TAUGHT + NEW))
    terms = "--terms", tmp_path / "terms.txt"
    texts = [form.format(term) for form in SHORTHAND for term in TAUGHT]
    notes = jsonl(*({"text": f"Mrs Quillfeather is here. {text}"} for text in texts))
    cli("annotate", notes, *terms, "-o", tmp_path / "answers.jsonl")
    page = view(tmp_path / "answers.jsonl")
    for flag, key in SHORTHAND.values():
        for _ in TAUGHT:
            if page.get_attribute(f"#flags [value={flag}]", "aria-pressed") == "false":
                page.keyboard.press(key)
            page.keyboard.press("Enter")
    labels, model = tmp_path / "labels.jsonl", tmp_path / "model"
    saved(page, labels)

    def right(*system):
        scores = cli("score", labels, *system, "--entities", "findings", "--json")
        return json.loads(scores.stdout)["entities_right"]

    assert right() < 10
    report = cli("learn", labels, "--entities", "findings", "-o", model).stdout
    assert "before" in report and "The model got better." in report
    assert right(model) == 30
    assert not any(b"uillfeather" in path.read_bytes() for path in model.iterdir())

    forms = {
        "On review there is {} zq": "absent",
        "Today nvx {} and she is comfortable.": "absent",
        "Impression: qry {}.": "uncertain",
        "Has {} (olde), doing well.": "past",
        "Also kinx {}.": "other_person",
        "Exam today: {}.": "present",
        "She denies {}.": "absent",
    }
    fresh = jsonl(*({"text": form.format(term), "term": term} for form in forms for term in NEW))
    records = map(json.loads, cli("annotate", model, fresh, *terms).stdout.splitlines())
    verdicts = [record["findings"][record["term"]]["verdict"] for record in records]
    assert verdicts == [verdict for verdict in forms.values() for _ in NEW]
