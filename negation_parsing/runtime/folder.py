"""The files of an export, and their version."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from negation_parsing import __version__
from negation_parsing.annotation import check_phenomenon
from negation_parsing.errors import InputError
from negation_parsing.mappings import Affixes
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH, from_stored
from negation_parsing.text.windows import Framing

# Version 2 adds the hybrid, 3 targets and further phenomena, 4 the language, and 5 the BiLSTM.
FORMAT_VERSION = 5

SETTINGS = "export.json"
TOKENIZER = "tokenizer.json"
ENCODER = "encoder.onnx"
# A hybrid's encoder is its lower layers, and it has these besides.
UPPER = "upper.onnx"
MARKS = "marks.npy"
CUE_SCORER = "cues.onnx"

_OUT_OF_MEMORY = re.compile(r"(?i)bad_alloc|allocate|out of memory|failed to map|mmap failed")


def scorer_file(phenomenon: str) -> str:
    return f"{phenomenon}.onnx"


def is_export(path: str | Path) -> bool:
    return Path(path, SETTINGS).is_file()


def write_header(folder: Path, settings: dict[str, Any]) -> None:
    header = {"format_version": FORMAT_VERSION, "written_by": f"negation_parsing {__version__}"}
    (folder / SETTINGS).write_text(json.dumps(header | settings, indent=1) + "\n", "utf-8")


def read_header(folder: Path) -> dict[str, Any]:
    """An export's settings, once their version is checked."""
    stored = json.loads((folder / SETTINGS).read_bytes())
    if stored["format_version"] not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"the export has format version {stored['format_version']}, and this release "
            f"reads up to {FORMAT_VERSION}; upgrade negation_parsing"
        )
    return {"kind": "parser"} | stored


@contextmanager
def opening(folder: str | Path) -> Iterator[None]:
    """Turns the errors of loading an export into one that names it, and the true cause."""
    try:
        yield
    except InputError as error:
        raise error.at(str(folder)) from None
    except Exception as error:  # The errors of ONNX Runtime and tokenizers have no narrower base.
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
        if isinstance(error, MemoryError) or _OUT_OF_MEMORY.search(cause):
            raise InputError("there is not enough memory to load this model", str(folder)) from None
        if isinstance(error, PermissionError | ImportError):
            raise
        raise InputError(f"this export is damaged ({cause})", str(folder)) from None


@dataclass(frozen=True)
class Settings:
    """What a sentence model's runtime needs besides the graphs, the tokenizer and the gate."""

    phenomena: tuple[str, ...]
    mapping: str
    affixes: Affixes
    pooling: str
    framing: Framing
    int8: str
    kind: str = "parser"
    attach_orphans: bool = False
    targets: bool = False
    language: Language = ENGLISH

    def write(self, folder: Path) -> None:
        settings = asdict(self)
        settings |= {"framing": self.framing._asdict(), "language": self.language.as_data()}
        write_header(folder, settings)

    @classmethod
    def read(cls, folder: Path) -> "Settings":
        stored = read_header(folder)
        return cls(
            tuple(map(check_phenomenon, stored["phenomena"])),
            stored["mapping"],
            Affixes(**stored["affixes"]),
            stored["pooling"],
            Framing(**stored["framing"]),
            stored["int8"],
            stored["kind"],
            stored["attach_orphans"],
            stored.get("targets", False),
            from_stored(stored.get("language")),
        )
