"""Reading an export's tokenizer, with any version of the library."""

from pathlib import Path

from tokenizers import Tokenizer

from negation_parsing.runtime.folder import TOKENIZER

# The classic stack's version knows this setting only by its older name. Later ones take both.
_SETTING, _OLDER_NAME = '"prepend_scheme": "always"', '"add_prefix_space": true'


def read_tokenizer(folder: Path) -> Tokenizer:
    stored = (folder / TOKENIZER).read_text("utf-8")
    if _OLDER_NAME not in stored:
        stored = stored.replace(_SETTING, f"{_SETTING}, {_OLDER_NAME}")
    return Tokenizer.from_str(stored)
