"""The folder in an archive that holds its format version, tokenizer and encoder config."""

import json
from pathlib import Path

from negation_parsing import __version__
from negation_parsing.errors import InputError
from negation_parsing.modules.word_encoder import WordEncoder

FOLDER = "bundle"
# Version 2 adds a language and learned affixes, which an older release would silently ignore.
FORMAT_VERSION = 2

_FORMAT_FILE = "format.json"


def save(encoder: WordEncoder, serialization_dir: str | Path) -> None:
    folder = Path(serialization_dir) / FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    encoder.save_bundle(folder)
    header = {"format_version": FORMAT_VERSION, "written_by": f"negation_parsing {__version__}"}
    (folder / _FORMAT_FILE).write_text(json.dumps(header) + "\n", encoding="utf-8")


def find(serialization_dir: str | Path) -> Path | None:
    """The bundle of an extracted archive, if it has one, once its version is checked."""
    folder = Path(serialization_dir) / FOLDER
    if not (folder / _FORMAT_FILE).is_file():
        return None
    version = json.loads((folder / _FORMAT_FILE).read_text(encoding="utf-8"))["format_version"]
    if version not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"the archive has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade negation_parsing"
        )
    return folder
