"""Opening an archive without trusting it."""

import gzip
import pickle
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

import torch

from negation_parsing.errors import InputError

MAX_BYTES = 16 << 30
MAX_MEMBERS = 1000

_WEIGHTS_NAMES = ("weights.th", "best.th")


@contextmanager
def extracted(archive: str | Path) -> Iterator[Path]:
    """A folder with the archive's files. A training run's folder is used as it is."""
    path = Path(archive)
    if not path.exists():
        raise InputError("no such model archive or folder", str(path))
    if path.is_dir():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        try:
            _extract(path, Path(folder))
        except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(
                f"this is not a whole model archive; it may be truncated ({error})", str(path)
            ) from None
        yield Path(folder)


def _extract(path: Path, folder: Path) -> None:
    size = 0
    with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
        for count, member in enumerate(archive, 1):
            size += member.size
            if size > MAX_BYTES or count > MAX_MEMBERS:
                raise InputError(
                    f"an archive may hold {MAX_BYTES >> 30} GiB in {MAX_MEMBERS} files", str(path)
                )
            # Windows's rules cover both kinds of separator, and drives.
            name = PureWindowsPath(member.name)
            if name.anchor or ".." in name.parts or not (member.isfile() or member.isdir()):
                raise InputError(
                    f"refusing the member {member.name!r}, which is not a plain file inside the "
                    "archive",
                    str(path),
                )
            if content := archive.extractfile(member):
                target = folder.joinpath(*name.parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    shutil.copyfileobj(content, file)
        # gzip verifies its checksum only at the very end.
        while stream.read(1 << 20):
            pass


def weights_file(folder: Path) -> Path:
    for name in _WEIGHTS_NAMES:
        if (folder / name).is_file():
            return folder / name
    raise InputError(f"this is not a trained model: it has no {_WEIGHTS_NAMES[0]}")


def read_weights(path: str | Path) -> dict[str, torch.Tensor]:
    """A state dict. From torch 1.13 on, anything but tensors is refused unread."""
    only_tensors = {"weights_only": True} if torch.__version__ >= "1.13" else {}
    try:
        weights = torch.load(path, map_location="cpu", **only_tensors)
    except (pickle.UnpicklingError, RuntimeError, EOFError):
        weights = None
    if not isinstance(weights, dict) or not all(map(torch.is_tensor, weights.values())):
        raise InputError("the weights are damaged, or hold something other than tensors")
    return weights
