"""The files of an export, and their version."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from negation_parsing import __version__
from negation_parsing.errors import InputError
from negation_parsing.mappings import Affixes
from negation_parsing.text.windows import Framing

FORMAT_VERSION = 1

SETTINGS = "export.json"
TOKENIZER = "tokenizer.json"
ENCODER = "encoder.onnx"
ENCODER_WEIGHTS = "encoder.weights"


def scorer_file(phenomenon: str) -> str:
    return f"{phenomenon}.onnx"


def is_export(path: str | Path) -> bool:
    return Path(path, SETTINGS).is_file()


@dataclass(frozen=True)
class Settings:
    """All that the runtime needs besides the graphs, the tokenizer and the gate."""

    phenomena: tuple[str, ...]
    mapping: str
    affixes: Affixes
    attach_orphans: bool
    pooling: str
    framing: Framing
    int8: str

    def write(self, folder: Path) -> None:
        header = {"format_version": FORMAT_VERSION, "written_by": f"negation_parsing {__version__}"}
        settings = asdict(self) | {"framing": self.framing._asdict()}
        (folder / SETTINGS).write_text(json.dumps(header | settings, indent=1) + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Settings":
        stored = json.loads((folder / SETTINGS).read_bytes())
        if stored["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"the export has format version {stored['format_version']}, and this release "
                f"reads up to {FORMAT_VERSION}; upgrade negation_parsing"
            )
        return cls(
            tuple(stored["phenomena"]),
            stored["mapping"],
            Affixes(**stored["affixes"]),
            stored["attach_orphans"],
            stored["pooling"],
            Framing(**stored["framing"]),
            stored["int8"],
        )
