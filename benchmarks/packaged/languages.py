"""The packaged models of each language: their speed, and the Spanish one's flags on E3C.

Each is timed on about as many words of its own language, on one core. Use an idle machine.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path
from typing import Any

from lxml import etree

from benchmarks.packaged.entities import score_file
from benchmarks.results_folder import add_record_option, write_result
from benchmarks.speed.front_ends import read_texts
from benchmarks.speed.processes import keep_to_cores
from benchmarks.systems import comparing
from benchmarks.systems.models import export_digest
from benchmarks.systems.peers import SPANISH_NEGSPACY, Case
from negation_parsing import Document
from negation_parsing.common.files import expand_folders
from negation_parsing.decoding.bilstm.lexicon import Lexicon
from negation_parsing.decoding.bilstm.words import words_of
from negation_parsing.errors import InputError
from negation_parsing.runtime import PACKAGED_MODELS
from negation_parsing.text.languages import load_language
from negation_parsing.training.recipes.runs import hardware

RECORD = "packaged_languages"
_E3C = "$NEGATION_DATA/e3c/data_annotation/Spanish/layer1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name in PACKAGED_MODELS:
        parser.add_argument(f"--{name}", type=Path, required=True, metavar="FILE", help="raw text")
    parser.add_argument("--words", type=int, default=60_000, help="default: %(default)s")
    parser.add_argument("--repeats", type=int, default=3, help="default: %(default)s")
    parser.add_argument("--e3c", default=_E3C, metavar="FOLDER", help="default: %(default)s")
    parser.add_argument("--peers-python", type=Path, metavar="PYTHON", help="as for entities")
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    cases = read_e3c(Path(expand_folders(arguments.e3c)))
    result: dict[str, Any] = {"hardware": hardware(), "cores": keep_to_cores(1)}
    texts = {
        name: read_texts("notes", getattr(arguments, name), arguments.words)
        for name in PACKAGED_MODELS
    }
    rates: dict[str, list[float]] = {name: [] for name in texts}
    with tempfile.TemporaryDirectory() as scratch:
        for _ in range(arguments.repeats):
            for name, export in PACKAGED_MODELS.items():
                timed = [{"text": text} for text in texts[name]]
                done = comparing.our_system(name, export).work("time", timed, Path(scratch))
                words = sum(len(text.split()) for text in texts[name])
                rates[name].append(round(words / json.loads(done.output)["seconds"]))
        systems = [
            comparing.our_system(comparing.PACKAGED, PACKAGED_MODELS["spanish"]),
            *comparing.peer_systems(arguments.peers_python, SPANISH_NEGSPACY),
        ]
        reports = {
            s.title: json.loads(s.work("flags", cases, Path(scratch)).output) for s in systems
        }
    result["models"] = {
        name: {
            "model_sha256": export_digest(export),
            "megabytes": round(sum(file.stat().st_size for file in export.iterdir()) / 1e6, 1),
            "words_a_second": rates[name],
            "identifying_share": _identifying_share(name, texts[name], max(rates[name])),
        }
        for name, export in PACKAGED_MODELS.items()
    }
    result["versions"] = {name: report["version"] for name, report in reports.items()}
    result["e3c"] = score_file(cases, {name: report["flags"] for name, report in reports.items()})
    write_result(RECORD, result, arguments.record)


def read_e3c(folder: Path) -> list[Case]:
    """Its events are the entities. A hedged one is uncertain."""
    cases = []
    for file in sorted(folder.glob("*.xml")):
        root = etree.parse(file).getroot()
        entities = [
            {
                "start": int(event.attrib["begin"]),
                "end": int(event.attrib["end"]),
                "negated": event.get("polarity") == "NEG",
                "uncertain": event.get("contextualModality") == "HEDGED",
            }
            for event in root.iterfind("{*}EVENT")
        ]
        [sofa] = root.iterfind("{*}Sofa")
        cases.append({"text": sofa.get("sofaString"), "entities": entities})
    if not cases:
        raise InputError("there are no .xml files of E3C here", str(folder))
    return cases


def _identifying_share(name: str, texts: list[str], words_a_second: float) -> float:
    """Of the time of annotating, what goes on checking the language."""
    language, lexicon = load_language(name), Lexicon(PACKAGED_MODELS[name], name, PACKAGED_MODELS)
    documents = [words_of(Document.from_record({"text": text}, language)) for text in texts]
    start = time.perf_counter()
    for words in documents:
        lexicon.why_unread(words.strings)
    seconds = time.perf_counter() - start
    return round(seconds * words_a_second / sum(len(text.split()) for text in texts), 4)
