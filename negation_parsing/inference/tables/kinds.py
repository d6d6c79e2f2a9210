"""What kind of file a name, or a file's first bytes, stand for."""

import re
from itertools import islice, pairwise
from pathlib import PurePath

from negation_parsing.errors import InputError

JSONL, CSV, TSV, PARQUET = "jsonl", "csv", "tsv", "parquet"

GZIP_START = b"\x1f\x8b"
# Enough for the mark of a tar archive, which lies furthest in.
HEAD_BYTES = 512

_FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), JSONL),
    **dict.fromkeys((".parquet", ".pq"), PARQUET),
    ".csv": CSV,
    ".tsv": TSV,
}
# The letters are followed by binary data, so that a text may begin with them.
_PARQUET_START = re.compile(rb"PAR1[\x00-\x08\x10-\x1f]")

_AS_CSV, _AS_TEXT, _UNPACK = "save it as CSV", "save it as plain text", "unpack it first"
_ZIP, _OLD_OFFICE = rb"PK(\x03\x04|\x05\x06)", rb"\xd0\xcf\x11\xe0"
_TAR = rb"(?s).{257}ustar(\x00|  \x00)"
# The first bytes, the suffixes that tell kinds with the same bytes apart, and what to say.
_UNREADABLE = (
    (_ZIP, ".xlsx .xlsm .xlsb", f"an Excel workbook; {_AS_CSV}"),
    (_ZIP, ".ods .numbers", f"a spreadsheet; {_AS_CSV}"),
    (_ZIP, ".docx", f"a Word document; {_AS_TEXT}"),
    (_ZIP, ".odt .pages .pptx .epub", f"a formatted document; {_AS_TEXT}"),
    (_ZIP, "", f"a ZIP archive, or an Excel or Word file; {_UNPACK}, or save it as CSV or text"),
    (_OLD_OFFICE, ".xls .xlsx", f"an Excel workbook; {_AS_CSV}"),
    (_OLD_OFFICE, ".doc .docx", f"a Word document; {_AS_TEXT}"),
    (_OLD_OFFICE, ".db", "a Windows thumbnail cache, which holds no text"),
    (_OLD_OFFICE, "", "a Microsoft Office file; save it as CSV or plain text"),
    (rb"%PDF-\d", "", f"a PDF document; {_AS_TEXT}"),
    (rb"\{\\rtf", "", f"an RTF document; {_AS_TEXT}"),
    (rb"\x1f\x8b", "", f"compressed with gzip; {_UNPACK}"),
    (rb"BZh\d1AY", "", f"compressed with bzip2; {_UNPACK}"),
    (rb"\xfd7zXZ", "", f"compressed with xz; {_UNPACK}"),
    (rb"\x28\xb5\x2f\xfd", "", f"compressed with Zstandard; {_UNPACK}"),
    (rb"7z\xbc\xaf|Rar!\x1a", "", f"a 7z or RAR archive; {_UNPACK}"),
    (_TAR, "", f"a tar archive; {_UNPACK}"),
    (rb"SQLite format 3\x00", "", "an SQLite database; export its table as CSV"),
    (rb"ARROW1\x00|\xff\xff\xff\xff", "", "an Arrow or Feather file; save it as Parquet"),
    (rb"\x80[\x04\x05]\x95", "", "a Python pickle; save its table as CSV or Parquet"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*", "", "an image, which holds no text"),
)
_UNWRITABLE_SUFFIXES = """.xlsx .xlsm .xlsb .xls .ods .numbers .doc .docx .odt .rtf .pdf .html .htm
.xml .svg .png .yaml .yml .zip .tar .tgz .7z .bz2 .xz .zst .lz4 .feather .arrow .orc .avro .db
.sqlite .pkl .pickle .h5 .spacy""".split()

# Where *SEM columns and graph CoNLL number their tokens.
_NUMBER_COLUMNS = (2, 0)
# A parse, an empty cell or an arc.
_COLUMN_MARKS = re.compile(r"[*_]|\d:\w")


def is_gzip_name(name: str | PurePath) -> bool:
    return str(name).lower().endswith(".gz")


def suffix_of(name: str | PurePath) -> str:
    """In lower case, and looking past ``.gz``."""
    return PurePath(str(name).lower().removesuffix(".gz")).suffix


def format_of_name(name: str | PurePath) -> str | None:
    return _FORMAT_OF_SUFFIX.get(suffix_of(name))


def is_parquet(head: bytes) -> bool:
    return bool(_PARQUET_START.match(head))


def is_tar(head: bytes) -> bool:
    return bool(re.match(_TAR, head))


def refuse_unreadable(head: bytes, name: str) -> None:
    """Say what a file is, if its first bytes show that it is not text."""
    for start, suffixes, kind in _UNREADABLE:
        if re.match(start, head) and (not suffixes or suffix_of(name) in suffixes.split()):
            raise InputError(f"this is {kind}", name)


def has_token_rows(head: str) -> bool:
    """Prose can begin like a corpus's row ("On day 1 he ..."), but does not go on counting."""
    lines = (line for line in head.splitlines() if line.strip() and line[0] != "#")
    return any(
        len(row) == len(after) > column
        and (len(row) == 5 if column == 0 else len(row) >= 7)
        and row[:column] == after[:column]
        and _COLUMN_MARKS.search(" ".join(row[column + 4 :]))
        and (row[column], after[column]) in (("0", "1"), ("1", "2"))
        for row, after in pairwise(map(str.split, islice(lines, 4)))
        for column in _NUMBER_COLUMNS
    )


def output_format(name: str, asked: str | None) -> str | None:
    """The format that was asked for, or else the one that `name` promises. They must agree."""
    promised = format_of_name(name)
    if suffix_of(name) in _UNWRITABLE_SUFFIXES:
        raise InputError(
            f"{suffix_of(name)} files cannot be written; name a .csv, .jsonl or .parquet file, "
            "with .gz after the first two if you like",
            name,
        )
    has_tabs = promised == TSV and asked in ("starsem", "graph")
    if asked and promised and asked != promised and not has_tabs:
        raise InputError(f"this name promises {promised}, but --to is {asked}", name)
    if (asked or promised) in (PARQUET, "brat") and is_gzip_name(name):
        raise InputError(f"{asked or promised} cannot be written as gzip; leave out .gz", name)
    return asked or promised
