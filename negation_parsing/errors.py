"""The one exception that stands for a mistake in what the user gave us."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

_TRAINING_MODULES = ("allennlp", "allennlp_models", "safetensors", "torch", "transformers")
# `install-training` brings these too, though not everything that needs torch needs them.
_COME_WITH_TRAINING = ("_jsonnet", "filelock", "matplotlib", "scipy")
_EXTRA_OF_MODULE = {"onnx": "export", "pyarrow": "parquet", "ray": "ray", "spacy": "spacy"}


class InputError(ValueError):
    """Bad input. The message names the place, such as ``dev.txt:12``, and the cause."""

    def __init__(self, cause: str, location: str = "") -> None:
        super().__init__(f"{location}: {cause}" if location else cause)
        self.cause = cause
        self.location = location

    def at(self, location: str) -> "InputError":
        """The same error, placed at `location` unless it already has a place."""
        return InputError(self.cause, self.location or location)


def missing_extra(module: str, extra: str) -> InputError:
    return InputError(f"this needs {module}; install it, or negation_parsing[{extra}]")


def import_extra(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise missing_extra(module, extra) from None


def require_training(purpose: str = "this") -> None:
    """Refuse to go on without AllenNLP and torch. `purpose` says what needs them."""
    if not all(map(find_spec, _TRAINING_MODULES)):
        raise _missing_training(purpose)


def explain_missing(error: ModuleNotFoundError) -> InputError | None:
    """How to install the module, if it is one that a plain install leaves out."""
    package = (error.name or "").partition(".")[0]
    if package in _TRAINING_MODULES:
        return _missing_training("this")
    if package in _COME_WITH_TRAINING:
        return InputError(f"this needs {package}; run negation-parsing install-training")
    if package in _EXTRA_OF_MODULE:
        return missing_extra(package, _EXTRA_OF_MODULE[package])
    return None


def _missing_training(purpose: str) -> InputError:
    return InputError(f"{purpose} needs AllenNLP and torch; run negation-parsing install-training")
