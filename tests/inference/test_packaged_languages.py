"""The Spanish and Norwegian models, and what each packaged model does with another language."""

import json
from functools import cache

import pandas
import pytest
import spacy

import negation_parsing
from negation_parsing import InputError, Status
from negation_parsing.runtime import PACKAGED_MODELS

SPANISH, NORWEGIAN = "Paciente con tos, sin fiebre.", "Pasienten har hoste. Hun har ikke feber."


@cache
def load(language):
    return negation_parsing.load(language=language)


def test_spanish_knows_negated_and_uncertain():
    document = load("spanish")(f"{SPANISH} Posible neumonía. No se observan lesiones.")
    findings = document.find(["tos", "fiebre", "neumonia", "lesión"])
    assert [each.verdict for each in findings.values()] == [
        "present",
        "absent",
        "uncertain",
        "absent",
    ]
    assert document.status("fiebre") == Status(
        True, False, evidence=document.status("fiebre").evidence
    )


@pytest.mark.parametrize("text", ["Cama nº 12, paciente con fiebre.", "Nº de historia 33"])
def test_the_abbreviation_of_number_is_no_cue(text):
    assert not load("spanish")(text).negations


def test_norwegian_that_might_be_swedish_is_read():
    assert load("norwegian")("Lyden av regntunge høstkvelder uten vind").unread_because is None
    assert load("norwegian")("Jag har inte någon hosta eller huvudvärk.").unread_because


def test_norwegian_knows_negated():
    document = load("nb")(NORWEGIAN)
    assert document.is_negated("feber") and not document.is_negated("hoste")
    assert document.status("feber").uncertain is None


@pytest.mark.parametrize("language", ["spanish", "norwegian"])
def test_each_is_small_and_has_a_card(language):
    folder = PACKAGED_MODELS[language]
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 10_000_000
    card = (folder / "MODEL_CARD.md").read_text("utf-8")
    assert {"spanish": "share-alike", "norwegian": "Mæhlum"}[language] in card


@pytest.mark.parametrize(
    "language, text, reason",
    [
        ("english", "Paciente sin fiebre", "--language spanish"),
        ("english", "dor no peito", "(pt)"),
        ("english", NORWEGIAN, "--language norwegian"),
        ("english", "Der Patient hat kein Fieber.", "(de)"),
        ("english", "患者没有发烧", "(zh)"),
        ("spanish", "The patient denies any shortness of breath.", "--language english"),
        ("norwegian", SPANISH, "--language spanish"),
    ],
)
def test_another_language_gets_no_answer(language, text, reason):
    document = load(language)(text)
    word = text.split()[-1].strip(".")
    assert reason in document.unread_because == document.to_json()["unread_because"]
    assert not any(document.annotation.values()) and document.status(word) == Status()
    assert document.is_negated(word) is None
    assert {each.verdict for each in document.find([word, "other"]).values()} == {"unread"}


@pytest.mark.parametrize(
    "text",
    [
        *(
            "no ascites",
            "pt c/o sob",
            "CV: RRR, no m/r/g.",
            "FamHx: Noncontrib.",
            "Tinea versicolor",
        ),
        *("Situs inversus totalis", "café au lait macules", "torsades de pointes", "Zorblaxin"),
        *("no hepatosplenomegalia", "metoprolol 25 mg po bid", "123 ☐", ""),
        "She said “no tengo fiebre”, and her daughter confirms that there has been no fever.",
    ],
)
def test_terse_english_is_read(text):
    assert load("english")(text).unread_because is None


def test_no_case_is_given_up_on(corpora):
    files = [*corpora.parent.glob("cases/*.jsonl"), *corpora.parent.glob("cases/[de]*/*.jsonl")]
    texts = [json.loads(line)["text"] for file in files for line in file.open(encoding="utf-8")]
    if not texts:
        pytest.skip("the cases do not lie beside the corpora")
    assert not [each.text for each in load("english")(texts) if each.unread_because]


def test_the_command_goes_on_and_ends_by_saying_how_many(cli, tmp_path):
    (tmp_path / "terms.txt").write_text("fever\nfiebre\n")
    texts = "".join(json.dumps({"text": text}) + "\n" for text in (SPANISH, "No fever.", SPANISH))
    options = "--terms", tmp_path / "terms.txt"
    result = cli("annotate", *options, input=texts)
    assert "2 texts were not read" in result.stderr and "--language spanish" in result.stderr
    counts = json.loads(cli("summary", *options, "--json", input=result.stdout).stdout)
    assert [counts["concepts"]["fever"][key] for key in ("absent", "unread")] == [1, 2]
    again = cli("annotate", *options, "--language", "Spanish", input=result.stdout).stdout
    record = json.loads(again.splitlines()[0])
    assert "unread_because" not in record and record["findings"]["fiebre"]["verdict"] == "absent"


def test_a_frame_has_no_count_for_what_was_not_read():
    frame = load("english").annotate_column(pandas.Series([SPANISH, "Fine."]))
    assert (
        frame["negation_count"].isna().tolist()
        == frame["unread_because"].notna().tolist()
        == [True, False]
    )


@pytest.mark.parametrize(
    "code, config, flag",
    [("es", {}, True), ("xx", {"language": "spanish"}, True), ("en", {}, None)],
)
def test_spacy_takes_the_language_of_the_setting_or_the_pipeline(code, config, flag):
    nlp = spacy.blank(code)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "SIGN", "pattern": "fiebre"}])
    nlp.add_pipe("negation_parsing", config=config)
    doc = nlp(SPANISH)
    assert doc.ents[0]._.is_negated is flag and bool(doc._.unread_because) is not bool(flag)


def test_a_language_without_a_model_is_refused():
    with pytest.raises(InputError, match="no packaged model for 'french'"):
        load("french")
    with pytest.raises(InputError, match="the model's language is english"):
        negation_parsing.load(PACKAGED_MODELS["english"], language="spanish")
