"""What the gate skips and keeps in each domain, on sentences that the recipe holds out."""

import argparse
from pathlib import Path

from benchmarks.results_folder import add_record_option, write_result
from benchmarks.systems.models import add_model_option, export_digest
from negation_parsing.decoding.gate import read_gate
from negation_parsing.errors import InputError
from negation_parsing.training.recipes.evaluation import gate_by_domain
from negation_parsing.training.recipes.raw_text import gather

RECORD = "packaged_gate"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", type=Path, help="a folder of .txt files, a subfolder a domain")
    add_model_option(parser)
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    digest = export_digest(arguments.model)
    if not read_gate(arguments.model):
        raise InputError("this export has no gate", str(arguments.model))
    domains = gate_by_domain(arguments.model, gather(arguments.text))
    if not domains:
        raise InputError("there is too little text here to hold any out", str(arguments.text))
    write_result(RECORD, {"model_sha256": digest, "domains": domains}, arguments.record)
