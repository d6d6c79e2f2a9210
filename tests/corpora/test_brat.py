import json
import shutil
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from negation_parsing.annotation import (
    NEGATION,
    PHENOMENA,
    SPECULATION,
    Negation,
    Sentence,
    Source,
    Span,
)
from negation_parsing.corpora import read_corpus, write_corpus
from negation_parsing.documents.spans import attach_spans
from negation_parsing.errors import InputError
from negation_parsing.text import sentences_of

TEXT = "Tea came.\nIt was not hot.\n"
CUE = "T1\tNegation 17 20\tnot\n"
SCOPE = "T2\tScope 10 16;21 24\tIt was hot\n"
LINK = "R1\tHasScope Arg1:T1 Arg2:T2\n"


@pytest.fixture
def document(save, tmp_path):
    """Makes a folder as a user would, without a sidecar."""

    def make(annotations=CUE + SCOPE + LINK, text=TEXT, name="a"):
        save(f"own/{name}.txt", text)
        save(f"own/{name}.ann", annotations)
        return tmp_path / "own"

    return make


@pytest.fixture
def exported(formats, tmp_path):
    """The ``.ann`` file of the *SEM fixture."""
    write_corpus(read_corpus(formats / "starsem.txt"), tmp_path / "out", "brat")
    return tmp_path / "out" / "00001-harbour.ann"


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


@pytest.mark.parametrize("name", ["brat", "brat/tren.ann", "brat/tren.txt"])
def test_a_users_folder_in_spanish(formats, show, name):
    sentences = read_corpus(formats / name).sentences
    assert list(map(show, sentences)) == [[], ["no | La niña quiso subir al vagón | quiso"], []]
    assert show(sentences[2], SPECULATION) == ["Quizá | vuelva mañana"]
    assert sentences[1].source.fields == {"id": "tren"}
    assert sentences[1].location.endswith("tren.txt:2")


def test_a_quotation_may_encode_its_accents_otherwise(document, show):
    folder = document("T1\tNegation 0 3\tna\u0303o\n", "não sei")
    assert list(map(show, read_corpus(folder))) == [["não"]]


def test_a_language_without_spaces(document, show):
    folder = document("T1\tNegation 1 2\t不\nT2\tScope 0 1;2 3\t我 去\n" + LINK, "我不去")
    assert list(map(show, read_corpus(folder))) == [["不 | 我 去"]]


@pytest.mark.parametrize(
    "annotations",
    [
        LINK + "\n" + SCOPE + CUE.rstrip(),
        (CUE + SCOPE + LINK).replace("\t", "  "),
        (CUE + SCOPE).replace("Negation", "NEGATION").replace("Scope", "scope") + LINK,
        CUE + SCOPE + "R1\tScope Arg1:T2 Arg2:T1\t\n",
        CUE + SCOPE + "E1\tNegation:T1 Scope:T2\n",
        CUE + SCOPE + "E1\tNegation:T1\nR1\tHasScope Arg1:E1 Arg2:T2\n",
        CUE + "T2\tScope 10 24\tIt was not hot\n" + LINK,
        CUE + "T2\tScope 10 16\tIt was\nT3\tScope 21 24\thot\n" + LINK + "R2\tS a:T1 b:T3\n",
        CUE + SCOPE + LINK + "#1\tAnnotatorNotes T1\tsure?\nN1\tReference T1 Wiki:1\tnot\n",
    ],
)
def test_ways_to_say_the_same(document, show, annotations):
    assert list(map(show, read_corpus(document(annotations)))) == [[], ["not | It was hot"]]


@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("shift", [0, 1, 2])
def test_line_ends_and_marks_counted_or_not(document, show, bom, line_end, shift):
    annotations = f"{bom}T1\tNegation {17 + shift} {20 + shift}\tnot{line_end}"
    folder = document(annotations, bom + TEXT.replace("\n", line_end))
    assert list(map(show, read_corpus(folder))) == [[], ["not"]]


@pytest.mark.parametrize("emojis", [1, 2, 3])
@pytest.mark.parametrize("emoji_width", [1, 2])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_text_is_unchanged_however_offsets_count(document, emojis, emoji_width, line_end):
    text = f"Tea {'😀' * emojis}.{line_end}It is not."
    start = 12 + emojis * emoji_width
    sentence = read_corpus(document(f"T1\tNegation {start} {start + 3}\tnot", text)).sentences[-1]
    assert sentence.text == text
    assert sentence.offsets[sentence.negations[0].cue[0].token] == text.index("not")


@pytest.mark.parametrize(
    "name", "Negative_regulation Negotiation Species Microscope Rescue Score Target".split()
)
def test_an_ordinary_type_is_no_misspelling(document, name):
    corpus = read_corpus(document(f"{CUE}T2\t{name} 0 3\tTea\nE1\t{name}:T2\nM1\tNegation E1"))
    assert corpus.ignored == {f"{name} entities": 1, "Negation attributes": 1}


