"""Getting a Hugging Face encoder on both the current and the classic stack."""

import os
from pathlib import Path
from typing import Any

import huggingface_hub
import safetensors.torch
import transformers
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.models.auto.tokenization_auto import get_tokenizer_config

from negation_parsing.errors import InputError

# The hub's download client, hf_xet, otherwise reports on each transfer.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

_SAFETENSORS = "model.safetensors"
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
_TOKENIZER_AND_CONFIG = ["*.json", "*.txt", "*.model"]


def fetch_without_weights(model_name: str) -> Path:
    """A local folder with the model's config and tokenizer."""
    return _local_folder(model_name)


def fetch(model_name: str) -> Path:
    """A local folder with the whole model."""
    for weights in _WEIGHTS:
        folder = _local_folder(model_name, weights)
        if any(folder.glob(weights)):
            return folder
    raise InputError("this model has no PyTorch weights", model_name)


def _local_folder(model_name: str, *weights: str) -> Path:
    if Path(model_name).is_dir():
        return Path(model_name)
    # Old transformers cannot download from today's hub itself.
    try:
        folder = huggingface_hub.snapshot_download(
            model_name, allow_patterns=[*_TOKENIZER_AND_CONFIG, *weights], ignore_patterns=["*/*"]
        )
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"this is no folder, and the Hugging Face hub did not supply it ({cause})", model_name
        ) from None
    return Path(folder)


def load_config(folder: Path) -> Any:
    try:
        config = AutoConfig.from_pretrained(str(folder), trust_remote_code=False)
    except (KeyError, OSError, ValueError) as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(
            f"transformers {transformers.__version__} cannot read this encoder's config ({cause})",
            str(folder),
        ) from None
    if hasattr(config, "reference_compile"):
        # ModernBERT would compile itself on a GPU, which needs a C compiler.
        config.reference_compile = False
    return config


def load_tokenizer(folder: Path, lower_case: bool | None = None) -> Any:
    tokenizer = _read_tokenizer(folder)
    if lower_case is None and _is_cased_but_does_not_say(tokenizer, folder):
        lower_case = False
    if lower_case is None or lower_case == getattr(tokenizer, "do_lower_case", False):
        return tokenizer
    if not hasattr(tokenizer, "do_lower_case"):
        raise InputError("lower_case is set, and this tokenizer cannot lower-case", str(folder))
    return _read_tokenizer(folder, do_lower_case=lower_case)


def _read_tokenizer(folder: Path, **settings: Any) -> Any:
    # Words arrive one by one, and byte-level tokenizers must see each after a space.
    try:
        tokenizer = AutoTokenizer.from_pretrained(
            str(folder), add_prefix_space=True, trust_remote_code=False, **settings
        )
    except Exception as error:  # The tokenizers library raises nothing narrower.
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"the tokenizer cannot be loaded ({cause})", str(folder)) from None
    if not tokenizer.is_fast:
        raise InputError("this encoder has no fast tokenizer", str(folder))
    return tokenizer


def _is_cased_but_does_not_say(tokenizer: Any, folder: Path) -> bool:
    """Whether the vocabulary has capitals, but the tokenizer lower-cases by default: BioBERT."""
    if not getattr(tokenizer, "do_lower_case", False):
        return False
    if "do_lower_case" in get_tokenizer_config(str(folder)):
        return False
    words = (piece for piece in tokenizer.get_vocab() if piece.isalpha() and len(piece) > 1)
    return any(word != word.lower() for word in words)


def load_transformer(folder: Path, load_weights: bool, settings: dict[str, Any]) -> Any:
    config = load_config(folder)
    config.update(settings)
    if not load_weights:
        transformer = AutoModel.from_config(config, trust_remote_code=False)
    elif (folder / _SAFETENSORS).exists():
        # Old transformers cannot read safetensors itself.
        weights = safetensors.torch.load_file(str(folder / _SAFETENSORS))
        transformer = AutoModel.from_pretrained(None, config=config, state_dict=weights)
    else:
        transformer = AutoModel.from_pretrained(str(folder), config=config)
    if hasattr(transformer, "pooler"):
        transformer.pooler = None
    return transformer.float().train()
