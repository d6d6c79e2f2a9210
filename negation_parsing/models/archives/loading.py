"""Loading an AllenNLP archive without running anything that it names."""

import json
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.models import Model

from negation_parsing.errors import InputError
from negation_parsing.models.archives import extraction

# AllenNLP imports the module of any dotted name that stands where a type could. These cannot.
_PATH_KEYS = ("model_name", "start_from")
_TRAINING_ONLY_KEYS = ("regularizer", "metric")


def load_parser(archive: str | Path) -> Model:
    # Building a model draws random numbers, and a run must not depend on what is cached.
    with torch.random.fork_rng(devices=[]):
        return load_model(archive, "cpu", "parse", "parse dependencies")


def load_model(archive: str | Path, device: str, method: str, purpose: str) -> Model:
    """The model's type must be registered, and have the `method` that serves our `purpose`."""
    if fault := device_fault(device):
        raise InputError(f"the device {device!r} cannot be used ({fault})")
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


def device_fault(device: str) -> str | None:
    """Why torch cannot compute on this device, if it cannot."""
    try:
        # A GPU for which torch has no kernels can still hold a tensor, so compute with one.
        torch.ones(1, device=device).add(1).item()
    except (AssertionError, RuntimeError) as error:
        return str(error).strip().partition("\n")[0]
    return None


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
