"""Each language's tokens and sentences, users' own languages, and affixes from a corpus."""

import json
import pickle

import pytest

from negation_parsing import Annotator, InputError
from negation_parsing.annotation import Negation, Piece, Sentence, Source
from negation_parsing.cli import main
from negation_parsing.corpora import read_corpus, write_corpus
from negation_parsing.decoding.gate import learn_gate
from negation_parsing.inference.sentence_wrapper import SentenceWrapper
from negation_parsing.mappings import Affixes, Mapping
from negation_parsing.text import sentences_of
from negation_parsing.text.languages import SHIPPED, from_stored, load_language
from negation_parsing.text.learned_affixes import learn_affixes
from negation_parsing.text.normalisation import normalise


def split(text, language):
    sentences = sentences_of(Source(text), language=load_language(language))
    return " | ".join(" ".join(sentence.tokens) for sentence in sentences)


def affixal(word, affix):
    cue = Piece(0, affix, word.index(affix))
    return Sentence((word,), (Negation((cue,), (Affixes().stem(word, cue),)),))


@pytest.mark.parametrize(
    "language, text, expected",
    [
        ("en", "Le chat dont je parle.", "Le chat do nt je parle ."),
        ("neutral", "Le chat dont je parle.", "Le chat dont je parle ."),
        ("neutral", "Das ist z.B. nicht gut. Öl auch.", "Das ist z.B. nicht gut . | Öl auch ."),
        ("neutral", "Он не спал.Она тоже.", "Он не спал . | Она тоже ."),
        ("neutral", "他没来。好。", "他 没 来 。 | 好 。"),
        ("neutral", "वह नहीं आया। ठीक है।", "वह नहीं आया । | ठीक है ।"),
        ("no", "Se bl.a. Oslo. Ikke nå.", "Se bl.a. Oslo . | Ikke nå ."),
        ("nb", "«Det's» B&O og/eller 17. mai", "« Det's » B&O og / eller 17. mai"),
        ("Norwegian", "Hun så på.Ærlig talt", "Hun så på . | Ærlig talt"),
        ("es", "¿Tose? No. Vio al Dr. Pérez.", "¿ Tose ? No . | Vio al Dr. Pérez ."),
        ("es", "No fuma.¿Bebe?¡No!", "No fuma . | ¿ Bebe ? | ¡ No !"),
        ("neutral", "Il dort. « Non. » Elle rit.", "Il dort . | « Non . » | Elle rit ."),
        ("neutral", "»Nein.« Sie lacht.", "» Nein . « | Sie lacht ."),
        ("es", "Tos+fiebre/sin disnea, 95%", "Tos + fiebre / sin disnea , 95 %"),
        ({"proclitics": ["n’", "qu'"]}, "Qu’il n'a", "Qu’ il n' a"),
        ({"fused_words": ["dé|jà"]}, "Déjà vu", "Dé jà vu"),
        ({"marks": ["]", "^", "-", "\\"]}, "a^b-c\\d", "a ^ b - c \\ d"),
        ({"base": "en", "abbreviations": ["Pt."]}, "Pt. Lee cannot", "Pt. Lee can not"),
    ],
)
def test_sentences_and_tokens(language, text, expected):
    assert split(text, language) == expected


def test_only_english_restores_an_apostrophe():
    assert normalise(["do", "NT"]) == ["do", "N'T"]
    assert normalise(["do", "nt", "«"], load_language("neutral")) == ["do", "nt", '"']


@pytest.mark.parametrize("name", SHIPPED)
def test_a_language_survives_storing(name):
    language = load_language(name)
    assert from_stored(json.loads(json.dumps(language.as_data()))) is language
    assert pickle.loads(pickle.dumps(language)) is language
    changed = language.changed({"answers": ["maybe"]})
    assert pickle.loads(pickle.dumps(changed)) == changed != language


def test_a_model_cannot_name_a_file(tmp_path):
    (tmp_path / "mine.json").write_text("{}")
    with pytest.raises(InputError, match="this release has no language"):
        from_stored(str(tmp_path / "mine.json"))


def test_a_file_as_editors_save_it(tmp_path):
    path = tmp_path / "Dansk.JSON"
    path.write_bytes('\ufeff{\r\n"abbreviations": ["A\u030arg."]\r\n}\r\n'.encode())
    assert load_language(path) == load_language({"name": "Dansk", "abbreviations": ["årg"]})


