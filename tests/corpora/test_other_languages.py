"""NoReC_neg, NeRUBioS and NUBes, as they are published."""

import json
import shutil

import pytest

from negation_parsing.corpora import leaks, read_corpus, write_corpus
from negation_parsing.errors import InputError

NOREC_TRAIN = "norec_neg/data/negation_train.json"
NERUBIOS_TRAIN = "nerubios/NeRUBios dataset/NeRUBioS_train.json"


def test_norec(formats, show):
    corpus = read_corpus(formats / "norec_neg#train")
    assert list(map(show, corpus)) == [
        ["ikke | Bussen kommer før i morgen"],
        ["u | Stolen på kjøkkenet er stødig"],
        [],
        ["verken eller | Hun eier båt sykkel"],
        ["Nei"],
        ["Ingen | vannet tomatene"],
    ]
    assert corpus.sentences[1].location == f"{formats / NOREC_TRAIN}:3"


def test_nerubios_links_each_scope_to_a_cue(formats, show):
    corpus = read_corpus(formats / "nerubios#train")
    assert [(show(sentence), show(sentence, "speculation")) for sentence in corpus] == [
        (["sin | picor ocular"], []),
        (["negativo | Frotis del codo", "negativa | biopsia del pulgar"], []),
        (["no | estornuda"], ["Sospecha de | alergia al kiwi"]),
        ([], []),
        (["sin | relieve"], ["Parece | tener un en la oreja"]),
        ([], []),
    ]
    assert corpus.ignored == {"NegREF spans": 2, "scopes with no cue (kept only as flat spans)": 1}


@pytest.mark.parametrize(
    "name, sizes",
    [
        ("norec_neg", [6, 1, 1, 8]),
        ("norec_neg/data", [6, 1, 1, 8]),
        ("nerubios", [6, 2, 3, 11]),
        ("nerubios/NeRUBios dataset", [6, 2, 3, 11]),
    ],
)
def test_splits(formats, name, sizes):
    splits = "#train", "#dev", "#test", ""
    assert [len(read_corpus(formats / f"{name}{split}")) for split in splits] == sizes


def test_the_authors_code_beside_the_data_is_passed_over(formats, save, tmp_path):
    shutil.copytree(formats / "norec_neg", tmp_path / "clone")
    save("clone/data/convert.py", "import json\n")
    save("clone/modeling/run.sh", "python train.py\n")
    assert len(read_corpus(tmp_path / "clone")) == 8


def test_tags_by_name_are_the_tags_by_number(formats):
    named = read_corpus(formats / "nerubios/NeRUBios dataset/NeRUBioS_dev_with_Labels.json#dev")
    assert named.sentences == read_corpus(formats / "nerubios#dev").sentences


def test_padded_tokens_and_tags_as_floats(save, show):
    saved = save("mine.json", '{"data": [{"tokens": [" sin ", "tos"], "ner_tags": [3.0, 5.0]}]}')
    assert list(map(show, read_corpus(saved))) == [["sin | tos"]]


@pytest.mark.parametrize(
    "content",
    [
        '{"data": [{"id": 0, "tokens": ["sin"], "ner_tags": [3]}]}',
        '[{"text": "sin", "negations": [{"Cue": [["sin"], ["0:3"]], "Scope": [[], []]}]}]',
    ],
)
def test_an_id_may_be_added_or_left_out(save, show, content):
    assert list(map(show, read_corpus(save("mine.json", content)))) == [["sin"]]


@pytest.mark.parametrize("name", [NOREC_TRAIN, NERUBIOS_TRAIN])
def test_a_file_saved_again_reads_the_same(formats, save, name):
    text = json.dumps(json.loads((formats / name).read_bytes()), indent=2, sort_keys=True)
    saved = save("mine.json", "\ufeff\r\n" + text.replace("\n", "\r\n"))
    assert read_corpus(saved).sentences == read_corpus(formats / name).sentences


