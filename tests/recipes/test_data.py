import lzma

import pytest

from negation_parsing import InputError, Negation, Piece
from negation_parsing.annotation import whole_tokens
from negation_parsing.training.recipes import labelled_data
from negation_parsing.training.recipes.augmentation import augmented
from negation_parsing.training.recipes.label_file import Labels
from negation_parsing.training.recipes.labelled_text import LabelledText
from negation_parsing.training.recipes.public_data import read_chia, read_phee
from negation_parsing.training.recipes.raw_text import RawSentence, gather


def denial(text, cue, target):
    sentence = RawSentence.of(text, "notes").tokenised()
    parts = (whole_tokens(sentence.tokens, positions) for positions in (cue, target))
    return sentence.with_annotation({"negation": [Negation(next(parts), target=next(parts))]})


@pytest.fixture(scope="module")
def usual():
    return labelled_data.UsualCues([item.sentence for item in labelled_data.model_labelled([])])


def test_a_key_does_not_depend_on_how_a_file_is_wrapped_or_saved(tmp_path):
    (tmp_path / "books").mkdir()
    (tmp_path / "books" / "a.txt").write_text("It was not a\nsmall thing. It was big.\n")
    (tmp_path / "books" / "b.TXT").write_bytes(b"\xef\xbb\xbfIt was not  a small\r\nthing. Yes.")
    (tmp_path / "README.md").write_text("Not this.")
    assert [(raw.domain, raw.text) for raw in gather(tmp_path)] == [
        ("books", "It was not a small thing."),
        ("books", "It was big."),
        ("books", "Yes."),
    ]


def test_labels_come_back_whole_and_hold_no_text(tmp_path):
    raw = RawSentence.of("The gas was odourless.", "notes")
    stem = (Piece(3, "odour"),)
    negation = Negation((Piece(3, "less", 5),), (Piece(1, "gas"), *stem), stem, target=stem)
    labelled = raw.tokenised().with_annotation({"negation": [negation], "historical": []})
    labels = Labels(labelled.annotated, {})
    labels.add(raw.key, LabelledText.of(labelled).annotation)
    labels.write(tmp_path / "labels.xz")
    found = Labels.read(tmp_path / "labels.xz").labelled(raw)
    assert (found, found.negations[0].target) == (labelled, stem)
    assert b"odour" not in lzma.decompress((tmp_path / "labels.xz").read_bytes())


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"plain text", "not a whole file"),
        (lzma.compress(b'{"format_version":1,"phenomena":[]}\n')[:-9], "not a whole file"),
        (lzma.compress(b'{"format_version":2}\n'), "newer format"),
    ],
)
def test_bad_labels_are_refused(tmp_path, content, cause):
    (tmp_path / "labels.xz").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        Labels.read(tmp_path / "labels.xz")


def test_a_variant_takes_its_target_from_the_same_cue():
    sentences = [
        denial("He denies pain.", [1], [2]),
        denial("She denies night sweats today.", [1], [2, 3]),
        denial("It came without batteries.", [2], [3]),
    ]
    expected = [
        denial("He denies night sweats.", [1], [2, 3]),
        denial("She denies pain today.", [1], [2]),
    ]
    variants = augmented(list(map(LabelledText.of, sentences)), 30)
    assert [each.to_json() for each in variants] == [
        LabelledText.of(each).to_json() for each in expected
    ]


def test_a_variant_keeps_every_cue_and_target_in_place():
    sentences = [LabelledText.of(each.sentence) for each in labelled_data.model_labelled([])[::5]]
    cues = {cue_words(sentence) for sentence in sentences}
    phrases = {phrase for sentence in sentences for phrase in target_phrases(sentence)}
    found = augmented(sentences, 2)
    assert len(found) > 500
    assert {cue_words(variant) for variant in found} <= cues
    for variant in found:
        if len(instances_of(variant)) == 1:
            assert target_phrases(variant) <= phrases


def instances_of(labelled):
    return [instance for listed in labelled.annotation.values() for instance in listed]


def cue_words(labelled):
    return tuple(span.text for instance in instances_of(labelled) for span in instance.cue)


def target_phrases(labelled):
    return {span.text.lower() for each in instances_of(labelled) for span in each.target}


def test_an_affixed_word_is_an_example_only_where_no_other_cue_could_be(usual):
    texts = "The deal was illegal.", "It is not irregular.", "She drew the illustration.", "Fine."
    found = labelled_data.affix_examples([RawSentence.of(text, "") for text in texts], usual)
    assert {sentence.text: [item.cue for item in sentence.negations] for sentence in found} == {
        "The deal was illegal.": [(Piece(3, "il"),)],
        "She drew the illustration.": [],
    }


def test_public_sentences_with_an_unmarked_cue_are_left_out(usual):
    assert usual.agree_with(denial("Adults without asthma", [1], [2]))
    assert not usual.agree_with(denial("Adults without asthma and no rash", [1], [2]))


def test_chia_and_phee_give_cues_with_targets(corpora):
    for sentences, least in (list(read_chia(corpora)), 500), (list(read_phee(corpora)), 300):
        assert len(sentences) > least
        assert all(item.target for sentence in sentences for item in sentence.all_instances)
