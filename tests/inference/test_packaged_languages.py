"""The Spanish and Norwegian models, and what each packaged model does with another language."""

import json
import unicodedata
from functools import cache

import pandas
import pytest
import spacy
from spacy.tokens import DocBin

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
        ("english", "No se observa derrame pleural.", "--language spanish"),
        ("english", "Ingen feber, ingen hoste.", "--language norwegian"),
        ("english", "dor no peito", "(pt)"),
        ("english", "DOR NO PEITO", "(pt)"),
        ("english", "Paciente de 45 anos com dor no abdome, nega febre.", "(pt)"),
        ("english", unicodedata.normalize("NFD", "Não há lesão no fígado."), "(pt)"),
        ("english", "“Paciente con tos, sin fiebre”, dijo", "--language spanish"),
        ("spanish", "Dor no peito. Nega febre. Refere dor no braço esquerdo.", "(pt)"),
        ("spanish", "The patient denies fever.", "--language english"),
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
    assert document.is_negated(word) is None and document.in_scope(word) is None
    assert not any(sentence.annotated for sentence in document.to_sentences())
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
        'Pt states "me duele mucho el pecho". Denies fever.',
        "NO LAD. CTAB, NO RALES.",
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


def test_no_output_passes_an_unread_text_for_affirmed(cli, tmp_path):
    records = [{"text": text, "ents": [{"start": 3, "end": 8}]} for text in (SPANISH, "No fever.")]
    texts, answers = "".join(json.dumps(each) + "\n" for each in records), tmp_path / "a.jsonl"
    for target in "starsem", "marked":
        result = cli("annotate", "--to", target, input=texts)
        assert "fever" in result.stdout and "fiebre" not in result.stdout
        assert "left out 1 unread" in result.stderr
    cli("annotate", "--entities", "ents", "-o", answers, input=texts)
    counts = json.loads(cli("summary", answers, "--json").stdout)
    assert (counts["texts"], counts["unread_texts"]) == (1, 1)
    assert "fiebre" in cli("summary", answers, "--language", "spanish").stdout
    assert "fiebre" in cli("view", answers, "--sentences", "-o", "-").stdout
    labels = tmp_path / "labels.jsonl"
    labels.write_text(answers.read_text().replace('"negated": null', '"negated": false'))
    assert "count as false" in cli("score", labels, answers, "--entities", "ents").stderr


def test_spacy_keeps_the_answer_of_whichever_model_read_the_text():
    nlp = spacy.blank("xx")
    patterns = [{"label": "SIGN", "pattern": word} for word in ("fiebre", "fever")]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe("negation_parsing")
    [saved] = DocBin(docs=[nlp(SPANISH)], store_user_data=True).get_docs(nlp.vocab)
    assert saved.user_data["._.", "negex", 22, 28] is None
    nlp.add_pipe("negation_parsing", "spanish", config={"language": "spanish"})
    for doc in nlp.pipe([SPANISH, "The patient denies fever."]):
        assert doc._.unread_because is None and doc._.negations
        assert doc.ents[0]._.negex and doc.ents[0]._.negation_status.negated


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
