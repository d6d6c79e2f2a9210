"""Where the files that travel with the package lie."""

from pathlib import Path

RECIPE_DATA = Path(__file__).with_name("data")


def shipped_folder(name: str) -> Path:
    """A wheel holds the configs and fixtures inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name
