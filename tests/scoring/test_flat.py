import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.formats.nerubios import TAGS
from negation_parsing.scoring import compare, score
from negation_parsing.scoring.flat import flatten, without_overlaps

BOTH = ("negation", "speculation")


@pytest.fixture(scope="module")
def gold(root):
    return read_corpus(root / "fixtures/formats/nerubios#train")


@pytest.mark.parametrize(
    "instances, spans",
    [
        (["S C S S _"], "cue 1-2, scope 0-1, scope 2-4"),
        (["C S _ C S"], "cue 0-1, cue 3-4, scope 1-2, scope 4-5"),
        (["C S _ _ _", "_ _ S C _"], "cue 0-1, scope 1-2, cue 3-4, scope 2-3"),
        (["_ _ C S _", "C S S S S"], "cue 0-1, scope 1-5"),
        (["C S S _ _", "_ S S S C"], "cue 0-1, cue 4-5, scope 1-4"),
        (["S S _ _ C=un+S=fair"], "cue 4-5, scope 0-2"),
        (["C C _ _ _", "C C _ _ _"], "cue 0-2"),
    ],
)
def test_flattening(sentence, instances, spans):
    found = flatten(sentence("a b c d unfair", *instances), BOTH)
    assert ", ".join(f"{span.role} {span.start}-{span.end}" for span in found) == spans


def test_a_scope_swallows_another_phenomenon_only_if_gold_marks_that(sentence):
    outer, inner = sentence("a b c d", "C S S S", "_ _ C S").negations
    system = sentence("a b c d").with_annotation({"speculation": [outer], "negation": [inner]})
    assert {span.phenomenon for span in flatten(system, BOTH)} == {"speculation"}
    assert len(flatten(system, ["negation"])) == 2


@given(data=st.data())
def test_overlaps_can_be_removed_ahead_of_scoring(aligned, data):
    for sentence in data.draw(aligned)[1]:
        assert flatten(without_overlaps(sentence, BOTH), BOTH) == flatten(sentence, BOTH)


def test_gold_is_the_published_tags_even_where_no_instance_can_hold_them(gold):
    scopes = score(gold, gold.sentences, suite="flat").figures["spans"]["scope"]
    assert (scopes["gold"], scopes["system"], scopes["tp"]) == (6, 5, 5)
    assert score(gold, gold, suite="flat").figures["spans"]["scope"]["f1"] == 100


def test_an_edited_copy_of_gold_gains_nothing_from_its_tags(gold):
    silent = [replace(sentence, negations=()) for sentence in gold]
    result = compare(gold, silent, gold, suite="flat", samples=50).figures["spans"]["cue"]["f1"]
    assert (result["a"], result["b"]) == (0, 100)


def spans_by_brute_force(tags, label):
    inside = [False, *(tag[2:] == label for tag in tags), False]
    goes_on = [inside[i] and tag == f"I-{label}" for i, tag in enumerate([*tags, "O"])]
    return {
        (start, end)
        for start in range(len(tags))
        for end in range(start + 1, len(tags) + 1)
        if inside[start + 1] and not goes_on[start]
        if all(goes_on[start + 1 : end]) and not goes_on[end]
    }


@given(st.lists(st.tuples(*[st.sampled_from(TAGS)] * 2), min_size=1, max_size=12))
def test_two_tagged_files_score_as_in_the_conll_chunking_task(tmp_path_factory, pairs):
    sides = list(zip(*pairs, strict=True))
    paths = [tmp_path_factory.getbasetemp() / f"{name}_tags.json" for name in ("gold", "system")]
    for path, tags in zip(paths, sides, strict=True):
        path.write_text(json.dumps({"data": [{"tokens": ["a"] * len(tags), "ner_tags": tags}]}))
    for phenomenon, labels in zip(BOTH, [("NEG", "NSCO"), ("UNC", "USCO")], strict=True):
        rows = score(*paths, suite="flat", phenomenon=phenomenon).figures["spans"]
        for row, label in zip(rows.values(), labels, strict=True):
            expected, found = (spans_by_brute_force(tags, label) for tags in sides)
            counts = len(expected), len(found), len(expected & found)
            assert (row["gold"], row["system"], row["tp"]) == counts


@pytest.mark.parametrize("split, lost", [("train", 1), ("dev", 0), ("test", 1)])
def test_nerubios_flattens_back_to_its_tags_but_for_scopes_with_no_cue(corpora, split, lost):
    corpus = read_corpus(corpora / f"nerubios#{split}")
    changed = [set(flatten(sentence, BOTH)) ^ set(sentence.flat_spans) for sentence in corpus]
    reported = corpus.ignored["scopes with no cue (kept only as flat spans)"]
    assert sum(map(len, changed)) == reported == lost
