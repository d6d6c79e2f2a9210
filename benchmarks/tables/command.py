"""Rewrite the docs' tables and plots from the records. A table lies between two comments."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path

from benchmarks.results_folder import ROOT, NotRecorded
from benchmarks.tables import (
    best_system,
    command_reference,
    language_fit,
    languages,
    mappings_picture,
    packaged,
    plots,
    sineva,
    speed,
    yoshida,
)
from negation_parsing.common.files import atomic_output
from negation_parsing.errors import InputError

TABLES: dict[str, Callable[[], str]] = {
    **command_reference.TABLES,
    **languages.TABLES,
    **language_fit.TABLES,
    **packaged.TABLES,
    **best_system.TABLES,
    **sineva.TABLES,
    **speed.TABLES,
    **yoshida.TABLES,
}
NOT_RECORDED = "This has not been recorded.\n"

_BLOCK = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="only fail if a file is out of date")
    parser.add_argument("--show", metavar="TABLE", choices=TABLES, help="only print this table")
    parser.add_argument(
        "--root", type=Path, default=ROOT, help="the folder with README.md and docs/"
    )


def run(arguments: argparse.Namespace) -> None:
    if arguments.show:
        print(_table(arguments.show), end="")
        return
    root, images = arguments.root, arguments.root / "docs/images"
    problems: list[str] = []
    pages = [*root.glob("README.md"), *sorted(root.glob("docs/**/*.md"))]
    wanted = {page: _filled(page, problems) for page in pages}
    wanted[images / "mappings.svg"] = mappings_picture.draw()
    for name, plot in plots.PLOTS.items():
        if not plot.is_current(_text_of(images / name)):
            wanted[images / name] = plot.svg()
    for path, text in wanted.items():
        if _text_of(path) == text:
            continue
        if arguments.check:
            problems.append(f"{path.name} is out of date; run `python -m benchmarks tables`")
        else:
            with atomic_output(path) as stream:
                stream.write(text)
    if problems:
        raise InputError("\n".join(problems))


def _filled(page: Path, problems: list[str]) -> str:
    def fill(block: re.Match[str]) -> str:
        opening, name, closing = block.groups()
        if name not in TABLES:
            problems.append(f"{page.name} asks for the table {name}, and there is none")
            return block[0]
        return opening + _table(name) + closing

    return _BLOCK.sub(fill, _text_of(page))


def _table(name: str) -> str:
    try:
        return TABLES[name]()
    except NotRecorded:
        return NOT_RECORDED


def _text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""
