"""What the comparisons with other tools share: the cases, and starting each system on them."""

import argparse
import json
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.speed.processes import Finished, run_command
from benchmarks.systems.models import add_model_option
from benchmarks.systems.peers import Case
from negation_parsing.common.files import read_text, split_lines
from negation_parsing.documents.status import FLAGS
from negation_parsing.errors import InputError
from negation_parsing.text.languages import load_language
from negation_parsing.text.sentences import sentence_spans

PACKAGED, LARGE = "packaged model", "large hybrid"


class System(NamedTuple):
    """`name` is a peer's, or an export's folder."""

    title: str
    python: str
    name: str

    def work(self, task: str, cases: list[Case], scratch: Path) -> Finished:
        """Have a new process do `task` of `worker`. Its output is JSON."""
        file = scratch / "cases.json"
        file.write_text(json.dumps(cases), encoding="utf-8")
        return run_command([self.python, "-m", "benchmarks.systems.worker", task, self.name, file])


def add_comparison_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "cases", nargs="+", type=Path, metavar="CASES", help="folders of .jsonl files"
    )
    parser.add_argument("--only", nargs="+", default=["*"], metavar="GLOB", help="of their stems")
    parser.add_argument(
        "--peers-python",
        type=Path,
        metavar="PYTHON",
        help="of an environment with requirements/peers.txt; without it, the peers are left out",
    )
    add_model_option(parser)


def our_system(title: str, export: Path) -> System:
    return System(title, sys.executable, str(export.resolve()))


def peer_systems(python: Path | None, *names: str) -> list[System]:
    if python is None:
        return []
    if not python.is_file():
        raise InputError("no such Python interpreter", str(python))
    # Resolving the link would leave the virtual environment.
    return [System(name, str(python.absolute()), name) for name in names]


def read_cases(folders: list[Path], only: list[str]) -> dict[Path, list[Case]]:
    """By file: texts, with entities that have offsets and some of the flags."""
    chosen: dict[str, Path] = {}
    for folder in folders:
        if not (files := sorted(folder.glob("*.jsonl"))):
            raise InputError("there is no .jsonl file of cases here", str(folder))
        for file in files:
            if any(fnmatchcase(file.stem, glob) for glob in only):
                if file.stem in chosen:
                    raise InputError(f"this has the same name as {chosen[file.stem]}", str(file))
                chosen[file.stem] = file
    if not chosen:
        raise InputError("no file of cases matches --only")
    return {file: read_file(file) for file in chosen.values()}


def sentences_of(case: Case) -> Iterator[Case]:
    """Each sentence as a case, with the places of the entities that lie in it."""
    for start, end in sentence_spans(case["text"], load_language("english")):
        entities = [
            {"start": entity["start"] - start, "end": entity["end"] - start}
            for entity in case["entities"]
            if start <= entity["start"] and entity["end"] <= end
        ]
        yield {"text": case["text"][start:end], "entities": entities}


def read_file(file: Path) -> list[Case]:
    cases = []
    for number, line in enumerate(split_lines(read_text(file)), 1):
        if not line.strip():
            continue
        try:
            case = json.loads(line)
        except ValueError as error:
            raise InputError(f"this is not JSON: {error}", f"{file}:{number}") from None
        if not _is_case(case):
            raise InputError(
                'expected "text" and "entities", each with "start" and "end" inside the text, and '
                "with flags that are true or false",
                f"{file}:{number}",
            )
        cases.append(case)
    if not cases:
        raise InputError("this file has no cases", str(file))
    return cases


def _is_case(case: object) -> bool:
    match case:
        case {"text": str(text), "entities": list(entities)}:
            return all(_is_entity(entity, text) for entity in entities)
    return False


def _is_entity(entity: Any, text: str) -> bool:
    match entity:
        case {"start": int(start), "end": int(end)} if 0 <= start < end <= len(text):
            return all(isinstance(entity[flag], bool) for flag in FLAGS if flag in entity)
    return False
