"""Getting a Hugging Face encoder on both the current and the classic stack."""

from pathlib import Path
from typing import Any

import huggingface_hub
import safetensors.torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from negation_parsing.errors import InputError

_SAFETENSORS = "model.safetensors"
_TOKENIZER_AND_CONFIG = ["*.json", "*.txt", "*.model"]


def fetch(model_name: str) -> Path:
    """A local folder with the model. Old transformers cannot download from today's hub."""
    if Path(model_name).is_dir():
        return Path(model_name)
    for weights in "model*.safetensors", "pytorch_model*.bin":
        try:
            folder = Path(
                huggingface_hub.snapshot_download(
                    model_name,
                    allow_patterns=[*_TOKENIZER_AND_CONFIG, weights],
                    ignore_patterns=["*/*"],
                )
            )
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(
                f"this is no folder, and the Hugging Face hub did not supply it ({cause})",
                model_name,
            ) from None
        if any(folder.glob(weights)):
            return folder
    raise InputError("this model has no PyTorch weights", model_name)


def load_tokenizer(folder: Path) -> Any:
    # Words arrive one by one, and byte-level tokenizers must see each after a space.
    try:
        tokenizer = AutoTokenizer.from_pretrained(
            str(folder), add_prefix_space=True, trust_remote_code=False
        )
    except Exception as error:  # The tokenizers library raises nothing narrower.
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"the tokenizer cannot be loaded ({cause})", str(folder)) from None
    if not tokenizer.is_fast:
        raise InputError("this encoder has no fast tokenizer", str(folder))
    return tokenizer


def load_transformer(folder: Path, load_weights: bool, settings: dict[str, Any]) -> Any:
    config = AutoConfig.from_pretrained(str(folder), trust_remote_code=False)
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
