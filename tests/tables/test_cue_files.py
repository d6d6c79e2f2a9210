"""Cue files as people write them do what was meant, or get a message with the line."""

import pytest

TEXT = "Nil rash. Free of pain. Query flu. s/p surgery. No change."


def cues_of(answer):
    lists = answer["negations"], answer["speculations"], answer["other_phenomena"]["historical"]
    return [[instance["cue"][0]["text"] for instance in instances] for instances in lists]


@pytest.mark.parametrize(
    "content",
    [
        "nil,\nfree of;\nuncertain: query,\nhistorical: s/p\t\n",
        '"nil",\n\'free of\'\nuncertain: “query”\n"historical: s/p"',
        'nil  # British\nfree of // common\n# "Doubt"\nuncertain: query\nhistorical = s/p # Latin',
        "a) nil\n‣ «free of»\n# Uncertain\nuncertain: query\nhistorical: s/p",
        "- nil\n* free of\n•uncertain: query\n12. historical: s/p",
        "nil\n\nHistorical:\n  s/p\n  uncertain: query\nNegation cues:\n  - free of",
        "[negation]\nnil\nfree of\n[uncertain]\nquery\n[historical]\ns/p",
        "Phrase\r\nnil\r\nfree of\r\nuncertain: query\r\nhistorical: s/p\r\n",
        "nil\t\t[PREN]\nfree of [POST]\nquery\t[PREP]\nhistorical: s/p",
        '{"negation": ["nil"], "uncertain": ["query"],\n'
        '"historical": ["s/p"], "negation": ["free of"]}',
    ],
)
def test_each_way_to_write_a_list_gives_the_same_cues(annotate, save, content):
    (answer,) = annotate(save("a.txt", TEXT), "--cues", save("cues.txt", content))
    assert cues_of(answer) == [["Nil", "Free of", "No"], ["Query"], ["s/p"]]


@pytest.mark.parametrize(
    "option, content",
    [
        ("--cues", "no change\t[PSEU]"),
        ("--barred-cues", "no change\t[PSEU]"),
        ("--barred-cues", '["no change"]'),
    ],
)
def test_a_pseudo_trigger_is_barred(annotate, save, option, content):
    (answer,) = annotate(save("a.txt", "No change. No rash."), option, save("cues.txt", content))
    assert [instance["cue"][0]["start"] for instance in answer["negations"]] == [11]


@pytest.mark.parametrize(
    "line", ["s/p", "-ve", "(-)", "?", "-", "0", "neg.", "w/o", "[-]", '"nil, ever"', '"ruled:"']
)
def test_cues_that_look_like_markup_still_work(annotate, save, line):
    cue = line.strip('"')
    (answer,) = annotate(save("a.txt", f"He has {cue} rash"), "--cues", save("cues.txt", line))
    assert cues_of(answer)[0] == [cue]


@pytest.mark.parametrize(
    "content, message",
    [
        ("nil\nzorp, quux", ":2: this line has a list"),
        ('"zorp", "quux"', ":1: this line has a list"),
        ("nil\nzorp\tnegation", ":2: this line has a list or several columns"),
        ('"zorp', ":1: this line has a stray quotation mark"),
        ("zorp*", ":1: this line has a wildcard"),
        ("zorp (rare)", ":1: this line has a remark"),
        ("zorp of.", ":1: this line has a full stop"),
        ("zorp / quux", ":1: this line has a list"),
        ("negation: [zorp of]", ":1: this line has a list"),
        ("zorp    PREN", ":1: this line has a NegEx tag"),
        ("nil\nHistorical\nzorp", ":2: if this is a heading"),
        ("nil\n## Historical\nzorp", ":2: if this is a heading"),
        ("-zorp", ":1: this line has a hyphen"),
        ("cue,phenomenon\nzorp,negation", ":1: this is the header of a table"),
        ("nil\t[PREN]\nzorp\t[CONJ]", ":2: NegEx's [CONJ] ends a scope"),
        ("zorp\t[ONEG]", ":1: this tag is none of NegEx's"),
        ("nil\nzorp:\nquux", ":2: this names a phenomenon that the model lacks"),
        ("historical:\nuncertain:\nzorp", ":1: no phrase follows this heading"),
        ('{\n"context_rules": [{"literal": "zorp"}]}', ":2: cues in JSON are a list of phrases"),
        ('[\n"zorp"\n"quux"]', ":3: invalid JSON"),
    ],
)
def test_a_line_that_would_do_nothing_is_refused_and_not_quoted(run, save, content, message):
    error = run("annotate", save("a.txt", TEXT), "--cues", save("cues.txt", content), fails=True)
    assert f"cues.txt{message}" in error and "zorp" not in error
