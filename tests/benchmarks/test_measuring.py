"""The benchmarks of the packaged model, with a tiny export in its place."""

import json
import shutil
import sys

import pytest

import negation_parsing
from benchmarks.packaged.entities import score_file, score_thresholds
from benchmarks.packaged.languages import read_e3c
from benchmarks.results_folder import read_json, write_result
from benchmarks.speed.front_ends import read_texts
from benchmarks.speed.processes import run_command, seconds_to_stop
from benchmarks.systems.comparing import PACKAGED, read_cases, sentences_of
from benchmarks.systems.peers import NEGSPACY, Peer
from benchmarks.tables.command import TABLES
from benchmarks.tables.plots import PLOTS
from negation_parsing.corpora import read_corpus
from negation_parsing.scoring import score

CASES = [
    {"text": "He did not see the dog.", "entities": [{"start": 19, "end": 22, "negated": True}]},
    {"text": "The cat slept.", "entities": [{"start": 4, "end": 7, "negated": False}]},
]


@pytest.fixture
def cases(tmp_path):
    (tmp_path / "cases").mkdir()
    lines = "".join(f"{json.dumps(case)}\r\n\r\n" for case in CASES)
    (tmp_path / "cases/pets.jsonl").write_bytes(lines.encode("utf-8-sig"))
    return tmp_path / "cases"


@pytest.fixture
def table(results, monkeypatch):
    monkeypatch.setenv("NEGATION_RESULTS", str(results))
    return lambda name: TABLES[name]()


def test_flags_are_scored_only_where_they_are_labelled_and_known():
    labels = [{"negated": True, "historical": True}] * 3 + [{"negated": False}, {}]
    cases = [{"entities": [entity]} for entity in labels] * 20
    ours = [[{"negated": True, "historical": True}]] * 100
    theirs = [[{"negated": flag}] for flag in (True, False, False, False, True)] * 20
    result = score_file(cases, {PACKAGED: ours, "peer": theirs})
    negated, historical = result["flags"].values()
    assert (negated["cases"], negated["entities"]) == (60, 80)
    assert [scores["f1"] for scores in negated["systems"].values()] == [85.7, 50]
    assert negated["systems"][PACKAGED]["precision"] == 75
    low, high = negated["lead"]["interval"]
    assert 15 < low < negated["lead"]["f1"] == 35.7 < high < 55
    assert list(historical["systems"]) == [PACKAGED] and "lead" not in historical
    assert [right["count"] for right in result["entities_right"].values()] == [60, 20]
    assert result["entities"] == 80


def test_scores_are_judged_at_each_threshold_and_for_calibration():
    pairs = [(1.0, True), (0.5, True), (0.5, False), (0.2, False)]
    cases = [{"entities": [{"negated": label} for _, label in pairs] + [{}]}]
    answers = [{"negated": False, "scores": {"negated": score}} for score in (1, 0.5, 0.5, 0.2, 1)]
    (negated,) = score_thresholds(cases, [answers]).values()
    shares = [(row["precision"], row["recall"]) for row in negated["rows"]]
    assert shares == [(50, 100), (66.7, 100), (66.7, 100), (100, 50), (100, 50), (100, 50)]
    assert negated["expected_calibration_error"] == 0.05


def test_a_sentence_keeps_the_entities_that_lie_in_it():
    case = {"text": "All is well. No fever.", "entities": [{"start": 16, "end": 21}]}
    assert list(sentences_of(case)) == [
        {"text": "All is well.", "entities": []},
        {"text": "No fever.", "entities": [{"start": 3, "end": 8}]},
    ]


def test_files_of_one_name_are_refused(cases, tmp_path):
    with pytest.raises(negation_parsing.InputError, match="same name"):
        read_cases([cases, shutil.copytree(cases, tmp_path / "more")], ["*"])


def test_negspacy_has_the_clinical_terms_and_splits_at_slashes():
    places = [{"start": 7, "end": 8}, {"start": 11, "end": 12}, {"start": 18, "end": 23}]
    flags = Peer(NEGSPACY).flags([{"text": "Denies n/v/d! Has cough.", "entities": places}])
    assert flags == [[{"negated": True}, {"negated": True}, {"negated": False}]]


