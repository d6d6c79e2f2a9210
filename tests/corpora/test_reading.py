import pytest

from negation_parsing.corpora import read_corpus
from negation_parsing.errors import InputError


def row(word, label="***"):
    return f"d 0 0 {word} _ _ _ {label}\n"


def words(name):
    return " ".join(sentence.tokens[0] for sentence in read_corpus(name))


@pytest.mark.parametrize(
    "name, expected",
    [
        ("starsem.txt", "starsem"),
        ("graph.conll", "graph"),
        ("records.jsonl", "jsonl"),
        ("bioscope.xml", "bioscope"),
        ("sfu/KETTLES/no1done.xml", "sfu"),
    ],
)
def test_the_content_gives_the_format(formats, save, name, expected):
    changed = b"\xef\xbb\xbf" + (formats / name).read_bytes().replace(b"\n", b"\r\n")
    corpus = read_corpus(save("nameless", changed))
    assert (corpus.format, corpus.sentences) == (expected, read_corpus(formats / name).sentences)


@pytest.mark.parametrize("below", ["", "cd-sco", "cd-sco/corpus"])
def test_the_distributions_folders(save, tmp_path, below):
    for name in "training/a", "dev/b", "test-gold/c2", "test-gold/c10":
        save(f"cd-sco/corpus/{name}.txt", row(name.partition("/")[2]))
    save("cd-sco/corpus/test/c2.txt", row("unlabelled", ""))
    assert words(tmp_path / below) == "a b c2 c10"
    assert words(f"{tmp_path / below}#test") == "c2 c10"


def test_the_whole_folder_includes_files_beside_the_splits(save, tmp_path):
    for name in "train", "dev", "more":
        save(f"{name}.txt", row(name))
    save("notes.txt", "Not a corpus.")
    save("train.txt~", row("backup"))
    assert words(tmp_path) == "train dev more"
    assert words(f"{tmp_path}#dev") == "dev"


def test_names(save, tmp_path, monkeypatch):
    assert words(save("a#dev", row("hash"))) == "hash"
    save("corpus/dev.txt", row("dev"))
    monkeypatch.setenv("NEGATION_DATA", str(tmp_path))
    assert words("$NEGATION_DATA/corpus#DEV") == "dev"
    with pytest.raises(InputError, match="run `negation-parsing download`"):
        read_corpus("$NEGATION_DATA/absent")


@pytest.mark.parametrize(
    "content, suffix, message",
    [
        (row("a"), "#dev", "has no splits"),
        (row("a"), "#valid", "unknown split 'valid'"),
        (row("a"), "x", "no such file"),
        ("\n", "", "the file is empty"),
        ("\nJust prose.", "", ":2: no corpus format begins like this line"),
        ('[{"text": "No."},\n7]', "", ":2: expected a JSON object"),
        (row("a").encode("utf-16"), "", "not UTF-8"),
        ("1 No _ _ 0:CUE\n2 tea _ 1:S\n", "", ":2: a row needs 5 columns"),
        ("1 No _ _ 0:CUE\n3 tea _ _ 1:S\n", "", ":2: expected token number 2"),
        ("1 No _ _ 0:CUE\n2 tea _ _ 9:S\n", "", ":2: expected an arc"),
        ("1 No _ _ 0:CUE\n2 tea _ _ 1:X\n", "", ":2: expected an arc"),
        ("1 No _ _ 0:CUE\n2 tea _ _ 1:S|1:E\n", "", ":2: the arc from 1 has two labels"),
    ],
)
def test_mistakes(save, content, suffix, message):
    with pytest.raises(InputError, match=message):
        read_corpus(f"{save('a.txt', content)}{suffix}")


def test_the_mapping_decodes_a_graph_file(formats, show):
    nested, direct = (
        show(read_corpus(formats / "graph.conll", name).sentences[-1])[0]
        for name in ("nested", "direct")
    )
    assert nested == "not | I do think he never rests | think"
    assert direct == "not | I do think never | think"


@pytest.mark.parametrize("text, ann", [("a.txt", "a.ANN"), ("a.TXT", "a.ann"), ("a.TXT", "a.ANN")])
def test_a_brat_name_in_capitals_is_the_cause(run, save, tmp_path, text, ann):
    save(text, "No tea.")
    save(ann, "T1\tNegation 0 2\tNo\n")
    assert "in small letters" in run("stats", tmp_path, fails=True).err
