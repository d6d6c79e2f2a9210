"""The markup of the written texts, and the documents that are composed from them."""

import random

import pytest

from negation_parsing import Document, InputError
from negation_parsing.training.recipes import packaged_data
from negation_parsing.training.recipes.composing import Composer, relaid
from negation_parsing.training.recipes.label_file import Labels
from negation_parsing.training.recipes.labelled_text import joined
from negation_parsing.training.recipes.markup import parse_markup


def links(labelled, phenomenon="negation"):
    return [
        (instance.cue[0].text, [span.text for span in instance.target])
        for instance in labelled.annotation[phenomenon]
    ]


@pytest.mark.parametrize(
    "markup, expected",
    [
        ("{n|Denies} [n|a], [n|b], {n|no} [n|c]", [("Denies", ["a", "b"]), ("no", ["c"])]),
        ("[n|a]: {n|no}, [n|b]: {n|nil}", [("no", ["a"]), ("nil", ["b"])]),
        ("{n|No} [n|a]. Any [n|b]?\n{n|Nope}.", [("No", ["a"]), ("Nope", ["b"])]),
        ("[x] a\n{n|[ ]} [n|b]", [("[ ]", ["b"])]),
        ("{n|Denies}:\n- {n|un}[n|well]\n- [n|b]", [("Denies", ["b"]), ("un", ["well"])]),
    ],
)
def test_flagged_words_belong_to_their_cue(markup, expected):
    assert links(parse_markup(markup)) == expected


@pytest.mark.parametrize("markup", ["{n|No} [n|fever", "[n|fever]"])
def test_bad_markup_is_refused(markup):
    with pytest.raises(InputError):
        parse_markup(markup)


def test_joined_texts_keep_their_labels():
    both = joined([parse_markup("{n|No} [n|a]."), "\n", parse_markup("{h|Hx} of [h|b].")])
    assert both.text == "No a.\nHx of b."
    assert both.annotation["historical"][0].target[0][:2] == (12, 13)


def test_composed_documents_are_valid_records_in_any_layout():
    texts = [text for file in packaged_data.written_texts().values() for text in file]
    draw = random.Random(0)
    composer = Composer(texts, texts, draw)
    flagged = set()
    for _ in range(500):
        labelled = relaid(composer.document(), draw)
        assert "$(" not in labelled.text and "{n|" not in labelled.text.lower()
        document = Document.from_record(labelled.to_json()).with_stored_annotation()
        flagged.update(name for name in document.phenomena if document.instances(name))
    assert len(flagged) == 5


def test_a_passage_is_used_only_where_the_file_still_has_it(monkeypatch, tmp_path):
    labelled = parse_markup("{n|No}\n[n|fever].")
    labels = Labels(list(labelled.annotation), {})
    labels.add(packaged_data.passage_key("notes/a.txt", 6, labelled.text), labelled.annotation)
    labels.write(tmp_path / "labels.xz")
    monkeypatch.setattr(packaged_data, "PASSAGE_LABELS", tmp_path / "labels.xz")
    assert packaged_data.passages(tmp_path) == []
    (tmp_path / "notes").mkdir()
    for text, expected in ("Seen. No\nfever.", [[("No", ["fever"])]]), ("Seen. No\ncough.", []):
        (tmp_path / "notes/a.txt").write_text(text)
        assert list(map(links, packaged_data.passages(tmp_path))) == expected
