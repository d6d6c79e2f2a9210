"""Build a model from a recipe: download, train, export, evaluate, and write its card.

It says its cost first. Run it again after a break, and it goes on where it stopped.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from negation_parsing.cli import options
from negation_parsing.errors import InputError, require_training
from negation_parsing.training.recipes import languages, large, packaged, runs
from negation_parsing.training.recipes.build import Build

# Each has a `COST`, and the functions `check` and `run`.
RECIPES: dict[str, Any] = {
    "packaged": packaged,
    "large": large,
    "norwegian": languages.NORWEGIAN,
    "spanish": languages.SPANISH,
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "recipe", metavar="RECIPE", choices=RECIPES, type=str.lower, help=", ".join(RECIPES)
    )
    parser.add_argument(
        "folder", metavar="DIR", nargs="?", type=Path, help="where to work (default: runs/RECIPE)"
    )
    parser.add_argument(
        "--text", metavar="FOLDER", type=Path, help="raw text in .txt files; a subfolder a domain"
    )
    parser.add_argument(
        "--labels", metavar="FILE", type=Path, help="a teacher's labels, in place of training one"
    )
    parser.add_argument(
        "--language",
        metavar="NAME",
        help="for packaged: english, norwegian, spanish, or your own .jsonnet config",
    )
    parser.add_argument("--cost", action="store_true", help="only say what it takes")
    parser.add_argument("--no-download", action="store_true", help="use the corpora as they are")
    parser.add_argument("--cuda-device", metavar="N", type=int, help="train on this GPU")
    parser.add_argument(
        "--overrides", metavar="JSON", default="{}", help="as for allennlp train, for every model"
    )


def run(arguments: Namespace) -> None:
    recipe = RECIPES[arguments.recipe]
    print(recipe.COST, flush=True)
    if arguments.cost:
        return
    if arguments.language and recipe is not packaged:
        raise InputError(f"the {arguments.recipe} recipe takes no --language")
    name = Path(arguments.language).stem if arguments.language else ""
    build = Build(
        arguments.recipe,
        (arguments.folder or Path("runs", f"{arguments.recipe}_{name}".rstrip("_"))).resolve(),
        arguments.text,
        arguments.labels,
        not arguments.no_download,
        arguments.cuda_device,
        options.overrides(arguments.overrides),
        arguments.language,
    )
    recipe.check(build)
    require_training("build-model")
    with runs.lock(build.output):
        recipe.run(build)
