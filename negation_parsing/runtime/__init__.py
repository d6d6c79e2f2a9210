"""Runs an export on ONNX Runtime, with neither torch nor AllenNLP, and holds the models."""

from pathlib import Path

from negation_parsing.errors import InputError
from negation_parsing.text.languages import language_of_code

PACKAGED_MODELS = {
    name: Path(__file__).with_name(name) for name in ("english", "norwegian", "spanish")
}
PACKAGED_MODEL = PACKAGED_MODELS["english"]


def packaged_language(language: str | None) -> str:
    """The name of a packaged model's language, from that name or its code. None is English."""
    name = language_of_code(str(language or "english").lower())
    if name not in PACKAGED_MODELS:
        raise InputError(
            f"there is no packaged model for {language!r:.40}; choose from "
            f"{', '.join(PACKAGED_MODELS)}, or name a model of your own"
        )
    return name


def packaged_model(language: str | None) -> Path:
    return PACKAGED_MODELS[packaged_language(language)]
