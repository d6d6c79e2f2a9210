import json
import subprocess
import sys
from dataclasses import replace

import pytest

from negation_parsing import __version__
from negation_parsing.errors import InputError
from negation_parsing.scoring import score

OFFICIAL_TEXT = """\
---------------------------+------+--------+------+------+------+---------------+------------+---------
                            | gold | system | tp   | fp   | fn   | precision (%) | recall (%) | F1  (%)\x20
----------------------------+------+--------+------+------+------+---------------+------------+---------
Cues:                            1 |      1 |    1 |    0 |    0 |        100.00 |     100.00 |  100.00
Scopes(cue match):               1 |      1 |    0 |    0 |    1 |          0.00 |       0.00 |    0.00
Scopes(no cue match):            1 |      1 |    0 |    0 |    1 |          0.00 |       0.00 |    0.00
Scope tokens(no cue match):      6 |      1 |    1 |    0 |    5 |        100.00 |      16.67 |   28.58
"""  # noqa: E501
WORDS = "We did not see the old mill ."


@pytest.fixture
def gold(sentence):
    return [sentence(WORDS, "S S C SE S S S _"), sentence("It rained .")]


@pytest.fixture
def system(sentence):
    return [sentence(WORDS, "_ _ C SE _ _ _ S"), sentence("It rained .")]


@pytest.fixture
def files(write, gold, system):
    return write("gold.txt", gold), write("system.txt", system)


def test_the_default_is_the_extended_table_with_a_signature(cli, files):
    result = cli("score", *files)
    rows = [line.split() for line in result.stdout.splitlines()]
    assert "scope_partial_cue_no_punct 6 1 1 0 5 100.00 16.67 28.57".split() in rows
    assert rows[-1] == [
        f"negation-parsing|suite:extended|as-published:no|phenomenon:negation|version:{__version__}"
    ]
    assert not result.stderr


def test_the_scripts_flags_give_its_layout_and_nothing_else(cli, files):
    result = cli("score", "-g", files[0], "-s", files[1])
    assert result.stdout.startswith(OFFICIAL_TEXT)
    assert result.stdout.endswith(" % correct negation sentences: 0.00\n" + "-" * 104 + "\n")
    assert "suite:official" in result.stderr
    assert "fault" not in result.stderr


@pytest.mark.parametrize("suite", ["extended", "official", "nis"])
def test_the_command_and_the_function_agree(cli, files, gold, system, suite):
    result = cli("score", files[0], "--suite", suite, files[1], "--as-published", "--json")
    printed = json.loads(result.stdout)
    assert list(printed) == [suite, "signature"]
    assert printed == score(gold, system, suite=suite, as_published=True).as_dict()


@pytest.mark.parametrize("form", ["jsonl", "graph"])
def test_the_sides_can_be_in_different_formats(cli, files, tmp_path, form):
    cli("convert", files[0], tmp_path / "other", "--to", form)
    scores = score(tmp_path / "other", files[1], suite="official")
    assert scores.figures == score(*files, suite="official").figures
    assert ("mapping:nested" in scores.signature) == (form == "graph")