def test_a_record_too_deep_to_write_is_refused(tmp_path):
    deep = []
    for _ in range(20_000):
        deep = [deep]
    sentences = list(sentences_of(Source("Fine.", {"deep": deep})))
    for name in "brat", "jsonl":
        with pytest.raises(InputError, match="nested too deeply"):
            write_corpus(sentences, tmp_path / "out", name)
    assert not list(tmp_path.iterdir())


def test_wrong_offsets_in_a_crlf_text_name_that_cause(document):
    with pytest.raises(InputError, match="a.ann:1: .*a.txt has CRLF"):
        read_corpus(document("T1\tNegation 3 6\tnot\n", TEXT.replace("\n", "\r\n")))


@pytest.mark.parametrize(
    "second, message",
    [
        ("T2\tNegation 0 3\tnot", "covers other words"),
        ("T2\tNegation 20 99\tnot", "not a span"),
        ("T2\tNegation 17 20", "expected a type, offsets and the quoted text"),
        ("T2\tNegation 17-20\tnot", "expected a type"),
        (CUE, "T1 is used twice"),
        (SCOPE, "Scope T2 has no cue"),
        ("T2\tEvent 21 24\thot", "Event T2 has no cue"),
        (LINK, "no entity T2"),
        ("R1\tHasScope T1 T2", "expected a relation"),
        (LINK + "T2\tDrink 0 3\tTea", "of type Drink"),
        (LINK + "T2\tNegation 0 3\tTea", "several fragments"),
        ("Tea came.", "expected a brat line"),
        *(
            (f"T2\t{kind} 0 3\tTea", f"'{kind}' looks like one of")
            for kind in "Negaton Negations Scpoe xcope Evnet Sepculation NegCue Cue neg".split()
        ),
    ],
)
def test_errors_name_the_line(document, second, message):
    with pytest.raises(InputError, match=f"a.ann:2: .*{message}"):
        read_corpus(document(CUE + second))


def test_other_annotation_is_reported(document, run):
    folder = document(CUE + "T2\tMedication 0 3\tTea\nA1\tNegated T2\n")
    assert "ignored 1 Medication entities, 1 Negated attributes" in run("stats", folder).err


@pytest.mark.parametrize("suffix, message", [("txt", "b.txt, is missing"), ("ann", "has no b.ann")])
def test_half_a_document(document, suffix, message):
    document()
    folder = document(name="b")
    (folder / f"b.{suffix}").unlink()
    with pytest.raises(InputError, match=message):
        read_corpus(folder)


def test_subfolders_are_splits_and_documents_are_not(document):
    document(name="train/a")
    document("T1\tSpeculation 0 3\tTea\n", name="train/b")
    document("", name="dev/test")
    document("", "", name="dev/blank")
    folder = document("", name="dev/readme")
    dev = read_corpus(f"{folder}#dev")
    assert [sentence.annotated for sentence in dev] == [PHENOMENA] * 4
    assert len(dev.dropped) == 1
    assert len(read_corpus(folder / "dev")) == 4
    assert len(read_corpus(folder)) == 8


def test_a_folder_of_speculation_is_not_negation_free(document):
    corpus = read_corpus(document("T1\tSpeculation 0 3\tTea\n"))
    assert {sentence.annotated for sentence in corpus} == {(SPECULATION,)}


def test_another_programs_json_is_left_alone(document, save):
    save("own/a.json", '{"author": "someone"}')
    assert len(read_corpus(document())) == 2


def test_what_is_written(formats, tmp_path):
    write_corpus(read_corpus(formats / "records.jsonl"), tmp_path / "out", "brat")
    assert (tmp_path / "out/00001-note-1.ann").read_text(encoding="utf-8").splitlines()[:6] == [
        "T1\tNegation 13 15\tun",
        "T2\tScope 0 12;15 21\tThe café was heated",
        "R1\tHasScope Arg1:T1 Arg2:T2",
        "T3\tEvent 15 21\theated",
        "R2\tHasEvent Arg1:T1 Arg2:T3",
        "#1\tAnnotatorNotes T1\tconfidence 0.9",
    ]
    assert "[relations]\nHasScope" in (tmp_path / "out/annotation.conf").read_text(encoding="utf-8")


def test_records_come_back_the_same(formats, run, tmp_path):
    run("convert", formats / "records.jsonl", tmp_path / "out", "--to", "brat")
    direct, by_brat = (
        run("convert", path, "-", "--to", "jsonl").out
        for path in (formats / "records.jsonl", tmp_path / "out")
    )
    assert by_brat == direct


def test_any_id_gives_a_safe_name_and_comes_back(tmp_path):
    ids = ["../../up", "/top", "a\\b", "NUL", "same", "SAME", "same", "", ".", "é" * 300, 7, None]
    sources = [Source("Fine.", {"id": name}) for name in ids]
    write_corpus(
        (s for source in sources for s in sentences_of(source)), tmp_path / "a/out", "brat"
    )
    assert {path.parent for path in tmp_path.rglob("*.*")} == {tmp_path / "a/out"}
    assert [sentence.source.fields["id"] for sentence in read_corpus(tmp_path / "a/out")] == ids


