"""The files of an export, and their version."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from negation_parsing import __version__
from negation_parsing.annotation import check_phenomenon
from negation_parsing.errors import InputError
from negation_parsing.mappings import Affixes
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH, from_stored
from negation_parsing.text.windows import Framing

# Version 2 adds the hybrid, 3 targets and further phenomena, and 4 the language.
FORMAT_VERSION = 4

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
    pooling: str
    framing: Framing
    int8: str
    kind: str = "parser"
    attach_orphans: bool = False
    targets: bool = False
    language: Language = ENGLISH

    def write(self, folder: Path) -> None:
        header = {
            "format_version": FORMAT_VERSION,
            "written_by": f"negation_parsing {__version__}",
        }
        settings = asdict(self)
        settings |= {"framing": self.framing._asdict(), "language": self.language.as_data()}
        (folder / SETTINGS).write_text(json.dumps(header | settings, indent=1) + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Settings":
        stored = json.loads((folder / SETTINGS).read_bytes())
        if stored["format_version"] not in range(1, FORMAT_VERSION + 1):
            raise InputError(
                f"the export has format version {stored['format_version']}, and this release "
                f"reads up to {FORMAT_VERSION}; upgrade negation_parsing"
            )
        return cls(
            tuple(map(check_phenomenon, stored["phenomena"])),
            stored["mapping"],
            Affixes(**stored["affixes"]),
            stored["pooling"],
            Framing(**stored["framing"]),
            stored["int8"],
            stored.get("kind", "parser"),
            stored["attach_orphans"],
            stored.get("targets", False),
            from_stored(stored.get("language")),
        )
