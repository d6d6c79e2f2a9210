"""The languages that come with the package, one module each, and those that users write."""

import copyreg
import json
import re
import unicodedata
from collections.abc import Mapping
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from negation_parsing.common.files import expand_folders, read_text
from negation_parsing.errors import InputError
from negation_parsing.text.language import Language
from negation_parsing.text.languages.english import LANGUAGE as ENGLISH

LanguageSetting = Language | str | PathLike[str] | Mapping[str, Any] | None

SHIPPED = ("english", "norwegian", "spanish", "neutral")
_CODES = {"en": "english", "no": "norwegian", "nb": "norwegian", "nn": "norwegian", "es": "spanish"}


def load_language(setting: LanguageSetting) -> Language:
    """Load a language from a name, a code, a JSON file, or such a file's data. None is English."""
    if setting is None:
        return ENGLISH
    if isinstance(setting, Language):
        return setting
    if isinstance(setting, Mapping):
        return _from_data(setting, "custom")
    if names_file(setting):
        return _read(Path(expand_folders(str(setting))))
    if language := _shipped(setting):
        return language
    raise InputError(
        f"unknown language {setting!r:.60}; choose from {', '.join(SHIPPED)}, or name a .json "
        "file that describes it"
    )


def language_of_code(code: str) -> str:
    """The name of a shipped language, or else the ISO 639 code itself."""
    return _CODES.get(code, code)


def names_file(setting: Any) -> bool:
    return isinstance(setting, str | PathLike) and str(setting).lower().endswith(".json")


def from_stored(stored: str | Mapping[str, Any] | None) -> Language:
    """Load the language that a model stores whole, so that no change to our lists reaches it.

    Unlike `load_language`, this never opens a file, since a model may come from anyone.
    """
    if stored is None:
        return ENGLISH
    if isinstance(stored, Mapping):
        language = load_language(stored)
        shipped = _shipped(language.name)
        # Compiled rules are found faster for the same object than for an equal one.
        return shipped if shipped and shipped == language else language
    if shipped := _shipped(stored):
        return shipped
    raise InputError(f"this release has no language {stored!r:.60}; upgrade negation_parsing")


def _pickled(language: Language) -> tuple[Any, ...]:
    """Pickle a shipped language by name, so that a `Document` need not carry its word lists."""
    is_shipped = language == _shipped(language.name)
    return from_stored, (language.name if is_shipped else language.as_data(),)


copyreg.pickle(Language, _pickled)


def _shipped(name: Any) -> Language | None:
    name = str(name).lower()
    name = _CODES.get(name, name)
    return import_module(f"{__name__}.{name}").LANGUAGE if name in SHIPPED else None


def _read(path: Path) -> Language:
    if not path.is_file():
        raise InputError("there is no such language file", str(path))
    try:
        text = unicodedata.normalize("NFC", read_text(path))
        data = json.loads(text, object_pairs_hook=_without_repeats)
        if not isinstance(data, dict):
            raise InputError("a language file holds one JSON object")
        for key, value in data.items():
            _check_setting(key, value, path, text)
        return _from_data(data, path.stem)
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON ({error.msg})", f"{path}:{error.lineno}") from None
    except InputError as error:
        raise error.at(str(path)) from None


def _check_setting(key: str, value: Any, path: Path, text: str) -> None:
    """Tries one setting by itself, so that a fault in it can be given its line."""
    try:
        _from_data({key: value}, path.stem)
    except InputError as error:
        # A key that is written with escapes is not found, and then the file alone is named.
        if written := re.search(rf'"{re.escape(key)}"\s*:', text):
            line = text.count("\n", 0, written.start()) + 1
            raise error.at(f"{path}:{line}") from None
        raise


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for key, value in pairs:
        if key in settings:
            raise InputError(f"{key!r:.40} is given twice")
        settings[key] = value
    return settings


def _from_data(data: Mapping[str, Any], default_name: str) -> Language:
    settings = {"name": default_name, **data}
    base_name = settings.pop("base", "neutral")
    base = _shipped(base_name)
    if base is None:
        raise InputError(f"base must be one of {', '.join(SHIPPED)}, not {base_name!r:.40}")
    return base.changed(settings)
