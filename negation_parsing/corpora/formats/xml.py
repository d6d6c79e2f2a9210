"""Parsing that the two XML formats share. It loads no DTD and no entity."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from negation_parsing.annotation import PHENOMENA
from negation_parsing.common.files import read_bytes
from negation_parsing.errors import InputError

if TYPE_CHECKING:
    from lxml import etree

    Element = etree._Element

_TAG = re.compile(r"<([A-Za-z][\w.-]*)")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def root_tag(head: str) -> str:
    """The first tag of a file that begins with `head`, in small letters. Empty unless it is XML."""
    match = _TAG.search(_COMMENT.sub("", head)) if head.startswith("<") else None
    return match[1].lower() if match else ""


def parse(path: Path) -> Element:
    from lxml import etree  # Recognising a format must not wait for this import.

    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(read_bytes(path), parser)
    except etree.XMLSyntaxError as error:
        # The library's own message quotes the file.
        fault = parser.error_log[0].type_name.split("ERR_")[-1].replace("_", " ").lower()
        line, column = error.position
        raise InputError(f"invalid XML at column {column}: {fault}", f"{path}:{line}") from None
    for entity in root.iter(etree.Entity):
        parent = entity.getparent()
        assert parent is not None
        raise InputError(
            f"the entity {entity.text} is not loaded; write its text in its place",
            locate(path, parent),
        )
    # Tags in another letter case would otherwise go unseen.
    for element in root.iter():
        element.tag = element.tag.lower()
    return root


def locate(path: Path, element: Element) -> str:
    return f"{path}:{element.sourceline}"


def attribute(path: Path, element: Element, name: str) -> str:
    for key, value in element.items():
        if key.lower() == name.lower():
            return str(value).strip()
    raise InputError(f"<{element.tag}> has no {name} attribute", locate(path, element))


def phenomenon_of(path: Path, cue: Element) -> str:
    kind = attribute(path, cue, "type")
    if kind.lower() not in PHENOMENA:
        raise InputError("a cue's type must be negation or speculation", locate(path, cue))
    return kind.lower()


def check_tags(path: Path, sentence: Element, known: set[str]) -> None:
    """Refuse an unknown element in a sentence: a misspelt scope must not read as none."""
    for element in sentence.iterdescendants():
        if element.tag not in known:
            raise InputError(
                f"unexpected <{element.tag}> in a sentence; expected {', '.join(sorted(known))}",
                locate(path, element),
            )
