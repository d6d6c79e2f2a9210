"""What a file is, by its name or its first bytes, and what to say if we do not read that kind."""

import re
from itertools import islice, pairwise
from pathlib import Path, PurePath

from negation_parsing.errors import InputError

JSON, JSONL, CSV, TSV, PARQUET = "json", "jsonl", "csv", "tsv", "parquet"

_FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), JSONL),
    **dict.fromkeys((".parquet", ".pq"), PARQUET),
    ".csv": CSV,
    ".tsv": TSV,
}

GZIP_START = b"\x1f\x8b"
# Enough for the mark of a tar archive, which lies furthest in.
HEAD_BYTES = 512

# What `bulk` and Spark write beside the parts of a table.
JOB_FILE, SUCCESS_FILE = "_job.json", "_SUCCESS"
MARKER_FILES = (JOB_FILE, SUCCESS_FILE, "_metadata", "_common_metadata")
# Backups, and the files that a system or an editor leaves in a folder.
JUNK = re.compile(r"(?is)(eh)?thumbs\.db|desktop\.ini|icon\r|~\$.*|#.*#|.*(~|\.bak|\.swp|\.tmp)")
# What is published beside a corpus's own files.
PAPERWORK = re.compile(r"(?i)(readme|licen[cs]e).*(?<!\.ann)|.*\.(dtd|conf)")

# An output with such a name promises a kind of file that no command writes its records in.
UNWRITABLE_SUFFIXES = """.xlsx .xlsm .xlsb .xls .ods .numbers .doc .docx .odt .rtf .pdf .html .htm
.xml .xmi .svg .png .yaml .yml .zip .tar .tgz .7z .bz2 .xz .zst .lz4 .feather .arrow .orc .avro .db
.sqlite .pkl .pickle .h5 .spacy .conllu .hl7""".split()

# The letters are followed by binary data, so that a text may begin with them.
_PARQUET_START = re.compile(rb"PAR1[\x00-\x08\x10-\x1f]")

_AS_CSV, _AS_TEXT, _UNPACK = "save it as CSV", "save it as plain text", "unpack it first"
_EXPORT = "export its texts as JSON Lines, CSV or plain text"
_ZIP, _OLD_OFFICE = rb"PK(\x03\x04|\x05\x06)", rb"\xd0\xcf\x11\xe0"
_TAR = rb"(?s).{257}ustar(\x00|  \x00)"
# The first bytes, the suffixes that tell kinds with the same bytes apart, and what to say.
_BINARY_KINDS = (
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
    (rb"x[\x01\x5e\x9c\xda]", ".spacy", f"a spaCy DocBin; {_EXPORT}"),
    (rb"x\x9c", "", f"compressed with zlib, as a spaCy DocBin is; {_EXPORT}"),
    (rb"(?s).{128}DICM\x02\x00", "", f"a DICOM file; {_EXPORT}"),
)