def test_splits_and_order_survive_renaming(tmp_path):
    splits = ["test", "train", "dev", "train", ""]
    sentences = [Sentence((f"w{i}",), split=split) for i, split in enumerate(splits)]
    write_corpus(sentences, tmp_path / "out", "brat")
    for path in list((tmp_path / "out/train").glob("00002.*")):
        path.rename(path.with_stem("zzz"))
    assert [(s, s.split) for s in read_corpus(tmp_path / "out")] == [
        (s, s.split) for s in sentences
    ]


def test_one_split_needs_no_subfolder(tmp_path):
    write_corpus([Sentence(("a",), split="dev")], tmp_path / "out", "brat")
    assert (tmp_path / "out/00001.ann").is_file()


def test_writing_streams(tmp_path):
    def sentences():
        yield from (Sentence(("a",)) for _ in range(250))
        assert len(list(tmp_path.rglob("*.ann"))) == 2
        assert not (tmp_path / "out").exists()

    write_corpus(sentences(), tmp_path / "out", "brat")
    assert len(read_corpus(tmp_path / "out")) == 250


def test_edits_are_read_on_the_corpus_tokens(formats, exported, show):
    edit(exported, "T1\tNegation", "T90\tNegation 10 14\tleft\nT1\tSpeculation")
    sentences = read_corpus(exported.parent).sentences
    assert show(sentences[0]) == ["left"]
    assert show(sentences[1], SPECULATION) == ["un | The pilot was well | well"]
    original = read_corpus(formats / "starsem.txt")
    assert [(s.tokens, s.tags) for s in sentences] == [(s.tokens, s.tags) for s in original]


def test_an_edit_across_sentences_joins_them_with_their_columns(exported, run):
    edit(exported, "T1\tNegation", "T90\tNegation 18 22;25 28\tnoon The\nT1\tNegation")
    joined = read_corpus(exported.parent).sentences[0]
    assert len(joined.tokens) == len(joined.lemmas) == 11
    run("convert", exported.parent, "-")


def test_an_export_survives_a_windows_editor(formats, exported):
    for path in exported.parent.iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n").rstrip())
    assert read_corpus(exported.parent).sentences == read_corpus(formats / "starsem.txt").sentences


def test_a_changed_text_is_refused_until_the_sidecar_goes(exported):
    edit(exported.with_suffix(".txt"), "ferry", "barge")
    with pytest.raises(InputError, match="has changed since 00001-harbour.json"):
        read_corpus(exported.parent)
    exported.with_suffix(".json").unlink()
    assert read_corpus(exported.parent).sentences[0].tokens[1] == "barge"


@pytest.mark.parametrize(
    "change, message",
    [
        ({"format_version": 3}, "format version 3"),
        ({"position": "1"}, '"position" is missing or'),
        ({"annotated": ["Not a name"]}, "Not a name"),
        ({"sentences": []}, "does not fit"),
        ({"sentences": [{"tokens": [[0, 9999]]}]}, "does not fit"),
        ({"sentences": [{"tokens": [[0, 3]], "tags": []}]}, "does not fit"),
    ],
)
def test_a_damaged_sidecar(exported, change, message):
    path = exported.with_suffix(".json")
    path.write_bytes(json.dumps(json.loads(path.read_bytes()) | change).encode())
    with pytest.raises(InputError, match=f"harbour.json: .*{message}"):
        read_corpus(exported.parent)


def test_a_folder_with_files_is_not_replaced(exported):
    with pytest.raises(InputError, match="already exists"):
        write_corpus([Sentence(("a",))], exported.parent, "brat")
    assert exported.is_file()


@settings(max_examples=60)
@given(st.text("ab. \t\n\r\x85\u2028\ufeffé😀", max_size=25), st.data())
def test_any_spans_of_any_text_come_back(tmp_path_factory, middle, data):
    text = f"{middle} not {middle}"
    offsets = sorted(data.draw(st.sets(st.integers(0, len(text)), max_size=6)))
    scope = tuple(Span(a, b, text[a:b]) for a, b in zip(offsets[::2], offsets[1::2], strict=False))
    cue = (Span(len(middle) + 1, len(middle) + 4, "not"),)
    unlabelled = [replace(sentence, document="d") for sentence in sentences_of(Source(text))]
    sentences = attach_spans(unlabelled, {NEGATION: [Negation(cue, scope)]})
    folder = tmp_path_factory.getbasetemp() / "brat-property"
    shutil.rmtree(folder, ignore_errors=True)
    write_corpus(sentences, folder, "brat")
    assert [(s.text, s) for s in read_corpus(folder)] == [(text, s) for s in sentences]
