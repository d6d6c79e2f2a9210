"""`learn`, besides the whole loop that the review page's tests go round."""

import json

import numpy as np
import pytest

from negation_parsing import load
from negation_parsing.cli import main
from negation_parsing.runtime import PACKAGED_MODELS
from negation_parsing.scoring.flags import Judged
from negation_parsing.training.learning.held_back import report

RIGHT, WRONG = (Judged({"negated": True}, {"negated": flag}) for flag in (True, False))


@pytest.mark.parametrize(
    "before, after, verdict",
    [
        (10, 0, "The model got better."),
        (10, 9, "too little to tell that from chance"),
        (10, 10, "The model got no better."),
        (1, 2, "no better, but worse"),
        (2, 0, "too little to tell whether"),
    ],
)
def test_the_report_says_plainly_how_it_went(before, after, verdict):
    texts = ([[WRONG]] * count + [[RIGHT]] * (20 - count) for count in (before, after))
    assert verdict in report(*texts)


def labels_file(folder, text, **flags):
    entity = {"start": text.index("fiebre"), "end": text.index("fiebre") + 6, **flags}
    (folder / "labels.jsonl").write_text(json.dumps({"text": text, "ents": [entity]}))
    return ["learn", str(folder / "labels.jsonl"), "--entities", "ents", "-o", str(folder / "out")]


def test_the_spanish_model_learns_and_keeps_its_words_vectors_and_terms(tmp_path, capsys):
    text = "La paciente tiene fiebre zq desde ayer."
    command = labels_file(tmp_path, text, negated=True, historical=False)
    assert main([*command, "--language", "es"]) == 0
    output = capsys.readouterr()
    assert "too little to tell" in output.out and "left out the labels for historical" in output.err
    model = load(tmp_path / "out")
    assert model(text).is_negated("fiebre") and model("No tiene tos.").is_negated("tos")
    assert not model("La paciente tiene tos desde ayer.").is_negated("tos")
    folders = tmp_path / "out", PACKAGED_MODELS["spanish"]
    assert np.array_equal(*(np.load(folder / "vectors.npy") for folder in folders))
    assert "share-alike" in (tmp_path / "out/MODEL_CARD.md").read_text("utf-8")


@pytest.mark.parametrize(
    "text, flags, options, cause",
    [
        ("No fiebre today.", {}, [], "no entity under"),
        ("La paciente no tiene fiebre desde ayer.", {"negated": True}, [], "--language spanish"),
        ("No fiebre today.", {"negated": True}, ["--model", "."], "an export of one"),
        ("No fiebre today.", {"negated": True}, ["--overrides", '{"a.b": 1}'], "--overrides"),
    ],
)
def test_a_mistake_leaves_no_model(tmp_path, capsys, text, flags, options, cause):
    assert main([*labels_file(tmp_path, text, **flags), *options]) == 1
    assert cause in capsys.readouterr().err and not (tmp_path / "out").exists()
