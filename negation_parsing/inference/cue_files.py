"""Files of cues to add or bar: a phrase a line, as people and NegEx write them, or JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from negation_parsing.annotation import FLAGS, NEGATION, SPECULATION
from negation_parsing.common import file_kinds, json_values
from negation_parsing.common.files import decode, split_lines
from negation_parsing.decoding.cue_list import CueList
from negation_parsing.errors import InputError
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH

_NAME = r"([A-Za-z][A-Za-z0-9_ -]{0,39}?)"
_NAMED = re.compile(rf"{_NAME}\s*[:=]\s*(\S.*)")
_HEADING = re.compile(rf"{_NAME}\s*:|\[{_NAME}\]")
_QUOTED = re.compile(r"""["“„«]([^"“”]+)["”“»]|['‘`]((?:[^'’`]|\b['’]\b)+)['’`]""")
_BULLET = re.compile(r"^([-*+–—]\s+|[•◦▪·‣]\s*|\(?[a-z]\)\s+|\(?\d+[.)](?!\d)\s*)(?=\S)")
_COMMENT = re.compile(r"""(^|\s)(#|//)[^"]*$|^#.*|^-{3,}$""")
_HEADER = re.compile(
    r"""(?i)"?((negation[ _])?(cue|phrase|term|trigger|literal|pattern|word|text)s?"""
    r"""|phenomenon|flag|category|type|id)"?(?P<more>\s*[,;\t|].*)?"""
)
_JSON_START = re.compile(r"""\s*(\{|\[\s*["'{\]])""")

_TAGGED = re.compile(r"(.*\S)\s+\[([A-Za-z]{3,5})\]")
# Triggers before and after a finding. A pseudo-trigger only looks like one, and is barred.
_PSEUDO_TAG = "PSEU"
_NEGEX_TAGS = {
    **dict.fromkeys(("PREN", "POST", _PSEUDO_TAG), NEGATION),
    **dict.fromkeys(("PREP", "POSP"), SPECULATION),
}

# As part of a phrase, these would keep it from ever being found.
_NOT_IN_PHRASE = {
    r"[,;\t|]|\w / \w|^\[\w.*\]$": "a list or several columns; write one phrase a line",
    r"""["“”]|^['‘`]""": "a stray quotation mark; delete it",
    r"\w\*|\*\w|\.\*|\\[a-z]": "a wildcard or a pattern; write out each phrase",
    r"\s(PRE[NP]|POS[TP]|PSEU|CONJ)$": "a NegEx tag without its square brackets; add them",
    r"\s[^\s.]+\.$": "a full stop at its end; delete it",
    r"\s[(\[]\w.*[)\]]$|\s--\s": "a remark; begin that with #",
    r"(?i)^-(?!ve|ive|neg|free|less)[a-z]": "a hyphen before its phrase; put a space after it",
}


class _Cue(NamedTuple):
    """`named_at` is the place of the line that gives its phenomenon."""

    phenomenon: str
    phrase: str
    named_at: str
    is_barred: bool = False


class CueFiles(CueList):
    """A cue list that knows which line named each phenomenon."""

    def __init__(self, added_file: str | None, barred_file: str | None) -> None:
        self._first_lines: dict[str, str] = {}
        added: dict[str, list[str]] = {}
        barred: dict[str, list[str]] = {}
        for name, listed in (added_file, added), (barred_file, barred):
            for cue in _read(name) if name else ():
                self._first_lines.setdefault(cue.phenomenon, cue.named_at)
                phrases = barred if cue.is_barred else listed
                phrases.setdefault(cue.phenomenon, []).append(cue.phrase)
        self.phrases = [added, barred]
        super().__init__(added, barred)

    def give_to(self, model: Any, phenomena: Sequence[str], language: Language = ENGLISH) -> None:
        for name, location in self._first_lines.items():
            if name not in phenomena:
                raise InputError(
                    f"this names a phenomenon that the model lacks; it marks {', '.join(phenomena)}"
                    ". Name one of those, or put quotes round a phrase that has a colon",
                    location,
                )
        super().give_to(model, phenomena, language)


def _read(name: str) -> Iterator[_Cue]:
    content = Path(name).read_bytes()
    file_kinds.refuse_unreadable(content, name)
    if file_kinds.is_parquet(content):
        raise InputError("this is a Parquet table; save its phrases as plain text", name)
    text = decode(content, name)
    if "\0" in text:
        raise InputError("this is not UTF-8 text; save it as UTF-8", f"{name}:1")
    return _cues_in_json(text, name) if _JSON_START.match(text) else _cues_in_lines(text, name)