def test_scoring_imports_nothing_heavy(files):
    code = (
        "import sys; from negation_parsing.cli import main;"
        "assert main(['score', *sys.argv[1:]]) == 0;"
        "assert not {'torch', 'allennlp', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, *files], check=True, capture_output=True)


def test_several_systems_give_the_mean_and_spread(cli, files):
    printed = json.loads(cli("score", *files, files[0], "--suite", "nis", "--json").stdout)
    assert printed["nis"]["token"]["scope"] == {"precision": 100, "recall": 58.3, "f1": 64.3}
    assert printed["spread"]["token"]["scope"]["recall"] == 58.9
    assert [figures["nis"]["token"]["scope"]["recall"] for figures in printed["systems"]] == [
        16.7,
        100,
    ]
    assert "75.00 ± 35.36" in str(score(*files, files[0], suite="official"))


@pytest.mark.parametrize(
    ("gold_marks", "system_marks", "normalized", "token"),
    [
        (["S C S"], ["S C _"], (100, 50), (100, 50)),
        (["S C S"], ["_ C _"], (100, 0), (0, 0)),
        (["_ C _"], ["_ C _"], (100, 100), (0, 0)),
        (["S C S"], ["S C C"], (0, 0), (0, 0)),
        (["S C S"], ["S C S", "C S S"], (50, 100), (50, 100)),
        (["S C S"], [], (0, 0), (0, 0)),
        ([], [], (0, 0), (0, 0)),
    ],
)
def test_nis_scopes(sentence, gold_marks, system_marks, normalized, token):
    sides = [sentence("He never came", *gold_marks)], [sentence("He never came", *system_marks)]
    figures = score(*sides, suite="nis").figures
    for mode, expected in ("normalized", normalized), ("token", token):
        assert (figures[mode]["scope"]["precision"], figures[mode]["scope"]["recall"]) == expected


def test_nis_says_when_the_published_scorer_would_abort(gold):
    silent = [replace(sentence, negations=()) for sentence in gold]
    (note,) = score(gold, silent, suite="nis", as_published=True).notes
    assert note.startswith("the system has no instances")


def test_speculation_is_scored_only_where_it_is_labelled(gold, system):
    hedged = [
        [sentence.with_annotation({"speculation": sentence.negations}) for sentence in side]
        for side in (gold, system)
    ]
    assert score(*hedged, phenomenon="speculation").figures == score(gold, system).figures
    with pytest.raises(InputError, match="no speculation annotation"):
        score(gold, system, phenomenon="speculation")


def test_gold_that_includes_the_training_split_gets_a_warning(cli, write, gold, tmp_path):
    write("train.txt", gold)
    write("dev.txt", gold)
    assert "includes its training split" in cli("score", tmp_path, tmp_path).stderr
    assert not score(f"{tmp_path}#train", f"{tmp_path}#dev").notes


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (
            lambda text: text.replace("rained", "poured"),
            r"system.txt:11: in sentence 2, token 1, the system has another word .*gold.txt:11\)$",
        ),
        (
            lambda text: "\n".join(text.split("\n")[:11]),
            r"token 2, the system's sentence ends where gold's .* goes on",
        ),
        (
            lambda text: text.split("\n\n")[0],
            r"ends after sentence 1, and gold .*gold.txt:10\) goes on$",
        ),
        (lambda text: text * 2, r"system.txt:14: gold ends after sentence 2"),
        (lambda text: text.replace("\tnot\t_\t_\n", "\tnot\t_\n"), r"system.txt:3: this row has 9"),
    ],
)
def test_files_that_do_not_line_up_are_refused(files, edit, message):
    files[1].write_text(edit(files[1].read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        score(*files)


def test_a_mistake_gets_one_message_and_no_score(cli, files, write, gold):
    for arguments in [files[0], write("short.txt", gold[:1])], [files[0]], ["-g", *files]:
        result = cli("score", *arguments, fails=True)
        assert not result.stdout
        assert len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    "options", [{"suite": "sem"}, {"phenomenon": "irony"}, {"samples": 0}, {"seed": -1}]
)
def test_bad_options_are_refused(gold, options):
    with pytest.raises(InputError):
        score(gold, gold, **options)


def test_a_list_of_paths_is_not_taken_for_sentences(files):
    with pytest.raises(TypeError, match="one path or a sequence of Sentence"):
        score(files[0], files)


def test_official_refuses_what_the_script_aborts_on(sentence, write, gold):
    with pytest.raises(InputError, match="no sentence has a negation"):
        score(gold[1:], gold[1:], suite="official")
    cut = write("cut.txt", [sentence("I think not", "_ _ C")], final_blank_line=False)
    with pytest.raises(InputError, match="without a cue"):
        score(cut, cut, suite="official")


def test_a_missing_final_blank_line_is_mentioned_only_if_it_matters(files, write, gold):
    cut = write("cut.txt", gold, final_blank_line=False)
    assert not score(cut, files[1], suite="official").notes
    assert "would refuse" in score(files[0], cut, suite="official").notes[0]
