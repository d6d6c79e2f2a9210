"""Copy the training configs and the sample corpus into a folder, to train outside a checkout."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from negation_parsing.cli import note
from negation_parsing.common.files import atomic_folder
from negation_parsing.common.installing import shipped_folder
from negation_parsing.errors import InputError, require_training

_FOLDERS = ("training_configs", "fixtures")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", nargs="?", default=".", type=Path)


def run(arguments: Namespace) -> None:
    targets = [arguments.folder / name for name in _FOLDERS]
    for target in targets:
        if target.exists():
            raise InputError("this already exists; name another folder", str(target))
    for target in targets:
        with atomic_folder(target) as staged:
            shutil.copytree(shipped_folder(target.name), staged, dirs_exist_ok=True)
    note(f"wrote {' and '.join(map(str, targets))}")
    try:
        require_training("training")
    except InputError as error:
        note(str(error))
    note(
        f"to train, try: allennlp train {targets[0] / 'quickstart.jsonnet'} -s runs/quickstart "
        "--include-package negation_parsing"
    )
