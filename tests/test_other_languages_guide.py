"""The guide to other languages runs from top to bottom, with a tiny encoder for the real one."""

import json
import re
import shlex
import subprocess
from pathlib import Path

from negation_parsing.cli import main
from negation_parsing.corpora import read_corpus
from negation_parsing.scoring import score

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def test_the_example_leads_from_brat_to_an_export(
    allennlp, root, tiny_encoder, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    overrides = {
        "model.encoder.model_name": str(tiny_encoder),
        "model.scorer.hidden_dim": 48,
        "model.bfloat16": False,
        "trainer.num_epochs": 1,
        "trainer.no_grad": [],
        "trainer.optimizer": {"type": "fused_adamw", "lr": 8e-3},
        "data_loader.batches_per_epoch": 140,
    }

    def run(line):
        program, *arguments = shlex.split(line)
        if program == "negation-parsing":
            assert main(arguments) == 0, line
        elif program == "allennlp":
            allennlp(*arguments, "-o", json.dumps(overrides), cwd=tmp_path)
        else:
            subprocess.run(line, shell=True, check=True)

    page = (root / "docs/guide/other-languages.md").read_text("utf-8")
    for kind, code in BLOCK.findall(page):
        if kind == "sh":
            for line in code.splitlines():
                run(line)
        elif kind == "python":
            exec(code, {})
        elif kind == "text":
            assert Path("fixtures/french/train/phrases1.ann").read_text("utf-8").startswith(code)
        elif kind != "console":
            name = "french.json" if kind == "json" else code.split()[1]
            Path(name).write_text(code, "utf-8")

    assert len(read_corpus("fixtures/french", language="french.json").sentences) == 299
    scores = score("fixtures/french#test", "predictions.jsonl", language="french.json")
    assert scores.figures["scope_level_a"]["cue"]["f1"] > 40
    assert "{n'}" in capsys.readouterr().out
    assert {"in", "im"} <= set(
        json.loads(Path("french-model/export.json").read_bytes())["affixes"]["prefixes"]
    )

    # The export holds the language itself.
    Path("french.json").unlink()
    run("negation-parsing annotate french-model avis.txt --to starsem -o tokens.txt")
    first, second = (sentence.tokens for sentence in read_corpus("tokens.txt"))
    assert first[2:4] == ("dont", "M.") and second[1:3] == ("n'", "aime")
