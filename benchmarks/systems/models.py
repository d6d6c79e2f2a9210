"""Choosing the export to measure, and naming it in a record."""

import argparse
import hashlib
from pathlib import Path

from negation_parsing.common.files import digest_of
from negation_parsing.errors import InputError
from negation_parsing.runtime import PACKAGED_MODEL
from negation_parsing.runtime.folder import is_export

# What decides an export's answers. Its card and notices can be reworded without a new record.
_DECISIVE_FILES = (
    "*.onnx",
    "*.weights",
    "*.npy",
    "*.npz",
    "export.json",
    "gate.json",
    "tokenizer.json",
)


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        type=Path,
        default=PACKAGED_MODEL,
        metavar="EXPORT",
        help="in place of the packaged model",
    )


def export_digest(export: Path) -> str:
    """Ties a record to the very model that was measured."""
    if not is_export(export):
        raise InputError("this is not an export's folder", str(export))
    files = sorted(file for pattern in _DECISIVE_FILES for file in export.glob(pattern))
    return hashlib.sha256("".join(map(digest_of, files)).encode()).hexdigest()
