"""What the names of brat's entity and relation types mean."""

import json
import re
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path

from negation_parsing.annotation import PHENOMENA, TARGET, check_phenomenon
from negation_parsing.common.files import expand_folders, read_text
from negation_parsing.errors import InputError

PARTS = ("scope", "event", TARGET)
# What a link between two cues can mean.
SAME_CUE, SAME_SCOPE = "same_cue", "same_scope"
IGNORE = "ignore"
RESERVED = (*PARTS, SAME_CUE, SAME_SCOPE, IGNORE)
HOW_TO_MAP = "say what it means with --brat-types, or a reader's brat_types"

BratTypes = Mapping[str, str] | str | Path | None
"""Each type name's meaning: a dictionary, ``NAME=MEANING,...``, or a JSON file with an object."""

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_TELLING_WORD = re.compile(r"neg|negations?|spec|specul.*|(neg|spec|negation)?(cue|[sx]cope)s?")
_SIMILARITY = 0.85


def parse_types(given: BratTypes) -> dict[str, str]:
    """The user's meanings, checked, with names and meanings in small letters."""
    if given is None:
        return {}
    if isinstance(given, Mapping):
        pairs = list(given.items())
    elif "=" in str(given) and isinstance(given, str):
        pairs = [pair.partition("=")[::2] for pair in given.split(",") if pair.strip()]
    else:
        pairs = _pairs_in_file(Path(expand_folders(given)))
    meanings: dict[str, str] = {}
    for name, meaning in pairs:
        try:
            meaning = check_phenomenon(meaning.strip().lower() if type(meaning) is str else meaning)
        except InputError:
            raise InputError(
                f"the brat type {name!r} cannot mean {meaning!r:.60}; give it a phenomenon's name, "
                f"such as negation, or one of {', '.join(RESERVED)}"
            ) from None
        if meanings.setdefault(name.strip().lower(), meaning) != meaning:
            raise InputError(f"the brat type {name!r} is given two meanings")
    return meanings


def _pairs_in_file(path: Path) -> list[tuple[str, str]]:
    expected = 'expected NAME=MEANING,... or a JSON file such as {"NegCue": "negation"}'
    if not path.is_file():
        raise InputError(f"no such file of brat types; {expected}", str(path))
    text = read_text(path)
    try:
        # An object becomes a tuple of pairs, so that a repeated name is seen.
        content = json.loads(text, object_pairs_hook=tuple)
    except (RecursionError, ValueError) as error:
        location = f"{path}:{getattr(error, 'lineno', 1)}"
        raise InputError(f"invalid JSON; {expected}", location) from None
    if not isinstance(content, tuple):
        raise InputError(expected, str(path))
    return list(content)


class TypeNames:
    """Our own type names, one for each of `phenomena`, and the user's, which take precedence."""

    def __init__(self, users: Mapping[str, str], phenomena: Iterable[str]) -> None:
        self._users = users
        self._entities = {name: name for name in (*PHENOMENA, *phenomena, *PARTS)} | dict(users)

    def of_entity(self, name: str, location: str) -> str:
        """A phenomenon, one of `PARTS`, or `IGNORE`."""
        meaning = self._entities.get(name.lower())
        if meaning is None and _resembles_ours(name):
            raise InputError(
                f"the entity type {name!r} looks like one of Negation, Speculation, Scope and "
                f"Event; spell it so, or {HOW_TO_MAP}",
                location,
            )
        return IGNORE if meaning is None or meaning in (SAME_CUE, SAME_SCOPE) else meaning

    def of_link(self, name: str) -> str | None:
        """One of `RESERVED`, or None if the types of the linked entities are to say."""
        # brat numbers the repeats of an event's role, as in Scope2.
        meaning = self._users.get(name.lower()) or self._users.get(
            re.sub(r"\d+$", "", name.lower())
        )
        return meaning if meaning in RESERVED else None


@lru_cache(maxsize=1024)
def _resembles_ours(name: str) -> bool:
    """True of NegCue and Negaton, but not of Negative_regulation or Microscope."""
    if any(_TELLING_WORD.fullmatch(word.lower()) for word in _WORD.findall(name)):
        return True
    return any(_is_misspelling(name.lower(), ours) for ours in (*PHENOMENA, "scope", "event"))


def _is_misspelling(name: str, ours: str) -> bool:
    if abs(len(name) - len(ours)) > 1:
        return False
    return sorted(name) == sorted(ours) or SequenceMatcher(None, name, ours).ratio() >= _SIMILARITY
