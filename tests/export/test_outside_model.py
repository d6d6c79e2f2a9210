"""The model that docs/guide/adding-a-model.md builds, outside the package."""

import json
import re
import shutil
import subprocess
import sys

from negation_parsing import load
from negation_parsing.cli import main
from negation_parsing.corpora import read_corpus

FILE = re.compile(r"^```\w+\n(?:#|//) (\S+)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def test_it_trains_exports_and_runs_without_torch(
    allennlp, cli, root, tiny_overrides, tmp_path, monkeypatch
):
    for folder in "training_configs", "fixtures":
        shutil.copytree(root / folder, tmp_path / folder)
    for name, code in FILE.findall((root / "docs/guide/adding-a-model.md").read_text("utf-8")):
        (tmp_path / name).write_text(code, "utf-8")
    overrides = {key: value for key, value in tiny_overrides.items() if "scorer" not in key}
    overrides["trainer.num_epochs"] = 3
    plugin = "--include-package", "cue_tagger"
    config = "training_configs/cue_tagger.jsonnet"
    allennlp("train", config, "-s", "run", "-o", json.dumps(overrides), *plugin, cwd=tmp_path)

    monkeypatch.syspath_prepend(tmp_path)
    archive, export = tmp_path / "run/model.tar.gz", tmp_path / "fast"
    assert main(["export", str(archive), str(export), "--int8", "none", *plugin]) == 0
    dev = read_corpus(root / "fixtures/sample#dev").sentences
    expected = list(load(archive).annotate_sentences(dev))
    assert sum(len(sentence.negations) for sentence in expected) > 20
    assert list(load(export, gate=False).annotate_sentences(dev)) == expected

    script = (
        "import sys; from negation_parsing.cli import main; main(sys.argv[1:]);"
        "assert 'torch' not in sys.modules"
    )
    arguments = "annotate", export, "--include-package", "cue_tagger_runtime"
    answer = subprocess.check_output(
        [sys.executable, "-c", script, *arguments], input="It is not.", text=True, cwd=tmp_path
    )
    assert json.loads(answer)["negations"][0]["cue"][0]["text"] == "not"
    refusal = cli("annotate", export, input="It is not.", fails=True)
    assert "kind 'cue_tagger'" in refusal.stderr and "--include-package" in refusal.stderr
