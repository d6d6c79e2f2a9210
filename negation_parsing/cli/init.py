"""Copy the training configs and the sample corpus into a folder, to train outside a checkout."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

import negation_parsing
from negation_parsing.cli import note
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_folder

_FOLDERS = ("training_configs", "fixtures")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", nargs="?", default=".", type=Path)


def run(arguments: Namespace) -> None:
    package = Path(negation_parsing.__file__).parent
    # A wheel holds the folders inside the package, and a checkout beside it.
    home = package if (package / _FOLDERS[0]).is_dir() else package.parent
    targets = [arguments.folder / name for name in _FOLDERS]
    for target in targets:
        if target.exists():
            raise InputError("this already exists; name another folder", str(target))
    for target in targets:
        with atomic_folder(target) as staged:
            shutil.copytree(home / target.name, staged, dirs_exist_ok=True)
    note(
        f"now try: allennlp train {targets[0] / 'quickstart.jsonnet'} -s runs/quickstart "
        "--include-package negation_parsing"
    )