@pytest.mark.parametrize(
    "content, message",
    [
        ('{\n"marks": [,]}', "mine.json:2: this is not JSON"),
        ("[]", "one JSON object"),
        ('{"abreviations": []}', "mine.json:1: a language has no setting 'abreviations'"),
        ('{\r\n"answers": ["marks"],\r\n\r\n"marks" : ["++"]}', "mine.json:4: item 1 of marks"),
        ('{"m\\u0061rks": ["++"]}', "mine.json: item 1 of marks"),
        ('{"abbreviations": "dr"}', "abbreviations must be a list"),
        ('{"answers": ["not at all"]}', "is not one word"),
        ('{"marks": ["++"]}', "must be one character"),
        ('{"fused_words": ["cannot"]}', "needs one bar"),
        ('{"clitics": ["\'s"]}', "list of lists"),
        ('{"proclitics": ["ne"]}', "has no apostrophe"),
        ('{"ascii_capitals": "no"}', "true or false"),
        ('{"affixes": {"prefix": []}}', "not prefix"),
        ('{"affixes": {"prefixes": 1}}', "list of non-empty strings"),
        ('{"affixes": {"prefixes": {"a": 1}}}', "prefixes must be a list"),
        ('{"affixes": {"prefixes": ["in im"]}}', "is not one word"),
        ('{"answers": [], "answers": ["ja"]}', "mine.json: 'answers' is given twice"),
        ('{"base": "french"}', "base must be one of"),
    ],
)
def test_a_faulty_file_is_named(content, message, tmp_path):
    (tmp_path / "mine.json").write_text(content)
    with pytest.raises(InputError, match=message):
        load_language(tmp_path / "mine.json")


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(InputError, match="choose from english, norwegian, spanish, neutral"):
        load_language("french")


@pytest.mark.parametrize(
    "word, affix, stem",
    [
        ("Uvanlig", "U", "vanlig"),
        ("håpløse", "løse", "håp"),
        ("håpløshet", "løs", "håp"),
        ("ufri", "u", "fri"),
        ("ikke-røyker", "ikke-", "røyker"),
    ],
)
def test_norwegian_affixes(word, affix, stem):
    assert [piece.text for piece in load_language("no").affixes.split(0, word)] == [affix, stem]


def test_the_letter_case_of_an_affix_does_not_matter():
    assert Affixes(["U"], ["FRI"]).split(0, "ufri") == (Piece(0, "u"), Piece(0, "fri", 1))


def test_affixes_are_learned_by_their_place():
    cues = {"Unklar": "Un", "arbeitslose": "los", "zuckerfrei": "frei", "halb-amoral": "amo"}
    learned = learn_affixes(map(affixal, cues, cues.values()), Affixes((), (), ()))
    assert learned == Affixes(["un"], ["frei", "los"], ["e"])


def test_the_gate_admits_new_words_with_a_prefix_of_one_letter():
    sentences = [affixal("uvanlig", "u"), *[Sentence(("uke", "bil"))] * 3]
    gate = learn_gate(sentences, ["negation"], load_language("no"))
    assert [gate.admits([word]) for word in ("ukjent", "uke", "bok")] == [True, False, False]


def test_a_graph_file_lists_the_affixes_that_it_needs(tmp_path):
    sentences = [affixal("uvanlig", "u"), affixal("håpløst", "løst")]
    write_corpus(sentences, tmp_path / "in.jsonl", "jsonl")
    main(["convert", str(tmp_path / "in.jsonl"), str(tmp_path / "out"), "--to", "graph"])
    assert read_corpus(tmp_path / "out").sentences == sentences


def test_commands_take_a_language(tmp_path, capsys):
    text = "Sin tos ni la fiebre dont"
    spans = {"cue": [{"start": 0, "end": 3}], "target": [{"start": 4, "end": 20}]}
    path = tmp_path / "in.jsonl"
    path.write_text(json.dumps({"text": text, "negations": [spans]}))
    for command in ["convert", str(path), "-", "--to", "jsonl"], ["view", str(path), "-o", "-"]:
        main([*command, "--language", "es"])
        assert '"fiebre","dont"' in capsys.readouterr().out.replace('", "', '","')
    main(["summary", str(path), "--language", "es", "--json"])
    assert [row["phrase"] for row in json.loads(capsys.readouterr().out)["top"]] == [
        "fiebre",
        "tos",
    ]


def test_a_list_is_read_with_its_heading_in_the_models_language():
    class Listener:
        phenomena, marks_targets, language = ("negation",), True, load_language("no")
        affixes = language.affixes

        def annotate(self, sentences, gold_cues):
            self.read = [sentence.tokens for sentence in sentences]
            return sentences

    model = Listener()
    Annotator(SentenceWrapper(model))("Benekter:\n- feber/hoste")
    assert model.read[-1] == ("Benekter", ":", "feber", "/", "hoste")


def test_a_graph_of_norec_keeps_its_affixal_cues(corpora):
    train, dev = (read_corpus(f"{corpora}/norec_neg#{name}") for name in ("train", "dev"))
    mapping = Mapping.by_name("nested", learn_affixes(train, Affixes((), (), ())))
    assert sum(map(mapping.count_lost, dev)) == 2
