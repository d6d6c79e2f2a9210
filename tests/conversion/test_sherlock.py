"""`convert --scheme sherlock`. {Cues} and [scopes] are marked in the text, and model-labelled."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing.annotation import Negation, Piece, Sentence, whole_tokens
from negation_parsing.conversion import to_sherlock, trees_for
from negation_parsing.conversion.splitting import split_contractions
from negation_parsing.corpora import read_corpus

MARK = re.compile(r"[][{}]")


def record(marked, own_tokens=False):
    text, spans = MARK.sub("", marked), {"cue": [], "scope": []}
    for found in re.finditer(r"\{.*?\}|\[.*?\]", marked):
        start = len(MARK.sub("", marked[: found.start()]))
        role = "cue" if found[0][0] == "{" else "scope"
        spans[role].append({"start": start, "end": start + len(found[0]) - 2})
    tokens = {"tokens": text.split()} if own_tokens else {}
    return {"text": text, "negations": [spans] if spans["cue"] else [], **tokens}


def marked(line):
    answer = json.loads(line)
    text, parts = answer["text"], []
    for negation in answer["negations"]:
        for role, marks in ("cue", "{}"), ("scope", "[]"):
            parts += [(span["start"], span["end"], marks) for span in negation[role]]
    for start, end, (left, right) in sorted(parts, reverse=True):
        text = f"{text[:start]}{left}{text[start:end]}{right}{text[end:]}"
    return text


@pytest.fixture
def convert(cli, tmp_path):
    def run(*texts, trees=None, own_tokens=False, options=(), **settings):
        source = tmp_path / "in.jsonl"
        source.write_text("".join(json.dumps(record(text, own_tokens)) + "\n" for text in texts))
        if trees:
            (tmp_path / "trees.mrg").write_text(trees, "utf-8")
            options = (*options, "--trees", tmp_path / "trees.mrg")
        arguments = source, "-", "--to", "jsonl", "--scheme", "sherlock", *options
        result = cli("convert", *arguments, **settings)
        return list(map(marked, result.stdout.splitlines())), result.stderr

    return run


# The four examples of the poster by Yoshida et al.
POSTER = {
    "[This book] {wasn't} [published before the end of 2000] .": (
        "[This book was]{n't} [published before the end of 2000] ."
    ),
    "This computer {isn't} [worth your time or money] .": (
        "[This computer is]{n't} [worth your time or money] ."
    ),
    "Surprisingly , the restaurant {didn't} [accept credit cards] .": (
        "Surprisingly , [the restaurant did]{n't} [accept credit cards] ."
    ),
    "The park allows fishing in designated areas only and does {not} [allow swimming] .": (
        "[The park] allows fishing in designated areas only and [does] {not} [allow swimming] ."
    ),
}
POSTER_TREES = """
(S (NP (DT This) (NN computer)) (VP (VBZ is) (RB n't)
   (ADJP (JJ worth) (NP (PRP$ your) (NN time) (CC or) (NN money)))) (. .))
(S (ADVP (RB Surprisingly)) (, ,) (NP (DT the) (NN restaurant))
   (VP (VBD did) (RB n't) (VP (VB accept) (NP (NN credit) (NNS cards)))) (. .))
(S (NP (DT The) (NN park))
   (VP (VP (VBZ allows) (NP (NN fishing)) (PP (IN in) (NP (VBN designated) (NNS areas))) (RB only))
       (CC and) (VP (VBZ does) (RB not) (VP (VB allow) (NP (NN swimming))))) (. .))
"""


@pytest.mark.parametrize("own_tokens", [False, True])
def test_the_posters_examples(convert, own_tokens):
    found, report = convert(*POSTER, trees=POSTER_TREES, own_tokens=own_tokens)
    assert found == list(POSTER.values())
    for line in "4 of 4 scopes changed", "3 gained", "3 had a contracted", "1 kept", "0 have no pa":
        assert line in report


@pytest.mark.skipif(
    not (os.environ.get("CI") or find_spec("bllipparser")), reason="BLLIP is not installed"
)
def test_the_real_parser(convert):
    awkward = "Ida’s (new) <s> “β-boat” it’s {cannot} [sail] 😀"
    long = "and so " * 80 + "we did {not} [sail]"
    found, report = convert(*POSTER, awkward, long, own_tokens=True, options=("--workers", 2))
    assert found[:4] == list(POSTER.values())
    assert "can]{not} [sail]" in found[4] and found[5] == long and "1 have no parse" in report


SPLITS = {
    "[we] {cannot} [sail]": "[we can]{not} [sail]",
    "[we] {can not} [sail]": "[we can] {not} [sail]",
    "[we] {could not} [sail]": "[we could] {not} [sail]",
    "[we] {do n't} [sail]": "[we do] {n't} [sail]",
    "[we] {does n?t} [sail]": "[we does] {n?t} [sail]",
    "[WE] {WON’T} [SAIL]": "[WE WO]{N’T} [SAIL]",
    "[we] {dont} [sail]": "[we do]{nt} [sail]",
    "[we] {won't)} [sail]": "[we wo]{n't}) [sail]",
    "{Can't} [sail]": "[Ca]{n't} [sail]",
    "[we are] {unable} [to sail]": "[we are] {un}[able to sail]",
    "{Impossible} [to sail]": "{Im}[possible to sail]",
    "[it is] {useless} [at sea]": "[it is use]{less} [at sea]",
    "[it] {cannot} [only be luck]": "[it can]{not} [only be luck]",
    "{Not only} [we] sail": "Not only we sail",
    "we {not} [only sail] but row": "we not only sail but row",
}
UNTOUCHED = [
    *(f"[we] {{{cue}}} [sail]" for cue in "instead nothing notable not none unless in".split()),
    "[we] {instead of} [sailing]",
    "{with the notable exception of} [sails]",
    "{neither} [oars] {nor} [sails]",
    "{not} [oars] {nor} [sails]",
    "[we do] {not} [sail only] here",
    "we won't have a cue",
    "{Instead,} [we row]",
    "[oars] {(not} [sails]",
]


def test_cues_are_split_or_dropped_or_left_alone(convert, no_parser):
    found, report = convert(*SPLITS, *UNTOUCHED, own_tokens=True, env=no_parser)
    assert found == [*SPLITS.values(), *UNTOUCHED]
    assert "2 were 'not only'" in report and "3 had an affixal" in report
    assert convert(*found, own_tokens=True, env=no_parser)[0] == found


def test_a_sentence_without_a_tree_keeps_its_left_part_and_is_counted(convert):
    found, report = convert("We {didn't} [sail]", "We {never} [row]", trees=POSTER_TREES)
    assert found == ["We [did]{n't} [sail]", "We {never} [row]"]
    assert "1 of 2 scopes changed" in report and "2 have no parse" in report
    tree = "(S (NP (PRP We)) (VP (VBD did) (RB n't) (VB sail)))"
    assert convert(found[0], trees=tree)[0] == ["[We did]{n't} [sail]"]


def test_a_tree_may_split_tokens_further(convert):
    tree = "(S (CC But) (NP (PRP it)) (VP (VBZ 's) (RB not) (ADJP (-LRB- -LRB-) (JJ far))))"
    found, _ = convert("But it’s {not} [(far]", trees=tree, own_tokens=True)
    assert found == ["But [it’s] {not} [(far]"]


def test_the_parse_column_is_used_and_follows_a_split(cli, tmp_path, no_parser):
    rows = ["Yet yet CC (S* _ _ _", "we we PRP (NP*) _ _ _", "don't do VBP (VP*)) don't _ _"]
    source, output = tmp_path / "in.txt", tmp_path / "out.txt"
    source.write_text("".join(f"log 0 {n} {row}\n" for n, row in enumerate(rows)))
    cli("convert", source, output, "--scheme", "Sherlock", env=no_parser)
    (sentence,) = read_corpus(output)
    assert sentence.negations == (
        Negation((Piece(3, "n't"),), whole_tokens(sentence.tokens, [1, 2])),
    )
    assert sentence.parses[2:] == ("(VP*", "*))")
    assert (sentence.lemmas[2:], sentence.tags[2:]) == (("do", "not"), ("VBP", "RB"))
    assert trees_for([sentence])[0].leaves() == ["Yet", "we", "do", "n't"]


@given(st.lists(st.sampled_from(["we", "don't", "cannot", "(won’t)", "not", "nt"]), min_size=1))
def test_a_split_keeps_the_text_of_every_part(tokens):
    cue, scope = (whole_tokens(tokens, range(first, len(tokens), 2)) for first in (0, 1))
    source = Sentence(tuple(tokens)).with_annotation(
        {"negation": [Negation(cue, scope, scope)], "speculation": [Negation(scope, cue)]}
    )
    result = split_contractions(source)

    def characters(sentence):
        return [
            {sentence.offsets[p.token] + n for p in part for n in range(p.start, p.end)}
            for instance in sentence.negations + sentence.speculations
            for part in (instance.cue, instance.scope, instance.event)
        ]

    assert result.text == source.text and characters(result) == characters(source)
    assert all(map(result.text.startswith, result.tokens, result.offsets))


def test_only_what_needs_a_tree_is_parsed_and_a_broken_job_goes_on(
    convert, stand_in_parser, tmp_path
):
    texts = (
        "We {never} [row]",
        "[We] {never} [sail]",
        "{Never} [swim]",
        "We row",
        "We {never} [row]",
    )
    texts += "They {never} [dive]", "Gibberish {not} [here]"
    dying = stand_in_parser | {"DIE_AT": "dive"}
    _, message = convert(*texts, options=("--workers", 1), env=dying, fails=True)
    assert "the parses so far are kept" in message and message.count("\n") == 1
    for _ in range(2):
        found, report = convert(*texts, options=("--workers", 2), env=stand_in_parser)
        assert found[4:] == ["[We] {never} [row]", "[They] {never} [dive]", texts[-1]]
        assert "1 have no parse" in report
    parsed = sorted((tmp_path / "log").read_text().splitlines())
    assert parsed == ["Gibberish not here", "They never dive", "We never row"]


def test_the_rules_command_uses_the_parser_too(cli, stand_in_parser, tmp_path):
    source = tmp_path / "in.jsonl"
    source.write_text(
        "\n".join(map(json.dumps, map(record, ["We {cannot} row C:\\", "Gibberish {not}"])))
    )
    result = cli("rules", source, tmp_path / "out.jsonl", env=stand_in_parser)
    found = map(marked, (tmp_path / "out.jsonl").read_text().splitlines())
    assert list(found) == ["[We] {cannot} [row C:\\]", "Gibberish {not}"]
    assert "1 sentences have no parse" in result.stderr


def test_a_missing_parser_or_model_says_how_to_install_it(convert, no_parser, tmp_path):
    _, message = convert("We row", "We {never} [row]", env=no_parser, fails=True)
    assert "in.jsonl:2" in message and "negation-parsing install-parser" in message
    (tmp_path / "bllipparser.py").write_text("import _CharniakParser")
    _, message = convert("We {never} [row]", env=no_parser, fails=True)
    assert "fails to load (No module named '_CharniakParser')" in message
    (tmp_path / "bllipparser.py").write_text("")
    shutil.rmtree(tmp_path / "models")
    _, message = convert("We {never} [row]", env=no_parser, fails=True)
    assert "run python -m nltk.downloader bllip_wsj_no_aux" in message


@pytest.mark.parametrize(
    "options, message",
    [
        (("--phenomenon", "speculation"), "converts negation alone"),
        (("--to", "graph", "--mapping", "syntactic"), "need different trees"),
        (("--workers", 0), "above 0"),
        (("--trees", "nowhere.mrg"), "nowhere.mrg"),
    ],
)
def test_options_that_cannot_work_are_refused(convert, options, message):
    assert message in convert("We {never} [row]", options=options, fails=True)[1]


@pytest.mark.parametrize("name", ["bioscope.xml", "sfu"])
def test_the_source_formats_keep_their_text_and_speculations(root, tmp_path, name):
    (tmp_path / "trees.mrg").write_text(POSTER_TREES)
    source = read_corpus(root / "fixtures/formats" / name)
    result = to_sherlock(source, tmp_path / "trees.mrg")
    assert result.counts["contracted"] == 1
    for before, after in zip(source, result.sentences, strict=True):
        assert (before.text, before.speculations) == (after.text, after.speculations)


def test_the_example_of_the_page_prints_what_it_says(root, tmp_path, monkeypatch):
    page = (root / "docs/reference/conversion.md").read_text("utf-8")
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    result = subprocess.run(
        ["bash", "-ec", blocks["sh"]], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert result.stderr == blocks["text"]