@pytest.mark.parametrize(
    "line",
    [
        "{",
        '{"text": "No."}',
        '{"text": "No.", "entities": [{"start": 0, "end": 4}]}',
        '{"text": "No.", "entities": [{"start": 0, "end": 2, "negated": "false"}]}',
    ],
)
def test_a_bad_case_is_named_by_file_and_line(line, tmp_path):
    (tmp_path / "bad.jsonl").write_text(f"\n{line}\n")
    with pytest.raises(negation_parsing.InputError, match="bad.jsonl:2"):
        read_cases([tmp_path], ["*"])


def test_entities_are_judged_by_the_models_answers(benchmark, cases, export, tmp_path, table):
    (tmp_path / "more").mkdir()
    text = (cases / "pets.jsonl").read_text("utf-8-sig")
    (tmp_path / "more/dogs-dev.jsonl").write_text(text)
    (tmp_path / "more/kin.jsonl").write_text(text.replace("negated", "other_person"))
    benchmark("entities", cases, tmp_path / "more", "--model", export, "--record")
    model = negation_parsing.load(export)
    assert model(CASES[0]["text"]).is_negated("dog")
    assert "| `pets` | `negated` | 1 of 2 | 100.0 (" in table("entities")
    assert "too few cases to tell" in table("entities")
    assert "| `pets` | 2 | 2 (100.0 to 100.0%) |" in table("entities_right")
    assert "| `negated` | 1 of 2 | 100.0 / 100.0 |" in table("thresholds")
    # That export lacks the flag, and the packaged model has it.
    benchmark("entities", cases, tmp_path / "more", "--record")
    assert "| `other_person` | `kin` † | 1 |" in table("entities_headline")
    assert "pets" not in table("entities_headline")


def test_speed_is_measured_for_each_system_and_set_against_medspacy(
    benchmark, cases, export, results, table
):
    for option in "--model", "--large":
        benchmark("speed", cases, option, export, "--repeats", 2, "--record")
    result = read_json(results / "side_by_side.json")
    (packaged,) = result["systems"].values()
    (large,) = read_json(results / "large_speed.json")["systems"].values()
    assert (packaged["words"], large["words"]) == (9, 6)
    assert len(large["words_a_second"]) == len(large["first_answer_seconds"]) == 2
    first, second = packaged["words_a_second"]
    slower = [first / 4, second / 2]
    result["systems"]["medspaCy"] = packaged | {"words_a_second": slower, "version": "1.3.1"}
    result["systems"]["medspaCy"]["calls_a_second"] = [r / 5 for r in packaged["calls_a_second"]]
    write_result("side_by_side", result, record=True)
    assert table("speed").splitlines()[2].split(" | ")[2::2] == ["**3.0**", "**5.0** |"]
    assert table("speed_details").splitlines()[2].split(" | ")[3] == "3.00 (2.00 to 4.00)"
    assert "Large hybrid" in table("billion") and "medspaCy" not in table("billion")
    assert "Large hybrid" in table("large_speed") and "Large hybrid" not in table("speed")
    assert "medspaCy 1.3.1" in PLOTS["speed.svg"].svg()


def test_raw_text_is_cut_at_line_ends_and_no_text_is_taken_twice(tmp_path):
    lines = [f"{'word ' * 39}{number}." for number in (0, 1, 0, 1, 2, 3, 4)]
    file = tmp_path / "reviews.txt"
    file.write_text("\n".join(lines))
    reviews = ["\n".join(lines[:2]), "\n".join(lines[4:6]), lines[6]]
    assert read_texts("reviews", file, 1000) == reviews
    assert read_texts("reviews", file, 100) == reviews[:2]
    file.write_text("No fever. She is well. No fever.")
    assert read_texts("sentences", file, 1000) == ["No fever.", "She is well."]


