import json

import pytest

from negation_parsing.errors import InputError
from negation_parsing.scoring import score, thesis
from negation_parsing.scoring.recorded import fingerprint

NEVER = {"sentence": 0, "phenomenon": "negation", "cue": [[1, 0, 5]], "scope": [], "event": []}


@pytest.fixture
def record(sentence, write, tmp_path):
    """Records a run, with one prediction, on a corpus of one sentence."""
    gold = [sentence("He never came", "_ C S")]
    (tmp_path / "corpus").mkdir()
    write("corpus/test.txt", gold)

    def make(name, prediction=NEVER, **changes):
        test = {"corpus": str(tmp_path / "corpus"), "test_tokens_sha256": fingerprint(gold)}
        run = {"format_version": 1, "phenomena": ["negation"], "other_tests": {"more": test}}
        folder = tmp_path / name
        folder.mkdir()
        (folder / "run.json").write_text(json.dumps(run | test | changes))
        (folder / "test_predictions.jsonl").write_text(json.dumps(prediction) + "\n")
        (folder / "test_predictions.more.jsonl").write_text("")
        return folder

    return make


def test_the_commands_take_a_runs_folder(cli, record, tmp_path):
    wrong, right = record("wrong"), record("right", NEVER | {"scope": [[2, 0, 4]]})

    def headline(*arguments):
        [row] = (line for line in cli(*arguments).stdout.splitlines() if "<- headline" in line)
        return " ".join(row.split())

    assert headline("score", right).startswith("full_negation_no_punct 1 1 1 0 0 100.00")
    assert "50.00 ± 70.71" in headline("score", wrong, right)
    assert "0.00 100.00 100.00" in headline("compare", wrong, right, "--samples=5")
    assert "missed_scope, word cue: 1" in cli("errors", wrong).stdout
    other_test = score(tmp_path / "corpus#test", f"{right}#more")
    assert other_test.figures["token_level"]["cue"]["fn"] == 1


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"format_version": 2}, "run.json: format version 2"),
        ({"phenomena": ["speculation"]}, "predicted speculation, not negation"),
        ({"other_tests": 3}, "run.json: this is no record of a run"),
        ({"test_tokens_sha256": "0"}, "does not have the tokens that this run saw"),
        ({"prediction": NEVER | {"sentence": -1}}, "predictions.jsonl:1: expected a prediction"),
        ({"prediction": NEVER | {"cue": [[1, 0, 9]]}}, "predictions.jsonl:1: expected a pred"),
    ],
)
def test_a_damaged_or_unfitting_run(record, changes, message):
    folder = record("run", **changes)
    with pytest.raises(InputError, match=message):
        score(folder, folder)


@pytest.mark.parametrize("name", ["best_conandoyle_seed1", "minilm_reannotated_negbert_seed1"])
def test_a_real_run_scores_as_recorded(corpora, root, name):
    folder = root / "benchmarks/results" / name
    figures = score(folder, folder).figures
    columns = {column: figures[table][row]["f1"] for column, (table, row) in thesis.COLUMNS.items()}
    assert columns == json.loads((folder / "run.json").read_text())["test"]
