"""Loading an AllenNLP archive without running anything that it names."""

from pathlib import Path

import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.models import Model

from negation_parsing.errors import InputError
from negation_parsing.models.archives import extraction
from negation_parsing.models.archives.settings import Settings, refuse_imports, stored_in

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


def _model_settings(folder: Path) -> Settings:
    settings = stored_in(folder)
    # Set to None, since a missing key would be inherited again.
    settings |= {key: None for key in _TRAINING_ONLY_KEYS if key in settings}
    refuse_imports(settings)
    return settings
