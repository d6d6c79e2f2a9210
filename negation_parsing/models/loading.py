"""Loading an AllenNLP archive without running anything that it names."""

import json
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.models import Model

from negation_parsing import plugin  # noqa: F401
from negation_parsing.errors import InputError
from negation_parsing.models import extraction
from negation_parsing.models.ud_parser import UdParser

# AllenNLP imports the module of any dotted name that stands where a type could. These cannot.
_PATH_KEYS = ("model_name", "start_from")
_TRAINING_ONLY_KEYS = ("regularizer", "metric")


def load_archive(archive: str | Path, device: str) -> Model:
    """The device `auto` is a GPU in mixed precision if there is one. Any other gets fp32."""
    on_gpu = device == "auto" and torch.cuda.is_available()
    chosen = "cuda" if on_gpu else "cpu" if device == "auto" else device
    model = _load(archive, chosen, "annotate", "mark negation")
    model.mixed_precision = on_gpu
    return model


def load_teacher(archive: str | Path, device: str) -> Model:
    with torch.random.fork_rng(devices=[]):
        return load_archive(archive, device)


def load_parser(archive: str | Path) -> UdParser:
    # Building a model draws random numbers, and a run must not depend on what is cached.
    with torch.random.fork_rng(devices=[]):
        return _load(archive, "cpu", "parse", "parse dependencies")


def _load(archive: str | Path, device: str, method: str, purpose: str) -> Model:
    _check_device(device)
    with extraction.extracted(archive) as folder:
        try:
            settings = _model_settings(folder)
            if not hasattr(Model.by_name(settings["type"]), method):
                raise InputError(f"a model of type {settings['type']!r} does not {purpose}")
            model = Model.load(Params({"model": settings}), str(folder))
        except InputError as error:
            raise InputError(error.cause, str(archive)) from None
        except (ConfigurationError, LookupError, OSError, RuntimeError, TypeError, ValueError) as e:
            cause = " ".join(str(e).replace(f"{folder}/", "").split())[:300]
            raise InputError(f"this model cannot be loaded ({cause})", str(archive)) from None
    return model.to(device).eval()


def _check_device(device: str) -> None:
    try:
        torch.empty(0, device=device)
    except (AssertionError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"the device {device!r} cannot be used ({cause})") from None


def _model_settings(folder: Path) -> dict[str, Any]:
    if not (folder / "config.json").is_file():
        raise InputError("this is not a trained model: it has no config.json")
    # As JSON, since Jsonnet could read other files.
    settings = dict(json.loads((folder / "config.json").read_bytes())["model"])
    for key in _TRAINING_ONLY_KEYS:
        settings.pop(key, None)
    _refuse_imports(settings)
    return settings


def _refuse_imports(value: Any, key: str = "") -> None:
    if key == "_pretrained":
        raise InputError("refusing a config that loads another archive through _pretrained")
    if isinstance(value, dict):
        for name, inner in value.items():
            _refuse_imports(inner, name)
    elif isinstance(value, list):
        for inner in value:
            _refuse_imports(inner, key)
    elif isinstance(value, str) and key not in _PATH_KEYS and "." in value:
        raise InputError(
            f"refusing to import {value!r}, which the config names; register the class under a "
            "plain name, and import its module before loading"
        )
