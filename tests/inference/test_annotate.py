import fcntl
import json
import os
import pty
import struct
import subprocess
import sys
import termios

import pytest

from negation_parsing.cli import main
from negation_parsing.corpora import read_corpus


@pytest.fixture
def annotate(archive, tmp_path, monkeypatch, capsys):
    """Runs the command in this process, which spares each test the import of torch."""
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments, fails=False):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        capsys.readouterr()
        assert bool(main(["annotate", str(archive), *map(str, arguments or files)])) == fails
        output = capsys.readouterr()
        return output.err if fails else output.out

    return run


def records(output):
    return [json.loads(line) for line in output.split("\n") if line]


def summary(output):
    return [
        (answer.get("id"), answer["text"], len(answer["negations"])) for answer in records(output)
    ]


def test_a_text_file_keeps_its_line_ends(annotate):
    text = "It is not here.\r\n\r\nThey never came.\r\n"
    assert summary(annotate({"a.txt": "\ufeff" + text})) == [("a.txt", text, 2)]


@pytest.mark.parametrize(
    "text",
    [
        "On day 1 the patient did not eat at all.\nOn day 2 he ate well, and then he slept.",
        "1 apple was not 2",
        "{braces} are not JSON",
        "<b>It is not</b> XML",
    ],
)
def test_text_that_resembles_another_format_is_text(annotate, text):
    assert summary(annotate({"a.txt": text}))[0][:2] == ("a.txt", text)


def test_a_folder_is_read_in_natural_order(annotate):
    files = {"in/10.txt": "It is not.", "in/2.txt": "", "in/sub/1.md": "Yes.", "in/.hidden": "No."}
    texts = summary(annotate(files, "in"))
    assert texts == [("2.txt", "", 0), ("10.txt", "It is not.", 1), ("sub/1.md", "Yes.", 0)]


def test_a_document_a_line(annotate):
    output = annotate({"a.txt": "It is not.\r\n\nYes."}, "a.txt", "--format", "lines")
    assert summary(output) == [(1, "It is not.", 1), (2, "", 0), (3, "Yes.", 0)]


def test_json_lines_keep_their_keys(annotate):
    lines = '\ufeff{"id": "a", "body": "It is not.", "n": [1]}\r\n\r\n{"id": "b", "body": ""}'
    output = annotate({"a.log": lines}, "a.log", "--text-column", "body")
    assert summary(output) == [("a", "It is not.", 1), ("b", "", 0)]
    assert records(output)[0]["n"] == [1]


@pytest.mark.parametrize(
    "content",
    [
        'id,review\n7,"It is, sadly,\nnot here."\n8,\n',
        '\ufeff\r\nid;Review;\r\n7;"It is, sadly,\nnot here.";\r\n;;\r\n8;;',
        'id\treview\r7\t"It is, sadly,\nnot here."\r\r8\t\r',
        'id, review\n7, "It is, sadly,\nnot here."\n8, \n',
    ],
)
def test_csv_as_people_save_it(annotate, content):
    output = annotate({"a.CSV": content}, "a.CSV", "--text-column", "review")
    assert summary(output) == [("7", "It is, sadly,\nnot here.", 1), ("8", "", 0)]


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', "a.jsonl:3: invalid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"text": 5}\n', 'a.jsonl:2: "text" must be a string'),
        ("a.jsonl", b'{"text": "a"}\n{"text": "\xe9"}\n', "a.jsonl:2: this is not UTF-8"),
        ("a.json", '[{"text": "a"}, 5]', "a.json:1, item 2: expected a JSON object"),
        ("a.txt", "not here".encode("utf-16"), "a.txt:1: this is not UTF-8"),
        ("a.txt", "x" * 1_000_000, "a.txt: the text has more than 10,000 characters"),
        ("a.csv", "id,body\n1,a\n", "a.csv:1: the header has no column 'text'"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,a,b\n', "a.csv:4: this row has 3 cells"),
        ("a.csv", 'id,text\n1,a\n2,"b\n3,c\n', "a.csv:3: invalid CSV"),
        ("a.txt", "not here".encode("utf-16-le"), "a.txt:1: this is not UTF-8"),
        ("a.log", "{'text': 'a'}", "a.log:1: invalid JSON"),
        ("a.tsv", 'id\ttext\n1\t"a\n2\tb\n3\t12"\n', "a.tsv:2: invalid CSV in lines 2 to 4"),
    ],
    ids=range(12),
)
def test_a_bad_record_stops_it_and_leaves_the_old_output(
    annotate, tmp_path, name, content, message
):
    error = annotate({name: content, "out": "old"}, name, "-o", "out", fails=True)
    assert message in error and error.count("\n") == 1
    assert (tmp_path / "out").read_text() == "old"
    assert sorted(os.listdir(tmp_path)) == [name, "out"]


def test_one_column_keeps_its_spaces_commas_and_blank_cells(annotate):
    output = annotate({"a.tsv": 'text\n  Big, and good\n""\n'})
    assert [answer["text"] for answer in records(output)] == ["  Big, and good", ""]


def test_nothing_in_a_folder_is_passed_over(annotate, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/c").symlink_to("gone")
    output = annotate({"in/a.csv": "x,y\n1,2\n", "in/b.txt": "Yes."}, "in", "--on-error", "record")
    assert ["error" in answer for answer in records(output)] == [True, False, True]


def test_errors_can_take_a_bad_records_place(annotate):
    too_long = json.dumps({"id": 3, "text": "It is not. " * 5 + "word " * 10_001})
    lines = ['{"id": 1, "text": "It is not."}', "oops", too_long, '{"id": 4, "text": "Yes."}']
    arguments = "a.jsonl", "--on-error", "record", "--batch-size", 2
    first, second, third, last = records(annotate({"a.jsonl": "\n".join(lines)}, *arguments))
    assert len(first["negations"]) == 1 and last == {"id": 4, "text": "Yes.", "negations": []}
    assert second["error"].startswith("a.jsonl:2: invalid JSON")
    assert third.keys() == {"id", "text", "error"} and third["error"].startswith("a.jsonl:3:")


@pytest.mark.parametrize(
    "arguments, format_name",
    [(["out.txt"], "starsem"), (["out.jsonl"], "jsonl"), (["out", "--to", "brat"], "brat")],
)
def test_a_corpus_keeps_its_tokens(annotate, model, root, arguments, format_name):
    annotate({}, root / "fixtures/sample#dev", "-o", *arguments)
    written = read_corpus(arguments[0])
    assert written.format == format_name
    assert written.sentences == list(
        model.annotate_sentences(read_corpus(root / "fixtures/sample#dev"))
    )


def test_text_to_brat_and_back(annotate, model):
    text = "It is not here.\r\nThey never came."
    annotate({"a.txt": text}, "a.txt", "--to", "brat", "-o", "brat")
    assert read_corpus("brat").sentences == model(text).to_sentences()


def test_a_pipe_is_answered_as_it_comes_with_progress_on_a_terminal(archive):
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    command = [sys.executable, "-m", "negation_parsing", "annotate", archive, "--batch-size", "1"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": terminal}
    with subprocess.Popen(command, text=True, bufsize=1, **pipes) as process:
        for number in range(2):
            print(json.dumps({"id": number, "text": "It is not."}), file=process.stdin)
            assert json.loads(process.stdout.readline())["id"] == number
    os.close(terminal)
    assert process.returncode == 0 and b"2 texts" in os.read(screen, 1 << 16)
