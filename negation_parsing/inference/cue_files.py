"""Files of cues to add or bar: a phrase a line, or ``phenomenon: phrase``."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from negation_parsing.annotation import FLAGS, NEGATION
from negation_parsing.common.files import decode, split_lines
from negation_parsing.decoding.cue_list import CueList
from negation_parsing.errors import InputError
from negation_parsing.inference.tables import kinds
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH

_NAMED = re.compile(r"([A-Za-z][A-Za-z0-9_ -]*?)\s*:\s*(\S.*)")


class CueFiles(CueList):
    """A cue list that knows which line named each phenomenon."""

    def __init__(self, added_file: str | None, barred_file: str | None) -> None:
        self._first_lines: dict[str, str] = {}
        self.phrases = [self._read(added_file), self._read(barred_file)]
        super().__init__(*self.phrases)

    def give_to(self, model: Any, phenomena: Sequence[str], language: Language = ENGLISH) -> None:
        for name, location in self._first_lines.items():
            if name not in phenomena:
                raise InputError(
                    f"this is a cue for {name}, but the model marks {', '.join(phenomena)}; "
                    "begin the line with one of those and a colon",
                    location,
                )
        super().give_to(model, phenomena, language)

    def _read(self, name: str | None) -> dict[str, list[str]]:
        phrases = defaultdict(list)
        for number, line in enumerate(_lines_of(name) if name else (), 1):
            phrase, phenomenon = line.strip(), NEGATION
            if not phrase or phrase.startswith("#"):
                continue
            if named := _NAMED.fullmatch(phrase):
                label, phrase = re.sub("[ -]", "_", named[1].lower()), named[2]
                phenomenon = FLAGS.get(label, label)
            try:
                if "\0" in phrase:
                    raise InputError("this is not UTF-8 text; save it as UTF-8")
                CueList({phenomenon: [phrase]})
            except InputError as error:
                raise error.at(f"{name}:{number}") from None
            self._first_lines.setdefault(phenomenon, f"{name}:{number}")
            phrases[phenomenon].append(phrase)
        return dict(phrases)


def _lines_of(name: str) -> list[str]:
    content = Path(name).read_bytes()
    kinds.refuse_unreadable(content[: kinds.HEAD_BYTES], name)
    if kinds.is_parquet(content):
        raise InputError("this is a Parquet table; save its phrases as plain text", name)
    return split_lines(decode(content, name))
