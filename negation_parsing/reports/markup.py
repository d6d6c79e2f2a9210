"""Making any string safe to show, and the styles and scripts that ship with the package."""

import html
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

# Control characters other than spacing, and the lone surrogates that UTF-8 cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with a visible stand-in, such as ␀, for each character that cannot be shown."""
    return _UNPRINTABLE.sub(
        lambda match: chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd", text
    )


def escape(text: str, quote: bool = True) -> str:
    """`text` for an element's content or, with `quote`, for a quoted attribute too."""
    return html.escape(printable(text), quote)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def readable(name: str) -> str:
    return name.replace("_", " ")


def remark(text: str) -> str:
    """A line that says what is missing or not drawn."""
    return f'<div class="np-remark">{escape(text)}</div>'


def page_head(title: str, style: str, script: str) -> str:
    """Its policy lets the page use this style and this script, and load nothing."""
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)} · negation-parsing</title><style>{style}</style></head>\n"
    )


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


@cache
def asset(name: str) -> str:
    return files("negation_parsing.reports").joinpath(name).read_text(encoding="utf-8")
