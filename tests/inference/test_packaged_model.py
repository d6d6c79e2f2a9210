"""What the packaged model promises of its answers, whatever the text."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing import InputError, Negation, Piece, Sentence, load
from negation_parsing.annotation import FLAGS
from negation_parsing.reports.terminal import marked_lines
from negation_parsing.runtime import PACKAGED_MODEL

WORDS = (
    "no not denies unwell afebrile non-tender pain-free fever cough n/v/d possible if mother "
    "history FAMILY HISTORY : , . ? [ ] [x] - ( ) or of Yes No neither nor w/o 🙂 é \x00 ¿"
).split()
TEXTS = st.lists(
    st.tuples(st.sampled_from(WORDS), st.sampled_from(["", " ", " ", " ", "\n", "\t", "\n\n"])),
    max_size=30,
).map(lambda pairs: "".join(word + gap for word, gap in pairs))


@pytest.fixture(scope="module")
def packaged():
    return load()


@pytest.fixture(scope="module")
def eager():
    return load(thresholds=dict.fromkeys(FLAGS, 0.02))


@pytest.mark.parametrize(
    "text, entity, flag, cue",
    [
        ("FAMILY HISTORY:\nMelanoma.\nPLAN:\nRest.", "Melanoma", "other_person", "FAMILY"),
        ("Dizziness\tNo\nWheeze\tYes", "Dizziness", "negated", "No"),
        ("Nurse: Any itching?\nPatient: Nope.", "itching", "negated", "Nope"),
        ("She denies n/v/d.", "v", "negated", "denies"),
    ],
)
def test_a_flag_names_its_evidence(packaged, text, entity, flag, cue):
    assert [span.text for span in packaged(text).status(entity).cues[flag]] == [cue]


@pytest.mark.parametrize(
    "text, entity",
    [
        ("Dizziness\tNo\nWheeze\tYes", "Wheeze"),
        ("no rash\nvomiting for 2 days", "vomiting"),
        ("A woman with hypertension presents with a fall.", "hypertension"),
    ],
)
def test_what_is_present_has_no_flag(packaged, text, entity):
    assert packaged(text).status(entity).evidence == {}


@given(text=TEXTS, data=st.data())
def test_flags_scores_and_instances_agree(packaged, eager, text, data):
    for model, threshold in (packaged, 0.5), (eager, 0.02):
        document = model(text)
        start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
        status = document.status(start, end)
        for flag, score in status.scores.items():
            assert getattr(status, flag) == (score > threshold) == bool(status.cues.get(flag))
        for flag in FLAGS:
            for instance in document.instances(flag):
                for span in instance.target:
                    assert span.text == text[span.start : span.end]
                    if span.text.isalnum():
                        assert getattr(document.status(span.start, span.end), flag)
        assert document.to_sentences() or not text.strip(" \n\t\x00")


def test_a_lower_threshold_flags_more_and_moves_no_score(packaged):
    text = "The swelling has nearly resolved, the cough has eased, and there is little pain."
    document = packaged(text)
    scores = {
        word: document.status(word).scores["negated"] for word in ("swelling", "cough", "pain")
    }
    score, word = max((score, word) for word, score in scores.items() if score <= 0.5)
    assert not document.is_negated(word)
    status = load(thresholds={"negated": score / 2})(text).status(word)
    assert status.negated and status.cues["negated"] and status.scores["negated"] == score


@pytest.mark.parametrize("thresholds", [{"negatd": 0.2}, {"negated": 1}, {"negated": "0.2"}, [0.2]])
def test_bad_thresholds_are_refused(thresholds):
    with pytest.raises(InputError, match="threshold"):
        load(thresholds=thresholds)


def test_the_command_takes_thresholds_and_writes_scores(cli):
    record = json.dumps({"text": "No fever.", "ents": [{"start": 3, "end": 8}]})
    answers = [
        json.loads(cli("annotate", "--entities", "ents", *option, input=record).stdout)["ents"][0]
        for option in ([], ["--threshold", "uncertain=0.9", "--threshold", "negated=0.99999"])
    ]
    assert (
        answers[0]["scores"] == answers[1]["scores"] and answers[0]["scores"].keys() == FLAGS.keys()
    )
    assert answers[0]["negated"] and answers[1]["negated"] == (answers[1]["scores"]["negated"] == 1)


def test_listed_cues_add_and_bar_flags(packaged):
    text = "The room is full of windows. She has no appetite."
    assert not packaged(text).is_negated("windows") and packaged(text).is_negated("appetite")
    document = load(cues=["full of"], barred_cues=["no appetite"])(text)
    assert [instance.cue[0].text for instance in document.negations] == ["full of"]
    assert document.is_negated("windows") and document.status("appetite").scores["negated"] == 0


def test_a_long_document_is_read_to_its_end(packaged):
    note = "Family history:\nGout.\nExam:\nNo rash. Mild fever.\n\n"
    document = packaged(note * 1500)
    assert len(document.negations) == len(document.instances("other_person")) == 1500
    assert document.is_negated("rash") and document.status("gout").other_person
    assert document.status("fever").evidence == {}


def test_threads_and_pickles_change_no_answer(packaged):
    texts = [f"No {word} or cough{number}. Possible flu." for number, word in enumerate(WORDS * 5)]
    expected = [document.to_json() for document in packaged(texts)]
    with ThreadPoolExecutor(4) as pool:
        documents = pool.map(pickle.loads(pickle.dumps(packaged)), texts)
        assert [document.to_json() for document in documents] == expected


def test_it_is_small():
    assert sum(path.stat().st_size for path in PACKAGED_MODEL.iterdir()) <= 12_000_000


@pytest.mark.parametrize(
    "barred, text, entity, negated",
    [
        ("no change", "Fever: no\nChange in weight: yes", "Fever", True),
        ("free", "He is pain-free.", "pain", False),
        ("no", "There is no unusual pain.", "pain", False),
    ],
)
def test_a_bar_holds_for_words_inside_tokens_and_within_a_sentence(barred, text, entity, negated):
    assert load(barred_cues=[barred])(text).is_negated(entity) is negated


def test_a_phrase_may_be_a_cue_of_two_phenomena():
    cues = {"negated": ["zorp"], "historical": ["zorp"]}
    status = load(cues=cues)("Patient has zorp pneumonia.").status("pneumonia")
    assert status.negated and status.historical


def test_no_cue_is_cut_at_the_edge_of_a_window(packaged):
    [negation] = packaged("Fine. " * 4094 + "He came in w/o fever.").negations
    assert [span.text for span in negation.cue] == ["w/o"]


def test_gold_cues_come_back_as_they_were_given(packaged):
    cue = (Piece(1, "n't", 2),)
    [answer] = packaged.annotate_sentences([Sentence(("I", "can't", "go"), [Negation(cue)])], True)
    assert [negation.cue for negation in answer.negations] == [cue]


def test_a_long_sentence_is_not_printed_whole_for_each_instance():
    tokens = ("no", "pain", ",") * 1000
    instances = [Negation((Piece(index, "no"),)) for index in range(0, len(tokens), 3)]
    lines = marked_lines(Sentence(tokens, instances))
    assert len(lines) == 1000 and all("{no}" in line and len(line) < 250 for line in lines)


@pytest.mark.parametrize(
    "word", ["葛根汤", "の", "★", "😀", "❤", "парацетамол", "باراسيتامول", "타이레놀", "ยา"]
)
@pytest.mark.parametrize("text", ["{}", "He took {} for fever.", "She has {} fever."])
def test_a_word_in_another_script_is_no_cue(packaged, word, text):
    assert not any(packaged(text.format(word)).annotation.values())


def test_an_empty_box_is_a_cue_and_a_ticked_one_is_not(packaged):
    document = packaged("Symptoms\n☐ Fever\n☒ Cough\n☐ Rash")
    assert [document.is_negated(name) for name in ("fever", "cough", "rash")] == [True, False, True]
