"""Documents composed from labelled sentences and a grammar of layouts, from which a model learns
headings, lists, forms and dialogue."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from negation_parsing.annotation import FLAGS, NEGATION
from negation_parsing.common.files import read_text, split_lines
from negation_parsing.training.recipes import RECIPE_DATA
from negation_parsing.training.recipes.labelled_text import LabelledText, joined
from negation_parsing.training.recipes.markup import parse_markup

_REFERENCE = re.compile(r"([$@%^])\((\w+)\)|!\((\w+)=(\w+)\)")
_PHRASE = re.compile(r"[A-Za-z][A-Za-z'-]+( [A-Za-z][A-Za-z'-]+){0,3}")
_NO_FINDING = re.compile(
    r"(?i)\b(evidence|signs?|history|other|further|change|new|any|his|her|the|to|be|been|had|was|"
    r"free|negative|significant|prior|previous|old|non|no|not|without|possible|family)\b"
)
_FINDING_CUES = {"no", "denies", "denied", "without", "nil", "negative"}
_SPACE = re.compile(" ")
_FINAL_STOP = re.compile(r"(?<=[a-z])\.(?=\n|$)")


def read_grammar() -> dict[str, list[str]]:
    """Each rule's alternatives. The file explains its own notation."""
    rules: dict[str, list[str]] = {}
    for line in split_lines(read_text(RECIPE_DATA / "layouts.txt")):
        if line.startswith("= "):
            alternatives = rules.setdefault(line[2:], [])
        elif line and not line.startswith("# "):
            alternatives += [unescaped(each) for each in line.split(" ¦ ")]
    return rules


def unescaped(line: str) -> str:
    return line.replace(r"\n", "\n").replace(r"\t", "\t").replace(r"\s", " ").replace(r"\0", "")


class Composer:
    """`sentences` fill some sections. `clinical` texts give the grammar findings and diagnoses."""

    def __init__(
        self,
        sentences: Sequence[LabelledText],
        clinical: Sequence[LabelledText],
        draw: random.Random,
    ) -> None:
        self._sentences, self._draw = sentences, draw
        self._rules = read_grammar()
        self._rules["finding"] += _phrases(clinical, [NEGATION], _FINDING_CUES)
        self._rules["diagnosis"] += _phrases(clinical, [FLAGS["historical"], FLAGS["uncertain"]])
        self._kept: dict[str, str] = {}
        self._heading_case = _HEADING_CASES[0]

    def document(self) -> LabelledText:
        draw = self._draw
        self._kept = {}
        self._heading_case = draw.choice(_HEADING_CASES)
        gap = draw.choice(["\n", "\n\n", "\n\n"])
        parts: list[LabelledText | str] = []
        for number in range(draw.choice([1, 1, 2, 2, 3, 4, 6])):
            # A section's end shows only by the next one's heading.
            parts += [*self._section(has_heading=number > 0 or draw.random() < 0.25), gap]
        return joined(parts[:-1])

    def _section(self, has_heading: bool) -> list[LabelledText | str]:
        self._kept = {name: self._kept[name] for name in self._kept if name.startswith("heading")}
        kind = self._draw.random()
        if kind < 0.45:
            return [parse_markup(self._expanded("$(section)"))]
        heading = self._expanded("$(plain_heading)") if has_heading else ""
        if kind < 0.82:
            return [heading, parse_markup(self._expanded("$(block)"))]
        sentences = self._draw.sample(self._sentences, self._draw.randint(1, 4))
        return [heading, paragraph(sentences, self._draw.choice([" ", " ", "  ", "\n", "\n- "]))]

    def _expanded(self, template: str) -> str:
        return _REFERENCE.sub(self._replacement, template)

    def _replacement(self, reference: re.Match[str]) -> str:
        sign, name, bound, rule = reference.groups()
        if bound:
            self._kept[bound] = f"$({rule})"
            return ""
        if name in self._kept:
            chosen = self._kept[name]
        else:
            chosen = self._draw.choice(self._rules[name])
            if sign == "@":
                self._kept[name] = chosen
        text = self._expanded(chosen)
        if sign == "%":
            return self._heading_case(text)
        return _capitalised(text) if sign == "^" else text


def _capitalised(markup: str) -> str:
    return re.sub(r"^((?:[\[{]\w+\|)*)(\w)", lambda match: match[1] + match[2].upper(), markup)


def _title_case(markup: str) -> str:
    return " ".join(map(_capitalised, markup.split(" ")))


_HEADING_CASES: list[Callable[[str], str]] = [str.upper, str.upper, _title_case, _capitalised, str]


def _phrases(
    texts: Iterable[LabelledText], phenomena: Sequence[str], cues: set[str] | None = None
) -> list[str]:
    """The short targets that follow a cue, and that name a finding by themselves."""
    phrases = {
        span.text if span.text.isupper() else span.text.lower()
        for text in texts
        for name in phenomena
        for instance in text.annotation[name]
        if cues is None or instance.cue[0].text.lower() in cues
        for span in instance.target or ()
        if span.start > instance.cue[0].end and _PHRASE.fullmatch(span.text)
    }
    return sorted(phrase for phrase in phrases if not _NO_FINDING.search(phrase))


def paragraph(sentences: Sequence[LabelledText], gap: str = " ") -> LabelledText:
    return joined([part for sentence in sentences for part in (sentence, gap)][:-1])


def paragraphs(sentences: Sequence[LabelledText], draw: random.Random) -> Iterator[LabelledText]:
    """Each sentence once, alone or among a few others, so that no flag reaches past its end."""
    remaining = draw.sample(list(sentences), len(sentences))
    while remaining:
        count = draw.choice([1, 1, 2, 3, 5])
        taken = remaining[-count:]
        del remaining[-count:]
        have_stops = all(each.text.rstrip('"”’)').endswith((".", "?", "!")) for each in taken)
        yield paragraph(taken, draw.choice([" ", " ", " ", "\n", "\n\n"]) if have_stops else "\n\n")


def relaid(labelled: LabelledText, draw: random.Random) -> LabelledText:
    """Now and then, the text as another system would have saved it. No offset changes."""
    text, chance = labelled.text, draw.random()
    has_stops = not re.search(r"[^.:?\n]\n", text)
    if chance < 0.1:
        text = _wrapped(text, draw.randint(25, 80))
    elif chance < 0.2 and (has_stops or "\n\n" in text) and text.count("\n") < 3 * text.count("."):
        text = text.replace("\n", draw.choice("   ,,?"))
    elif chance < 0.22:
        text = _SPACE.sub(lambda _: draw.choice("¿¿ �\xa0·"), text)
    elif chance < 0.32:
        text = _FINAL_STOP.sub(" ", text)
    chance = draw.random()
    cased = text.upper() if chance < 0.07 else text.lower() if chance < 0.14 else text
    return labelled if cased == labelled.text or len(cased) != len(text) else labelled.moved(cased)


def _wrapped(text: str, width: int) -> str:
    characters, line_start, last_space = list(text), 0, 0
    for position, character in enumerate(text):
        if character == "\n":
            line_start = position
        elif character == " ":
            last_space = position
        if position - line_start > width and last_space > line_start:
            characters[last_space], line_start = "\n", last_space
    return "".join(characters)