@pytest.mark.parametrize(
    "name, right, wrong, message",
    [
        (NOREC_TRAIN, '"14:18"', '"13:17"', ":2: .*covers other words"),
        (NOREC_TRAIN, '"14:18"', '"14:99"', ":2: .*not a span"),
        (NOREC_TRAIN, '"14:18"', "14", ':2: "Cue" must list'),
        (NOREC_TRAIN, '[["Nei"], ["0:3"]]', "[[], []]", ':6: .*"Cue" is empty'),
        (NOREC_TRAIN, '"negations": []', '"negation": []', ":4: a sentence needs"),
        (NOREC_TRAIN, "[]},", "[]}", ":5: invalid JSON"),
        (NERUBIOS_TRAIN, "[7, 8, 9,", "[7, 8, 11,", ":4: token 2 has an unknown tag"),
        (NERUBIOS_TRAIN, "[7, 8, 9,", "[7, 8,", ":4: there are 9 tokens and 8 tags"),
        (NERUBIOS_TRAIN, '"kiwi"', "null", ":4: token 4 is blank"),
    ],
)
def test_mistakes(formats, save, name, right, wrong, message):
    text = (formats / name).read_text("utf-8")
    with pytest.raises(InputError, match=f"mine.json{message}"):
        read_corpus(save("mine.json", text.replace(right, wrong)))


def test_nubes_needs_no_meanings_and_has_a_sentence_a_line(save, show, tmp_path):
    save("a.txt", "Camina bien. Sigue afebril\r\nsin picor evidente\r\n")
    lines = [
        "T1\tNegMorMarker 19 26\tafebril",
        "T2\tUncertSynMarker 28 31\tsin",
        "T3\tDISO 32 37\tpicor",
        "T4\tUncertSynMarker 38 46\tevidente",
        "R1\tDiscMarker Arg1:T2 Arg2:T4",
        "R2\tScope Arg1:T4 Arg2:T3",
    ]
    save("a.ann", "\n".join(lines))
    first, second = read_corpus(tmp_path)
    assert show(first) == ["afebril"] and first.tokens[0] == "Camina"
    assert show(second, "speculation") == ["sin | picor", "evidente | picor"]
    _, joined = read_corpus(tmp_path, brat_types="DiscMarker=same_cue")
    assert show(joined, "speculation") == ["sin evidente | picor"]


@pytest.mark.parametrize("format_name, name", [("jsonl", "out.jsonl"), ("brat", "out")])
def test_nubes_keeps_its_sentences_when_converted(save, show, tmp_path, format_name, name):
    save("nubes/a.txt", "Camina bien. Sigue\nafebril\n")
    save("nubes/a.ann", "T1\tNegMorMarker 19 26\tafebril")
    write_corpus(read_corpus(tmp_path / "nubes").sentences, tmp_path / name, format_name)
    first, second = read_corpus(tmp_path / name)
    assert first.tokens == ("Camina", "bien.", "Sigue")
    assert (show(second), second.document) == (["afebril"], "a")


@pytest.fixture(scope="module")
def published(corpora):
    if not all((corpora / name).is_dir() for name in ("norec_neg", "nerubios", "nubes")):
        pytest.skip("the Norwegian and Spanish corpora are not there")
    return corpora


@pytest.fixture(scope="module")
def nubes(published):
    return read_corpus(published / "nubes/NUBes")


def counts(corpus):
    negations = sum(len(sentence.negations) for sentence in corpus)
    return len(corpus), negations, sum(len(sentence.speculations) for sentence in corpus)


@pytest.mark.parametrize(
    "name, expected",
    [
        ("norec_neg", (11346, 2672, 0)),
        ("norec_neg#test", (1272, 305, 0)),
        ("nerubios#test", (2765, 1424, 390)),
        ("nubes/IULA+", (3363, 1229, 220)),
    ],
)
def test_the_published_counts(published, name, expected):
    assert counts(read_corpus(published / name)) == expected


def test_nubes_holds_nerubios_and_agrees_with_its_links(published, nubes):
    assert counts(nubes) == (29682, 9431, 2575)
    with pytest.raises(InputError, match="held_out"):
        leaks.check_nerubios_is_unseen(nubes, [f"{published}/nerubios#dev"])

    def scopes_by_cue(sentence):
        return {
            tuple(piece.token for piece in instance.cue): instance.scope
            for instance in sentence.all_instances
        }

    originals = {sentence.tokens: scopes_by_cue(sentence) for sentence in nubes}
    agreements = [
        scope == originals[sentence.tokens][cue]
        for sentence in read_corpus(published / "nerubios")
        if sentence.split != "test"
        for cue, scope in scopes_by_cue(sentence).items()
        if cue in originals.get(sentence.tokens, ())
    ]
    assert sum(agreements) > 0.95 * len(agreements) > 7000
