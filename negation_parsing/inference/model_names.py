"""Whether the first name on a command line is a model or an input."""

import gzip
import os
import zlib
from collections.abc import Sequence
from pathlib import Path

from negation_parsing.common import file_kinds
from negation_parsing.common.files import expand_folders
from negation_parsing.errors import InputError
from negation_parsing.runtime.folder import ENCODER, SETTINGS, TOKENIZER

# Any two of these will do, so that a damaged model is reported as one and never read as text.
_MODEL_FILES = (
    *(SETTINGS, TOKENIZER, ENCODER),
    *("config.json", "vocabulary", "best.th", "weights.th", "model.tar.gz", "out.log"),
)


def split_model(names: Sequence[str]) -> tuple[str | None, list[str]]:
    """The model, or None for the packaged one, and the inputs."""
    if not names or names[0] == "-":
        return None, list(names)
    path = expand_folders(names[0])
    if not os.path.lexists(path) and not os.path.lexists(path.rpartition("#")[0]):
        raise InputError("no such model archive or folder, and no such input", path)
    if _is_model(Path(path)):
        return path, list(names[1:])
    return None, list(names)


def _is_model(path: Path) -> bool:
    if path.is_dir():
        present = [name for name in _MODEL_FILES if os.path.exists(path / name)]
        return len(present) > 1 or present == ["model.tar.gz"]
    if path.name.lower().endswith((".tar.gz", ".tgz")):
        return True
    if not path.is_file():
        return False
    try:
        with gzip.open(path) as stream:
            return file_kinds.is_tar(stream.read(file_kinds.HEAD_BYTES))
    except (EOFError, OSError, zlib.error):
        return False
