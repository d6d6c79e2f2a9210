"""The folder in an archive that holds what a model needs besides its config and weights.

That is the format version, the encoder's tokenizer and config, the gate, and inherited settings.
"""

import json
from pathlib import Path
from typing import Any, Protocol

from negation_parsing import __version__
from negation_parsing.errors import InputError

# Version 2 adds a language and learned affixes, and 3 inherited settings.
FORMAT_VERSION = 3

_FOLDER = "bundle"
# For a config without `include_in_archive`. AllenNLP archives all of the vocabulary's folder, and
# passes over its hidden entries when it reads a vocabulary.
_FALLBACK_FOLDER = "vocabulary/.bundle"
_FORMAT_FILE = "format.json"
_INHERITED_FILE = "inherited.json"


def folder_in(run: str | Path) -> Path:
    """The bundle's place in a training run's folder, or in an extracted archive."""
    fallback = Path(run, _FALLBACK_FOLDER)
    return fallback if fallback.is_dir() else Path(run, _FOLDER)


class Bundled(Protocol):
    def save_bundle(self, folder: Path) -> None: ...


def save(encoder: Bundled, run: str | Path) -> None:
    folder = Path(run, _FOLDER if _is_archived(Path(run, "config.json")) else _FALLBACK_FOLDER)
    folder.mkdir(parents=True, exist_ok=True)
    encoder.save_bundle(folder)
    header = {"format_version": FORMAT_VERSION, "written_by": f"negation_parsing {__version__}"}
    (folder / _FORMAT_FILE).write_text(json.dumps(header) + "\n", encoding="utf-8")


def _is_archived(config: Path) -> bool:
    if not config.is_file():
        return True
    patterns = json.loads(config.read_bytes()).get("include_in_archive") or ()
    return _FOLDER in patterns or f"{_FOLDER}/*" in patterns


def find(run: str | Path) -> Path | None:
    """The bundle of an extracted archive, if it has one, once its version is checked."""
    folder = folder_in(run)
    if not (folder / _FORMAT_FILE).is_file():
        return None
    version = json.loads((folder / _FORMAT_FILE).read_bytes())["format_version"]
    if version not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"the archive has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade negation_parsing"
        )
    return folder


def save_inherited(settings: dict[str, Any], run: str | Path) -> None:
    """Keep the settings that a model took from another, since its own config lacks them."""
    (folder_in(run) / _INHERITED_FILE).write_text(json.dumps(settings) + "\n", encoding="utf-8")


def read_inherited(run: str | Path) -> dict[str, Any]:
    path = folder_in(run) / _INHERITED_FILE
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}
