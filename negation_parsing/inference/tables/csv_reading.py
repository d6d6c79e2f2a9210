"""The rows of a CSV file, as spreadsheets save it."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, tee

from negation_parsing.common import file_kinds
from negation_parsing.documents.input_record import UNDECODED, InputRecord
from negation_parsing.documents.records import same_name
from negation_parsing.errors import InputError

_DELIMITERS = ",\t;|"
# A noncharacter. With it as the delimiter, each line is one cell.
_NO_DELIMITER = "\ufdd0"
_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n])"?[,;\t ]*\s*', re.IGNORECASE)
_DIGITS = re.compile(r"\d+")
_ID = re.compile(r"\d{1,18}")
_MAX_LINES_TO_HEADER = 100
_MAX_CELL_CHARACTERS = 2**31 - 1


@dataclass(frozen=True)
class _TopRow:
    """A row at the top of the file, as one delimiter cuts it. `lines` are its own, as written."""

    delimiter: str
    cells: list[str]
    lines: list[str]
    last_line: int

    @property
    def first_line(self) -> int:
        return self.last_line - len(self.lines) + 1

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    def has(self, column: str) -> bool:
        return any(same_name(cell, column) for cell in self.cells)


def csv_records(
    lines: Iterator[str], name: str, column: str, undecoded: str, note: Callable[[str], None] | None
) -> Iterator[InputRecord]:
    """The rows below the first that has `column`. `undecoded` is the fault of a bad byte."""
    csv.field_size_limit(_MAX_CELL_CHARACTERS)
    lines, top = tee(lines)
    header, titles = _find_header(islice(top, _MAX_LINES_TO_HEADER), name, column, undecoded)
    del top  # Or it would hold on to every line.
    if titles and note:
        note(f"{name}: the header is on line {header.first_line}; what is above it is left out")
    names = _column_names(header, name)
    blank_lines: list[str] = []
    for row, location, fault in _body(islice(lines, header.last_line, None), header, name):
        if fault:
            yield InputRecord({}, location, fault)
            continue
        if not row or (len(names) > 1 and not "".join(row).strip()):
            # With one column, a blank line is a blank cell, unless only such lines follow.
            blank_lines += [location] if len(names) == 1 else []
            continue
        yield from (InputRecord({names[0]: ""}, blank, has_header=True) for blank in blank_lines)
        blank_lines.clear()
        if any(map(UNDECODED.search, row)):
            yield InputRecord({}, location, undecoded)
        elif len(row) < len(names) or any(row[len(header.cells) :]):
            yield InputRecord({}, location, _width_fault(row, names))
        elif any(row[len(names) :]):
            cause = (
                "this row fills a column past the header's last name; quote its text, or name it"
            )
            yield InputRecord({}, location, cause)
        else:
            yield InputRecord(dict(zip(names, row, strict=False)), location, has_header=True)


def _body(lines: Iterator[str], header: _TopRow, name: str) -> Iterator[tuple[list[str], str, str]]:
    """Each row below the header, with its place and any fault in its quotes."""
    delimiter = header.delimiter if len(header.cells) > 1 else _NO_DELIMITER
    is_spaced = _has_space_after_delimiters(header)
    # In prose, a space follows a comma or a semicolon.
    boundary = re.compile(
        re.escape(delimiter) + ("" if is_spaced or delimiter == "\t" else "(?! )")
    )
    lines, written = tee(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    while True:
        lines_before = reader.line_num
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error:
            row = None
        own_lines = list(islice(written, reader.line_num - lines_before))
        first = header.last_line + lines_before + 1
        if row is None or (len(own_lines) > 1 and _are_rows(own_lines, row, boundary)):
            yield [], f"{name}:{first}", _quote_fault(first, first + len(own_lines) - 1)
        else:
            yield row, f"{name}:{first}", ""


def _are_rows(lines: list[str], row: list[str], boundary: re.Pattern[str]) -> bool:
    """Whether two stray quotes have joined these lines into one `row`.

    They have if the lines go on counting from its id. They also have if each is as wide as the
    row, and they are shaped alike where it has digits or, if it has none, an inch mark ends them.
    """
    table = [
        [cell.strip(' "\r\n') for cell in boundary.split(line)] for line in lines if line.strip()
    ]
    if len(row) == 1 or min(map(len, table)) == 1:
        return False
    ids = [int(cells[0]) for cells in table if _ID.fullmatch(cells[0])]
    if ids and ids == list(range(ids[0], ids[0] + len(table))):
        return True
    if any(len(cells) != len(row) for cells in table):
        return False
    shapes = {
        column: _DIGITS.sub("0", cell.strip())
        for column, cell in enumerate(row)
        if _DIGITS.search(cell) and len(cell.splitlines()) == 1
    }
    if not shapes:
        return bool(re.search(r'\d"', lines[-1]))
    return all(
        _DIGITS.sub("0", cells[column]) in (shape, "")
        for column, shape in shapes.items()
        for cells in table
    )


def _quote_fault(first_line: int, last_line: int) -> str:
    return (
        f"invalid CSV in lines {first_line} to {last_line}, perhaps from a stray quote; "
        'a cell with a " in it needs quotes around it, and that " doubled'
    )


def _width_fault(row: list[str], names: list[str]) -> str:
    fault = f"this row has {len(row)} cells, and the header has {len(names)}"
    return (
        f"{fault}; a cell with the delimiter in it needs quotes" if len(row) > len(names) else fault
    )


def _find_header(
    lines: Iterator[str], name: str, column: str, undecoded: str
) -> tuple[_TopRow, int]:
    """The header, and how many rows of titles lie above it. No more is read than is needed."""
    first_line = next(lines, "")
    delimiters = "\t,;|" if file_kinds.format_of_name(name) == file_kinds.TSV else _DELIMITERS
    if declared := _SEPARATOR_LINE.fullmatch(first_line):
        delimiters, first_line = declared[1], "\n"
    copies = tee(chain([first_line], lines), len(delimiters))
    readers = {
        delimiter: _filled_rows(copy, delimiter)
        for delimiter, copy in zip(delimiters, copies, strict=True)
    }
    above: dict[str, list[_TopRow]] = {delimiter: [] for delimiter in readers}
    while rows := [row for reader in readers.values() for row in islice(reader, 1)]:
        for row in rows:
            if any(map(UNDECODED.search, row.lines)):
                raise InputError(undecoded, f"{name}:{row.first_line}")
            if row.has(column) and _has_only_titles_above(row, above):
                return _past_own_title(row, readers, column, len(above[row.delimiter]))
            above[row.delimiter].append(row)
    raise _no_header(above, name, column)


def _filled_rows(lines: Iterator[str], delimiter: str) -> Iterator[_TopRow]:
    lines, written = tee(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    lines_before = 0
    for cells in reader:
        row_lines = list(islice(written, reader.line_num - lines_before))
        lines_before = reader.line_num
        if "".join(row_lines).strip(f'{_DELIMITERS}" \r\n'):
            yield _TopRow(delimiter, cells, row_lines, reader.line_num)


def _has_only_titles_above(row: _TopRow, above: dict[str, list[_TopRow]]) -> bool:
    """Below a row that is as wide, the column's name is only a value in some other table."""
    if len(row.cells) > 1:
        return all(title.filled < max(row.filled, 2) for title in above[row.delimiter])
    titles = chain.from_iterable(above.values())
    return all(title.filled == 1 for title in titles if title.first_line < row.first_line)


