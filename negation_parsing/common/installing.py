"""What an install holds besides its modules, and adding packages to its environment."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from negation_parsing.errors import InputError


def shipped_folder(name: str) -> Path:
    """``fixtures``, ``requirements`` or ``training_configs``."""
    package = Path(__file__).parents[1]
    # A wheel holds the folders inside the package, and a checkout beside it.
    return package / name if (package / name).is_dir() else package.parent / name


def pip_install(arguments: Sequence[str], variables: Mapping[str, str] | None = None) -> None:
    """Run the pip of this environment, with `variables` added to its own."""
    if not find_spec("pip"):
        raise InputError(f"this environment has no pip; run {sys.executable} -m ensurepip")
    command = [sys.executable, "-m", "pip", "install", *arguments]
    if subprocess.run(command, env={**os.environ, **(variables or {})}).returncode:
        raise InputError("pip failed, and says why above; mend that and run this again")