def _cues_in_json(text: str, name: str) -> Iterator[_Cue]:
    """What `load` takes as ``cues``: a list of phrases, or such lists by phenomenon."""
    try:
        # An object becomes a tuple of pairs, so that a repeated name loses no list.
        content = json.loads(text, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise InputError(json_values.syntax_fault(error), f"{name}:{error.lineno}") from None
    except (RecursionError, ValueError):
        content = None
    for label, phrases in content if isinstance(content, tuple) else [(NEGATION, content)]:
        line = text.count("\n", 0, max(text.find(f'"{label}"'), 0)) + 1
        location = f"{name}:{line}"
        are_strings = isinstance(phrases, list) and all(isinstance(each, str) for each in phrases)
        if not are_strings or not re.fullmatch(_NAME, label):
            raise InputError(
                'cues in JSON are a list of phrases, or such lists by name: {"negation": ["nil"]}',
                location,
            )
        for phrase in phrases:
            yield _Cue(_phenomenon(label), _checked(phrase, location), location)


def _cues_in_lines(text: str, name: str) -> Iterator[_Cue]:
    """A phenomenon's name on a line of its own holds for the lines up to the next such name."""
    phenomenon, heading_at, is_first = NEGATION, "", True
    unused_heading = ""
    # A phenomenon's name, bare or as a comment, and its place.
    title = titled_at = ""
    for number, written in enumerate(split_lines(text), 1):
        location = f"{name}:{number}"
        line = _COMMENT.sub("", written.lstrip("\ufeff").strip()).strip()
        line = _BULLET.sub("", re.sub(r"[\s,;]+$", "", line))
        if (named := _phenomenon(written.strip("\ufeff#*/ \t"))) in FLAGS.values():
            title, titled_at = named, location
        if not line:
            continue
        if is_first and (header := _HEADER.fullmatch(line)):
            if header["more"]:
                raise InputError(
                    "this is the header of a table; write a phrase a line, or phenomenon: phrase",
                    location,
                )
        elif heading := _HEADING.fullmatch(line):
            if unused_heading:
                break
            phenomenon = _phenomenon(heading[1] or heading[2])
            heading_at = unused_heading = location
            title = ""
        else:
            is_plain = not (_NAMED.fullmatch(line.strip('"')) or _TAGGED.fullmatch(line))
            if title not in ("", phenomenon) and titled_at != location and is_plain:
                raise InputError(
                    f"if this is a heading, write it as {title}: with a colon; "
                    "if it is a phrase, put quotes round it",
                    titled_at,
                )
            yield _cue(line, location, phenomenon, heading_at or location)
            unused_heading = ""
        is_first = False
    if unused_heading:
        raise InputError(
            "no phrase follows this heading; delete it, or put quotes round it if it is a phrase",
            unused_heading,
        )


def _cue(line: str, location: str, phenomenon: str, named_at: str) -> _Cue:
    """`phenomenon` holds unless the line gives its own."""
    if tagged := _TAGGED.fullmatch(line):
        tag = tagged[2].upper()
        if tag not in _NEGEX_TAGS:
            fault = "NegEx's [CONJ] ends a scope, which the model finds itself; delete such lines"
            known = f"this tag is none of NegEx's {', '.join(_NEGEX_TAGS)}; delete it"
            raise InputError(fault if tag == "CONJ" else known, location)
        return _Cue(_NEGEX_TAGS[tag], _phrase(tagged[1], location), location, tag == _PSEUDO_TAG)
    # A spreadsheet may have put quotes round the whole line.
    in_quotes = _NAMED.fullmatch(_unquoted(line) or "")
    if in_quotes and _phenomenon(in_quotes[1]) in FLAGS.values():
        line = in_quotes[0]
    if named := _NAMED.fullmatch(line):
        return _Cue(_phenomenon(named[1]), _phrase(named[2], location), location)
    return _Cue(phenomenon, _phrase(line, location), named_at)


def _phenomenon(label: str) -> str:
    name = re.sub("[ -]", "_", label.strip().lower()).removesuffix("_cues")
    return FLAGS.get(name, name)


def _unquoted(text: str) -> str | None:
    quoted = _QUOTED.fullmatch(text)
    return (quoted[1] or quoted[2]) if quoted else None


def _phrase(written: str, location: str) -> str:
    """What is in quotes is taken as it is."""
    if quoted := _unquoted(written):
        return _checked(quoted, location)
    for pattern, fault in _NOT_IN_PHRASE.items():
        if re.search(pattern, written):
            raise InputError(
                f"this line has {fault}, or put quotes round a phrase that is meant so", location
            )
    return _checked(written, location)


def _checked(phrase: str, location: str) -> str:
    try:
        CueList([phrase])
    except InputError as error:
        raise error.at(location) from None
    return phrase.strip()
