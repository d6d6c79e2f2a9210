import bz2
import gzip
import io
import json
import sys

import pyarrow
import pyarrow.parquet
import pytest

from negation_parsing.cli import main

RECORDS = [{"id": "1", "text": "No café."}, {"id": "2", "text": " Fine, thanks."}]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
CSV = 'id,text\r\n1,No café.\r\n2," Fine, thanks."\r\n'
SEMICOLONS = "id;text\r\n1;No café.\r\n2; Fine, thanks.\r\n"


def parquet(records):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), buffer)
    return buffer.getvalue()


class SlowPipe(io.RawIOBase):
    def __init__(self, content):
        self._content = io.BytesIO(content)

    def readable(self):
        return True

    def readinto(self, buffer):
        return self._content.readinto(memoryview(buffer)[:1])


def given(answers, keys=("id", "text")):
    return [{key: answer[key] for key in keys} for answer in answers]


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.csv", f"\ufeffsep=;\r\n{SEMICOLONS}"),
        ("a.csv", "sep=:\nid:text\n1:No café.\n2: Fine, thanks.\n"),
        ("a.csv", f"Reviews of May,\r\n,\r\n\r\n{CSV}"),
        ("a.csv", f"Reviews, May;\r\nConfidential;\r\n;\r\n{SEMICOLONS}"),
        ("a.csv", f'"Reviews,\nwrapped"\r\n{CSV}'),
        ("a.csv", f"Text,\r\n{CSV}"),
        ("a.csv", f"Text\r\n\r\n{SEMICOLONS}"),
        ("a.csv", ',,id,,text,,\n,,1,,No café.,,\n,,2,," Fine, thanks.",,\n'),
        ("a.csv", 'id,text,"Rating\n(1,5)"\n1,No café.,4\n2," Fine, thanks.",5\n'),
        ("a.csv", '"Rating\n(1,5)",id,text\n4,1,No café.\n5,2," Fine, thanks."\n'),
        ("a.csv", 'id;"City; State";text\n1;a;No café.\n2;b; Fine, thanks.\n'),
        ("a.CSV.GZ", gzip.compress(CSV.encode())),
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
        ("a.jsonl", gzip.compress(LINES.encode())),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", "\ufeff\r\n" + json.dumps(RECORDS, indent=2).replace("\n", "\r\n")),
        ("a.json", "\n".join(json.dumps(record, indent=2) for record in RECORDS)),
        ("a.parquet", parquet(RECORDS)),
        ("part-0", parquet(RECORDS)),
    ],
    ids=range(19),
)
def test_every_way_to_save_a_table_gives_its_records(annotate, save, name, content):
    answers = annotate(save(name, content))
    assert given(answers) == RECORDS
    assert [len(answer["negations"]) for answer in answers] == [1, 0]


@pytest.mark.parametrize(
    "content",
    [json.dumps(RECORDS, indent=2).encode(), gzip.compress(LINES.encode()), parquet(RECORDS)],
    ids=["array", "gzip", "parquet"],
)
def test_standard_input_is_recognised_by_its_content(annotate, monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(SlowPipe(content))))
    assert given(annotate()) == RECORDS


@pytest.mark.parametrize("text", ["[1] No cough.", '["No," he said] twice', "PAR1 is not", "BZh"])
def test_prose_that_begins_like_another_format_is_prose(annotate, save, text):
    assert given(annotate(save("a.txt", text)), ["text"]) == [{"text": text}]


def test_an_array_of_strings_is_so_many_texts(annotate, save):
    answers = annotate(save("a.log", '[\n "No.",\n "Yes."\n]'))
    assert [answer["text"] for answer in answers] == ["No.", "Yes."]


def test_a_wrapped_name_is_found_and_kept(annotate, save):
    name = save("a.csv", 'id,"Your\ncomment"\n1,No.\n')
    (answer,) = annotate(name, "--text-column", "your comment")
    assert answer["Your\ncomment"] == answer["text"] == "No."


def test_one_column_may_have_bare_commas(annotate, save):
    answers = annotate(save("a.csv", 'text\nBig, and not good\n"Quoted, too"\n'))
    assert [answer["text"] for answer in answers] == ["Big, and not good", "Quoted, too"]


def test_rows_above_the_header_are_mentioned(run, save):
    assert "header is on line 3" in run("annotate", save("a.csv", f"Title\n\n{CSV}")).err


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_an_encoding_is_named_and_never_guessed(annotate, run, save, encoding):
    name = save("a.csv", CSV.encode(encoding))
    assert given(annotate(name, "--encoding", encoding)) == RECORDS
    error = run("annotate", name, fails=True)
    assert "is not UTF-8" in error and "--encoding" in error


@pytest.mark.parametrize(
    "encoding, message",
    [("klingon", "is unknown"), ("hex", "is unknown"), ("utf-16", "a.csv: this is not utf-16")],
)
def test_a_wrong_encoding_is_named(run, save, encoding, message):
    assert message in run("annotate", save("a.csv", CSV), "--encoding", encoding, fails=True)


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.xlsx", b"PK\x03\x04\x14\x00", "a.xlsx: this is an Excel workbook; save it as CSV"),
        ("a.csv", b"PK\x03\x04\x14\x00", "a ZIP archive, or an Excel or Word file"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1", "an Excel workbook"),
        ("Thumbs.db", b"\xd0\xcf\x11\xe0\xa1", "thumbnail cache"),
        ("a.pdf", b"%PDF-1.7\n", "a PDF document"),
        ("a.rtf", b"{\\rtf1 No.}", "an RTF document"),
        ("a.bz2", bz2.compress(b"No."), "bzip2"),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-12], "gzip file is damaged or cut short"),
        ("a.parquet", parquet(RECORDS)[:-9], "this Parquet file cannot be read"),
        ("a.json", json.dumps(RECORDS)[:-1], "a.json:1: invalid JSON: expected ',' or ']'"),
        ("a.json", '[\n{"text": "a"},\n{"text": }]', "a.json:3: invalid JSON at column 10"),
        ("a.json", b'[\n{"text": "\xe9"}]', "a.json:2, item 1: this is not UTF-8"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.csv", "id,kind,body\n1,text,No.\n", "a.csv:1: the header has no column"),
        ("a.csv", 'id,body\n1,"a\ntext\nb"\n', "a.csv:1: the header has no column"),
        ("a.csv", "Title\nid;body\n1;a\n", "a.csv:2: the header has no column"),
        ("a.csv", 'text,"note\nNo.,a\nYes.,b\n', "a.csv:1: invalid CSV in lines 1 to 3"),
        ("a.csv", "text,a,a\nNo.,1,2\n", "columns 2 and 3 have the same name"),
        ("a.csv", "Title\nid,text\n1,a,b\n", "a.csv:3: this row has 3 cells"),
        ("a.jsonl", '["Not", "so"]\n["Yes"]', "a.jsonl:2: more follows the JSON array"),
        ("a.csv", "", "this file is empty"),
    ],
    ids=range(21),
)
def test_what_cannot_be_read_gets_its_real_cause(run, save, name, content, message):
    assert message in run("annotate", save(name, content), fails=True)


def test_a_packed_corpus_is_not_read_as_prose(run, save, root):
    packed = gzip.compress((root / "fixtures/sample/dev.txt").read_bytes())
    assert "this is a corpus in columns" in run("annotate", save("a.gz", packed), fails=True)


def test_parquet_without_pyarrow_names_the_extra(save, monkeypatch, capsys):
    name = save("a.parquet", parquet(RECORDS))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert main(["annotate", name]) == 1
    assert "negation_parsing[parquet]" in capsys.readouterr().err
