import pytest


@pytest.mark.parametrize(
    "options, message",
    [
        (["--mapping", "nope"], "unknown mapping"),
        (["--gold", "other.jsonl"], "input.jsonl:1: in sentence 1"),
        (["--gold", "bare.jsonl"], "bare.jsonl:1: this sentence is unlabelled"),
        (["-o", "input.jsonl"], "would overwrite a file that is read"),
    ],
)
def test_a_mistake_leaves_the_old_page(cli, jsonl, record, tmp_path, options, message):
    jsonl(record("Other words.", []), name="other.jsonl")
    jsonl(record("It is."), name="bare.jsonl")
    path = jsonl(record("It is.", []))
    (tmp_path / "page.html").write_text("old")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    result = cli("view", path, "-o", "page.html", *options, fails=True, cwd=tmp_path)
    assert message in result.stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_the_page_does_not_replace_a_file_of_a_corpus_folder(cli, jsonl, record, tmp_path):
    split = jsonl(record("It is.", []), name="dev.jsonl")
    before = split.read_bytes()
    assert "would overwrite" in cli("view", f"{tmp_path}#dev", "-o", split, fails=True).stderr
    assert split.read_bytes() == before


def test_the_page_names_no_folder_that_it_can_do_without(cli, jsonl, record, tmp_path):
    for folder in "gold", "system":
        (tmp_path / "private" / folder).mkdir(parents=True)
    gold, system = (
        jsonl(record("It is.", []), {"text": " "}, name=f"private/{folder}/dev.jsonl")
        for folder in ("gold", "system")
    )
    page = cli("view", system, "--gold", gold, "-o", "-").stdout
    assert "private" not in page
    assert all(name in page for name in (">gold/dev.jsonl<", ">system/dev.jsonl<", ">dev.jsonl:1<"))
