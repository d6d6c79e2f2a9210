"""A model's settings: those in its config, and those that it inherits from an archive."""

import json
from pathlib import Path
from typing import Any

from negation_parsing.errors import InputError
from negation_parsing.models import bundle
from negation_parsing.models.archives import extraction

Settings = dict[str, Any]

FROM_ARCHIVE = "from_archive"
# AllenNLP imports the module of any dotted name that stands where a type could. These cannot.
_PATH_KEYS = ("model_name", "start_from", "archive_file")
# A BiLSTM takes these from its bundle, and drops them from an archive's config.
BILSTM_BUNDLED_KEYS = ("word_pieces", "words", "language")
# These, and the dropout rates, say how a model is trained or scored, and not what it is made of.
_NOT_ARCHITECTURE = {
    *_PATH_KEYS,
    *("all_rows", "bfloat16", "disguised_cues", "initializer", "load_weights", "noise"),
    *("packing", "regularizer", "syntax_weight", "token_masking"),
    *("attach_orphans", "gold_cues", "merge_multiword", "metric"),
}


def stored_in(folder: Path) -> Settings:
    """The settings of the model in an extracted archive."""
    if not (folder / "config.json").is_file():
        raise InputError("this is not a trained model: it has no config.json")
    try:
        # As JSON, since Jsonnet could read other files.
        stated = dict(json.loads((folder / "config.json").read_bytes())["model"])
        return completed(stated, folder)
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"this model cannot be loaded ({error})") from None


def read(archive: str) -> Settings:
    with extraction.extracted(archive) as folder:
        return stored_in(folder)


def completed(stated: Settings, folder: Path) -> Settings:
    """`stated`, with the settings that the model in `folder` inherited when it was trained."""
    inherited = bundle.read_inherited(folder)
    if stated.get("type") == FROM_ARCHIVE and inherited:
        stated = {key: stated[key] for key in stated.keys() - {"type", "archive_file"}}
    return merged(stated, inherited)


def merged(stated: Settings, inherited: Settings) -> Settings:
    """What is stated wins. A part of another type than the inherited one inherits nothing."""
    settings = inherited | stated
    for key in stated.keys() & inherited.keys():
        own, other = stated[key], inherited[key]
        if isinstance(own, dict) and isinstance(other, dict):
            settings[key] = merged(own, other) if own.get("type") == other.get("type") else own
    return settings


def architecture(settings: Settings) -> Settings:
    """The settings that decide which weights a model has, and what they compute."""
    return {
        key: architecture(value) if isinstance(value, dict) else value
        for key, value in settings.items()
        if key not in _NOT_ARCHITECTURE and not key.endswith("dropout")
    }


def refuse_imports(value: Any, key: str = "") -> None:
    if key == "_pretrained":
        raise InputError("refusing a config that loads another archive through _pretrained")
    if isinstance(value, dict):
        plain = BILSTM_BUNDLED_KEYS if value.get("type") == "negation_bilstm" else ()
        for name in value.keys() - plain:
            refuse_imports(value[name], name)
    elif isinstance(value, list):
        for inner in value:
            refuse_imports(inner, key)
    elif isinstance(value, str) and key not in _PATH_KEYS and "." in value:
        raise InputError(
            f"refusing to import {value!r}, which the config names; register the class under a "
            "plain name, and import its module before loading"
        )
