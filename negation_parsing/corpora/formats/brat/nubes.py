"""NUBes and IULA+: brat folders with their own type names, and a Spanish sentence a line."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from negation_parsing.annotation import NEGATION, SPECULATION, Sentence, Source
from negation_parsing.common.files import read_text
from negation_parsing.corpora.formats.brat.type_names import SAME_SCOPE, parse_types
from negation_parsing.text import sentences_of
from negation_parsing.text.languages import load_language

_CUE_TYPES = {
    "NegSynMarker": NEGATION,
    "NegLexMarker": NEGATION,
    "NegMorMarker": NEGATION,
    "UncertSynMarker": SPECULATION,
    "UncertLexMarker": SPECULATION,
}
# The two parts of a cue such as "sin ... aparente" stay two cues, as they are in NeRUBioS.
TYPES = parse_types(_CUE_TYPES | {"Scope": "scope", "DiscScope": "scope", "DiscMarker": SAME_SCOPE})

_CUE_LINE = re.compile(rf"^\s*T\d+\s+({'|'.join(_CUE_TYPES)})\s", re.MULTILINE | re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]+")


def uses_its_types(paths: Iterable[Path]) -> bool:
    """Whether any of these brat documents has one of the corpus's cues."""
    return any(_CUE_LINE.search(read_text(path.with_suffix(".ann"))) for path in paths)


def sentences_by_line(source: Source) -> Iterator[Sentence]:
    spanish = load_language("spanish")
    for line in _LINE.finditer(source.text):
        for alone in sentences_of(Source(line[0]), split=False, bounded=False, language=spanish):
            starts = tuple(line.start() + start for start in alone.starts)
            yield Sentence(alone.tokens, annotation={}, source=source, starts=starts)
