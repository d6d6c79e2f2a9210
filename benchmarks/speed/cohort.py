"""Time the whole job, from a folder of notes to a CSV of verdicts, beside medspaCy.

Each process is timed from its start, on one core. Use an idle machine.
"""

import argparse
import random
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.results_folder import add_record_option, write_result
from benchmarks.speed.processes import keep_to_cores, our_command, run_command
from benchmarks.systems import comparing
from benchmarks.systems.cohort_peer import SET_UPS
from benchmarks.systems.models import export_digest
from negation_parsing import InputError, Terms, load
from negation_parsing.common.files import read_text
from negation_parsing.documents.verdicts import FINDINGS
from negation_parsing.inference.findings import with_findings
from negation_parsing.training.recipes.runs import hardware

RECORD = "cohort"
COMMON_TERMS = (
    "fever, cough, chest pain, dyspnea, nausea, vomiting, diarrhea, headache, rash, edema, "
    "pneumonia, asthma, diabetes, hypertension, stroke, seizure, anemia, fracture, cancer, mass, "
    "effusion, infection, bleeding, depression, murmur, dizziness, weight loss, abdominal pain, "
    "heart failure, myocardial infarction"
).split(", ")
_LONG_WORDS = re.compile(r"(?=\b((?:[a-z]{5,} ){1,2}[a-z]{5,})\b)|(?=\b([a-z]{12,})\b)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    comparing.add_comparison_options(parser)
    parser.add_argument(
        "--phrases", type=Path, nargs="+", required=True, help="text to draw a long list from"
    )
    parser.add_argument("--terms", type=int, default=100_000, help="default: %(default)s")
    parser.add_argument("--repeats", type=int, default=3, help="default: %(default)s")
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    files = comparing.read_cases(arguments.cases, arguments.only)
    texts = [case["text"] for cases in files.values() for case in cases]
    lists = [COMMON_TERMS, _long_list(arguments.phrases, arguments.terms)]
    result: dict[str, Any] = {"model_sha256": export_digest(arguments.model)}
    result |= {"hardware": hardware(), "cores": keep_to_cores(1), "files": [f.stem for f in files]}
    result |= {"notes": len(texts), "words": sum(len(text.split()) for text in texts)}
    with tempfile.TemporaryDirectory() as scratch:
        notes = Path(scratch, "notes")
        notes.mkdir()
        for number, text in enumerate(texts):
            (notes / f"{number}.txt").write_text(text, "utf-8")
        result["lists"] = [
            {"terms": len(terms), "seconds": _time_jobs(notes, terms, arguments)}
            | _time_matching(texts, terms, arguments.model)
            for terms in lists
        ]
    write_result(RECORD, result, arguments.record)


def _long_list(files: list[Path], count: int) -> list[str]:
    """The common terms, and long words and runs of them, as a terminology has."""
    matches = (match for file in files for match in _LONG_WORDS.finditer(read_text(file).lower()))
    phrases = sorted({match[1] or match[2] for match in matches}.difference(COMMON_TERMS))
    if len(phrases) + len(COMMON_TERMS) < count:
        raise InputError(f"the text has only {len(phrases):,} phrases")
    return COMMON_TERMS + random.Random(0).sample(phrases, max(count - len(COMMON_TERMS), 0))


def _time_jobs(notes: Path, terms: list[str], arguments: argparse.Namespace) -> dict[str, Any]:
    listed, output = notes.with_name("terms.txt"), notes.with_name("cohort.csv")
    listed.write_text("\n".join(terms), "utf-8")
    model = arguments.model.resolve()
    # A note that begins with a tag would otherwise be refused as XML.
    options = "--format", "text", "--terms", listed, "-o", output
    commands: dict[str, list[Any]] = {
        comparing.PACKAGED: our_command("annotate", model, notes, *options)
    }
    for peer in comparing.peer_systems(arguments.peers_python, *SET_UPS):
        module = "benchmarks.systems.cohort_peer"
        commands[peer.title] = [peer.python, "-m", module, peer.name, notes, listed, output]
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(arguments.repeats):
        for name, command in commands.items():
            print(f"{len(terms):,} terms: {name}", file=sys.stderr, flush=True)
            seconds[name].append(round(run_command(command).seconds, 2))
    return seconds


def _time_matching(texts: list[str], terms: list[str], export: Path) -> dict[str, float]:
    """What the list adds to annotating, and how long it takes to get ready."""
    model = load(export)
    start = time.perf_counter()
    ready = Terms(terms)
    model("").find(ready)
    loading = time.perf_counter() - start
    annotating = finding = 0.0
    mentions = 0
    for text in texts:
        start = time.perf_counter()
        document = model(text)
        middle = time.perf_counter()
        answer = with_findings(document, ready)
        annotating, finding = annotating + middle - start, finding + time.perf_counter() - middle
        mentions += sum(len(each["mentions"]) for each in answer.fields[FINDINGS].values())
    added = round(finding / annotating, 3)
    return {"loading_seconds": round(loading, 2), "added_time": added, "mentions": mentions}
