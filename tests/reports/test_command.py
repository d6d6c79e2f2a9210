import pytest


@pytest.mark.parametrize(
    "options, message",
    [
        (["--mapping", "nope"], "unknown mapping"),
        (["--gold", "other.jsonl"], "input.jsonl:1: in sentence 1"),
        (["--gold", "bare.jsonl"], "bare.jsonl:1: this sentence is unlabelled"),
        (["-o", "input.jsonl"], "would replace its own input"),
    ],
)
def test_a_mistake_leaves_the_old_page(cli, jsonl, record, tmp_path, options, message):
    jsonl(record("Other words.", []), name="other.jsonl")
    jsonl(record("It is."), name="bare.jsonl")
    path = jsonl(record("It is.", []))
    (tmp_path / "page.html").write_text("old")
    before = {one: one.read_bytes() for one in tmp_path.iterdir()}
    result = cli("view", path, "-o", "page.html", *options, fails=True, cwd=tmp_path)
    assert message in result.stderr
    assert {one: one.read_bytes() for one in tmp_path.iterdir()} == before
