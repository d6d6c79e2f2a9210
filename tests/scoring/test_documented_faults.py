"""Runs every example of docs/reference/scoring-faults.md."""

import re
from pathlib import Path

import pytest

from negation_parsing.corpora.formats.starsem import tags_of
from negation_parsing.scoring import official, score
from negation_parsing.scoring.figures import as_printed, figure_at

PAGE = (Path(__file__).parents[2] / "docs/reference/scoring-faults.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"^### (.*)\n((?:(?!#).*\n)*)", PAGE, re.MULTILINE))


def without_faults(suite, gold, system):
    if suite != "official":
        return score([gold], [system], suite=suite).figures
    sides = (
        [official.prepare(n, tags_of(gold)) for n in sentence.negations]
        for sentence in (gold, system)
    )
    return as_printed(official.figures(official.counts(official.sentence_rows(*sides))), 2)


def test_every_fault_has_an_example():
    assert len(EXAMPLES) == 8


@pytest.mark.parametrize("title", EXAMPLES)
def test_example(sentence, write, title):
    text = EXAMPLES[title]
    words, *marks = (
        re.findall(rf"^{side} +(.*)", text, re.MULTILINE) for side in ("words", "gold", "system")
    )
    gold, system = (sentence(words[0], *side) for side in marks)
    blank = "final blank line" not in text
    files = write("gold", [gold], blank), write("system", [system], blank)
    figures = re.findall(r"^\| `(\w+)\.([\w.]+)` \| ([\d.]+) \| ([\d.]+) \|", text, re.MULTILINE)
    assert figures
    for suite, keys, correct, published in figures:
        scores = score(*files, suite=suite, as_published=True)
        assert figure_at(without_faults(suite, gold, system), keys.split(".")) == float(correct)
        assert figure_at(scores.figures, keys.split(".")) == float(published) != float(correct)
        assert ["fault" in note for note in scores.notes] == [True] * (suite == "official")