def test_front_ends_are_timed_on_each_input(benchmark, cases, export, table):
    options = "--only", "python", "annotate", "--cores", 1, "--model", export, "--record"
    benchmark("front-ends", "--sentences", cases / "pets.jsonl", *options)
    assert "| Python API | 1 | " in table("front_ends") and "2 sentences" in table("front_ends")


def test_the_cohort_job_is_timed_for_both_lists(benchmark, cases, export, root, table):
    options = "--phrases", root / "fixtures/sample/train.txt", root / "README.md", "--terms", 40
    benchmark("cohort", cases, *options, "--repeats", 1, "--model", export, "--record")
    assert "Seconds, 30 terms" in table("cohort") and "The 40 terms load in" in table("cohort")


def test_e3c_events_become_labelled_entities(tmp_path):
    event = '<c:EVENT begin="4" end="7" polarity="NEG" contextualModality="ACTUAL"/>'
    (tmp_path / "a.xml").write_text(f'<x xmlns:c="c">{event}<c:Sofa sofaString="Sin tos"/></x>')
    entity = {"start": 4, "end": 7, "negated": True, "uncertain": False}
    assert read_e3c(tmp_path) == [{"text": "Sin tos", "entities": [entity]}]


def test_an_extreme_input_is_timed_at_two_sizes(benchmark, export, table):
    benchmark("extreme-inputs", "--only", "is-negated", "--model", export, "--record")
    assert table("extreme_inputs").count("answered after") == 2


def test_the_packaged_run_is_recorded_once_and_can_be_scored(
    benchmark, export, results, root, table, tmp_path, monkeypatch
):
    shutil.copytree(root / "fixtures/sample", tmp_path / "starsem-st-2012-data/cd-sco/corpus")
    monkeypatch.setenv("NEGATION_DATA", str(tmp_path))
    student, encoder = tmp_path / "student", {"model_name": str(tmp_path / "encoder")}
    student.mkdir()
    (student / "config.json").write_text(json.dumps({"model": {"encoder": encoder}}))
    config = "/home/someone/training_configs/recipes/student.jsonnet"
    log = {"config": config, "overrides": encoder, "finished": True}
    student.with_suffix(".json").write_text(json.dumps(log | {"wall_seconds": 7}))
    benchmark("packaged", "--model", export, "--trained-in", student, "--record")
    assert read_json(results / "packaged/run.json")["wall_seconds"] == 7
    recorded = "".join(file.read_text() for file in results.glob("packaged/*"))
    assert "someone" not in recorded and str(tmp_path) not in recorded
    gold = read_corpus(root / "fixtures/sample#test")
    found = list(negation_parsing.load(export).annotate_sentences(gold))
    figures = score(gold, results / "packaged").figures
    assert figures == score(gold, found).figures
    assert f"{figures['scope_level_a']['full_negation_no_punct']['f1']:.2f} |" in table("packaged")
    assert "already" in benchmark("packaged", "--model", export, "--record", fails=True).stderr


def test_calibration_counts_the_models_negations(benchmark, export, results, table):
    benchmark("calibration", export, "fixtures/sample#dev", "--record")
    found = negation_parsing.load(export).annotate_sentences(read_corpus("fixtures/sample#dev"))
    bins = read_json(results / "packaged_calibration.json")["bins"]
    assert sum(row["count"] for row in bins) == sum(len(answer.negations) for answer in found) > 0
    assert "Expected calibration error" in table("calibration")


def test_a_commands_memory_leaves_out_that_of_the_benchmark():
    held = b"x" * (300 << 20)
    finished = run_command([sys.executable, "-c", "print('done')"])
    assert finished.output == "done\n" and finished.peak_megabytes < len(held) >> 21
    with pytest.raises(SystemExit, match="broken"):
        run_command([sys.executable, "-c", "raise OSError('bro' + 'ken')"])


def test_a_command_that_hangs_is_ended():
    assert run_command(["sleep", "60"], check=False, limit_seconds=0.1).status is None
    assert seconds_to_stop(["sleep", "60"], after_seconds=0, limit_seconds=30) < 30
