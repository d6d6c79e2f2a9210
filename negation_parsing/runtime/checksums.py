"""The checksums of an export's files. Damaged weights would otherwise give wrong answers."""

from pathlib import Path

from negation_parsing.common.files import digest_of
from negation_parsing.errors import InputError

# In the format of the `sha256sum` program.
FILE = "SHA256SUMS"


def write_checksums(folder: Path) -> None:
    paths = sorted(path for path in folder.iterdir() if not _is_paperwork(path.name))
    lines = "".join(f"{digest_of(path)}  {path.name}\n" for path in paths)
    (folder / FILE).write_bytes(lines.encode())


def _is_paperwork(name: str) -> bool:
    """A card or a notice may be reworded."""
    return name in (FILE, "scores.json") or name.endswith((".md", ".txt"))


def verify_checksums(folder: Path) -> None:
    """An export without checksums passes, since older ones have none."""
    if not (folder / FILE).is_file():
        return
    for line in (folder / FILE).read_text("utf-8").splitlines():
        digest, name = line.split(maxsplit=1)
        path = folder / Path(name).name
        if not path.is_file():
            raise InputError(f"this export is damaged: {name} is missing")
        if digest_of(path) != digest:
            raise InputError(f"this export is damaged: {name} does not match its checksum")