# How far into a file its format must show.
_TELLING_BYTES = 4096
_IN_XML, _IN_JSON = r"(?s)(?=<).*", r"(?s)[{\[]"
# How the text files of other tools begin.
_FOREIGN_FORMATS = {
    "BioC XML": rf"{_IN_XML}(BioC\.dtd|<collection>\s*<source|<passage>\s*<(infon|offset))",
    "UIMA XMI": rf"{_IN_XML}(<xmi:XMI|uima/cas\.ecore)",
    "UIMA XCAS": rf"{_IN_XML}<uima\.cas\.Sofa",
    "an HL7 CDA document": rf"{_IN_XML}<(\w+:)?ClinicalDocument\b",
    "TEI XML": rf"{_IN_XML}<(\w+:)?(TEI|teiCorpus)\b",
    "Knowtator XML": rf"{_IN_XML}<(annotations\s+textSource|knowtator-project)",
    "GATE XML": rf"{_IN_XML}<GateDocument\b",
    "an HTML page": r"(?is)(?=<).*<(!doctype\s+html|html\b)",
    "BioC JSON": rf'{_IN_JSON}(?=.*"infons"\s*:).*"(documents|passages)"\s*:\s*\[',
    "UIMA CAS JSON": rf'{_IN_JSON}.*"(%TYPES|%FEATURE_STRUCTURES|_referenced_fss|_context"'
    r'\s*:\s*\{\s*"_types)"\s*:',
    "WebAnno TSV": r'"?#FORMAT=WebAnno',
    # *SEM's rows can have ten columns too, and number their tokens in the third.
    "CoNLL-U": r"(#.*\n\s*)*1(-\d+)?(?!\t\S+\t[01]\t)(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}(\n|$)",
    "CoNLL-2003": r"-DOCSTART-\s",
    "PubTator": r"\d+\|t\|",
    "an HL7 v2 message": r"(MSH|FHS|BHS)\|\^~",
}
# A note may begin with a placeholder such as <NAME>, which has no attribute and is never closed.
_XML_START = re.compile(
    r"""<\?xml|<!--|<!DOCTYPE|<[\w:.-]+\s+[\w:.-]+\s*=\s*["']|<[A-Za-z][\w:.-]*>.*(</\w|/>)""",
    re.DOTALL,
)
# A text may well begin with a word in <b>bold</b>.
_EMPHASIS = re.compile(r"(?i)<(b|i|u|em|strong)>")
_XML_SUFFIXES = (".xml", ".xmi", ".xhtml", ".html", ".htm")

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


def output_format(name: str, asked: str | None) -> str | None:
    """The format that was asked for, or else the one that `name` promises. They must agree."""
    promised = JSON if suffix_of(name) == ".json" else format_of_name(name)
    if suffix_of(name) in UNWRITABLE_SUFFIXES:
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


def is_parquet(head: bytes) -> bool:
    return bool(_PARQUET_START.match(head))


def is_tar(head: bytes) -> bool:
    return bool(re.match(_TAR, head))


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


def foreign_format(head: bytes) -> str | None:
    """The name of another tool's text format, if a file that begins with `head` is in one."""
    start = _ascii_start(head)
    return next((name for name, form in _FOREIGN_FORMATS.items() if re.match(form, start)), None)


def refuse_unreadable(head: bytes, name: str, as_text: bool = False) -> None:
    """Say what a file is, if its first bytes show a kind that we do not read.

    With `as_text`, the user has asked for it to be read as it is, so only binary files are refused.
    """
    for start, suffixes, kind in _BINARY_KINDS:
        if re.match(start, head) and (not suffixes or suffix_of(name) in suffixes.split()):
            raise InputError(f"this is {kind}", name)
    if as_text or is_parquet(head):
        return
    if foreign := foreign_format(head):
        raise InputError(f"this is {foreign}, which is not read here; {_EXPORT}", name)
    text = _ascii_start(head)
    starts_as_xml = _XML_START.match(text) and not _EMPHASIS.match(text)
    if starts_as_xml or (text.startswith("<") and suffix_of(name) in _XML_SUFFIXES):
        raise InputError(
            f"this is XML of a kind that is not read here; {_EXPORT}, or have annotate read it "
            "with its tags by --format text",
            name,
        )


def _ascii_start(head: bytes) -> str:
    """Formats are marked in ASCII, so this drops byte order marks and UTF-16's zero bytes."""
    text = head[:_TELLING_BYTES].replace(b"\0", b"").decode("latin-1")
    return text.lstrip("\xef\xbb\xbf\xfe\xff").lstrip()


def refuse_unfinished(folder: Path) -> None:
    """Refuse the output of a `bulk` job that has not written all its parts."""
    if (folder / JOB_FILE).exists() and not (folder / SUCCESS_FILE).exists():
        raise InputError(
            f"this bulk job is unfinished: it has no {SUCCESS_FILE}; wait for it, or run the same "
            "command again to resume",
            str(folder),
        )
