"""The files of an export, and their version."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from negation_parsing import __version__
from negation_parsing.errors import InputError
from negation_parsing.mappings import Affixes
from negation_parsing.text.windows import Framing

# A parser's export keeps the first version, so that every release reads it.
FORMAT_VERSIONS = {"parser": 1, "hybrid": 2}

SETTINGS = "export.json"
TOKENIZER = "tokenizer.json"
ENCODER = "encoder.onnx"
# A hybrid's encoder is its lower layers, and it has these besides.
UPPER = "upper.onnx"
MARKS = "marks.npy"
CUE_SCORER = "cues.onnx"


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
    kind: str = "parser"

    def write(self, folder: Path) -> None:
        header = {
            "format_version": FORMAT_VERSIONS[self.kind],
            "written_by": f"negation_parsing {__version__}",
        }
        settings = asdict(self) | {"framing": self.framing._asdict()}
        (folder / SETTINGS).write_text(json.dumps(header | settings, indent=1) + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Settings":
        stored = json.loads((folder / SETTINGS).read_bytes())
        if stored["format_version"] not in FORMAT_VERSIONS.values():
            raise InputError(
                f"the export has format version {stored['format_version']}, and this release "
                f"reads up to {max(FORMAT_VERSIONS.values())}; upgrade negation_parsing"
            )
        return cls(
            tuple(stored["phenomena"]),
            stored["mapping"],
            Affixes(**stored["affixes"]),
            stored["attach_orphans"],
            stored["pooling"],
            Framing(**stored["framing"]),
            stored["int8"],
            stored.get("kind", "parser"),
        )
