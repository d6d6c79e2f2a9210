"""Files of terms: one a line, or a table with the columns concept and term, as Excel saves them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from negation_parsing.common import file_kinds
from negation_parsing.common.files import split_lines
from negation_parsing.documents.terms import Terms, check_term
from negation_parsing.errors import InputError
from negation_parsing.inference.tables.csv_reading import csv_records

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# What Excel writes as CSV UTF-8, as Unicode Text, and as plain CSV.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_HEADER_LINES = 100
_TERM_COLUMN = re.compile(r"(?i)(term|synonym|abbreviation)(?P<plural>s)?[ _.]?\d*")
_CONCEPT_COLUMN = re.compile(r"(?i)concepts?([ _]name)?")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_BULLET_OR_COMMENT = re.compile(r"^([-*•]|\d+[.)])\s+|\s+#\s.*")
_SEVERAL_PARTS = re.compile(r"[,;:=|(](?:(?<!\()\s|(?<=\s\().*\))")
_LONGEST_SYMBOL = 4
_WILDCARD = re.compile(r"\w\*|\*\w")
_SEPARATOR = re.compile(r"[,;\t|\n](?!(?<=\d,)\d)")
_COLUMNS = "name its columns concept and term, with one term in a row"


class _Row(NamedTuple):
    concept: str
    term: str
    location: str


def read_terms(name: str, note: Callable[[str], None]) -> Terms:
    """`note` hears of what is left out, or may not be meant as it is read."""
    text = _text_of(name)
    lines = split_lines(text)
    if column := next(filter(None, map(_column_of_terms, lines[:_HEADER_LINES])), None):
        rows = list(_table_rows(text, name, column, note))
    else:
        rows = list(_listed_rows(lines, name))
    if not rows:
        raise InputError("this file has no terms", name)
    spellings: dict[str, str] = {}
    synonyms: dict[str, list[str]] = {}
    for concept, term, location in rows:
        if "*" in term and _WILDCARD.search(term):
            raise InputError("a term cannot have a wildcard; write out each word", location)
        try:
            # Mg is not MG.
            if len(concept) > _LONGEST_SYMBOL:
                concept = spellings.setdefault(" ".join(concept.casefold().split()), concept)
            synonyms.setdefault(concept, []).append(check_term(term))
        except InputError as error:
            raise error.at(location) from None
    if doubtful := next((row for row in rows if _SEVERAL_PARTS.search(row.term)), None):
        note(f"{doubtful.location}: a term with a comma, a colon or brackets is looked for whole")
    return Terms(synonyms)


def _column_of_terms(line: str) -> str | None:
    """Its name, if the line is the header of a table with several columns."""
    cells = [name for cell in re.split(r"[,;\t|]", line) if (name := cell.strip(' "\r'))]
    is_header = len(cells) > 1 and not line.startswith("#")
    return next(filter(_TERM_COLUMN.fullmatch, cells), None) if is_header else None


def _text_of(name: str) -> str:
    from charset_normalizer import from_bytes

    content = Path(name).read_bytes()
    if file_kinds.suffix_of(name) in _WORKBOOKS:
        return _sheet_as_csv(content, name)
    file_kinds.refuse_unreadable(content, name)
    if file_kinds.is_parquet(content) or re.match(
        rb"""(\xef\xbb\xbf)?\s*(\{|\[\s*["'{])""", content
    ):
        raise InputError(f"terms are not read from JSON or Parquet; save CSV, and {_COLUMNS}", name)
    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError("this is not text in a known encoding; save it as CSV UTF-8", name)
    return str(decoded).removeprefix("\ufeff")


def _sheet_as_csv(content: bytes, name: str) -> str:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = map(workbook.get_sheet_by_name, workbook.sheet_names)
        filled = [sheet.to_python(skip_empty_area=False) for sheet in sheets if sheet.start]
    except CalamineError:
        raise InputError("this workbook is damaged, or has a password", name) from None
    if len(filled) > 1:
        raise InputError("this workbook has several sheets; save that of the terms as CSV", name)
    stream = io.StringIO()
    csv.writer(stream).writerows(map(_cell_text, row) for rows in filled for row in rows)
    return stream.getvalue()


def _cell_text(value: Any) -> str:
    """A workbook holds a code such as 250 as 250.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _table_rows(text: str, name: str, column: str, note: Callable[[str], None]) -> Iterator[_Row]:
    for record in csv_records(io.StringIO(text, newline=""), name, column, "", note):
        try:
            if record.fault:
                raise InputError(record.fault)
            for concept, term in _concept_and_terms(record.fields):
                yield _Row(concept, term, record.location)
        except InputError as error:
            raise error.at(record.location) from None


def _concept_and_terms(cells: Mapping[str, str]) -> list[tuple[str, str]]:
    concepts = [cell.strip() for key, cell in cells.items() if _CONCEPT_COLUMN.fullmatch(key)]
    terms: list[str] = []
    for key, cell in cells.items():
        if column := _TERM_COLUMN.fullmatch(key):
            if not column["plural"] and re.search(r"[;|\n]", cell.strip()):
                raise InputError("this cell seems to hold several terms; give each its own row")
            terms += _SEPARATOR.split(cell) if column["plural"] and concepts else [cell]
    terms = [term.strip() for term in terms if term.strip()]
    if not concepts:
        if sum(bool(cell.strip()) for cell in cells.values()) > 1:
            raise InputError(f"this table has several columns, but none of concepts; {_COLUMNS}")
        return [(term, term) for term in terms]
    if terms and not concepts[0]:
        raise InputError("this term has no concept; fill in the cell, even if it repeats")
    return [(concepts[0], term) for term in terms or filter(None, concepts[:1])]


def _listed_rows(lines: Sequence[str], name: str) -> Iterator[_Row]:
    stripped = {number: line.strip(" \t,;\r\xa0\ufeff") for number, line in enumerate(lines, 1)}
    filled = {number: line for number, line in stripped.items() if line and line[0] != "#"}
    # A header comes first, or after a title and a blank line. Elsewhere, *term* is a term.
    for place, (number, line) in enumerate(list(filled.items())[:3]):
        is_name = any(
            column.fullmatch(line.strip('"')) for column in (_TERM_COLUMN, _CONCEPT_COLUMN)
        )
        if is_name and (not place or not stripped[number - 1]):
            filled = {later: line for later, line in filled.items() if later > number}
            break
    divided = [
        number
        for number, line in filled.items()
        if _SEPARATOR.search(line) and not _QUOTED.fullmatch(line)
    ]
    is_table = file_kinds.format_of_name(name) or file_kinds.suffix_of(name) in _WORKBOOKS
    if divided and (is_table or len(divided) >= len(filled) / 2):
        raise InputError(
            f"this line seems to have several columns; add a header and {_COLUMNS}, or put quotes "
            "round a term that is meant so",
            f"{name}:{divided[0]}",
        )
    for number, line in filled.items():
        quoted = _QUOTED.fullmatch(line)
        term = quoted[1].replace('""', '"').strip() if quoted else _BULLET_OR_COMMENT.sub("", line)
        if term:
            yield _Row(term, term, f"{name}:{number}")