def _past_own_title(
    row: _TopRow, readers: dict[str, Iterator[_TopRow]], column: str, titles: int
) -> tuple[_TopRow, int]:
    """A table's title can be the very name of its column, as *Review* is."""
    if row.filled == 1:
        for reader in readers.values():
            after = next((later for later in reader if later.first_line > row.last_line), None)
            if after and after.filled > 1 and after.has(column):
                return after, titles + 1
    return row, titles


def _no_header(above: dict[str, list[_TopRow]], name: str, column: str) -> InputError:
    rows = [row for rows in above.values() for row in rows[:10]]
    if not rows:
        return InputError("this file is empty, with not even a header", name)
    likeliest = next((row for row in rows if row.filled > 1), rows[0])
    return InputError(
        f"the header has no column {column!r}; name one with --text-column, or add a header",
        f"{name}:{likeliest.first_line}",
    )


def _column_names(header: _TopRow, name: str) -> list[str]:
    location = f"{name}:{header.first_line}"
    if len(header.lines) > 1:
        try:
            list(
                csv.reader(
                    header.lines, delimiter=header.delimiter, skipinitialspace=True, strict=True
                )
            )
        except csv.Error:
            raise InputError(_quote_fault(header.first_line, header.last_line), location) from None
    names = [cell.strip() for cell in header.cells]
    while not names[-1]:
        names.pop()
    if names.count("") > 1:
        names = [cell or f"column {number}" for number, cell in enumerate(names, 1)]
    columns: dict[str, int] = {}
    for number, cell in enumerate(names, 1):
        if (first := columns.setdefault(cell, number)) != number:
            raise InputError(f"columns {first} and {number} have the same name", location)
    return names


def _has_space_after_delimiters(header: _TopRow) -> bool:
    """As in ``id, text``, typed by hand. A space inside quotes is not one."""
    unstripped = next(csv.reader(header.lines, delimiter=header.delimiter))
    return unstripped[1:] != header.cells[1:]
