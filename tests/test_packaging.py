import json
import os
import shutil
import subprocess
import sys


def test_a_wheel_trains_and_predicts_outside_the_checkout(
    allennlp, cli, root, tiny_overrides, tmp_path
):
    source, site, project = tmp_path / "source", tmp_path / "site", tmp_path / "project"
    shutil.copytree(
        root, source, ignore=shutil.ignore_patterns(".*", "runs", "data", "build", "*.egg-info")
    )
    # `build` goes through the source distribution, so that is checked too.
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], check=True)
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site]
    subprocess.run([*install, *source.glob("dist/*.whl")], check=True)

    def modules(folder):
        return {
            p.relative_to(folder)
            for p in folder.glob("negation_parsing/**/*.*")
            if p.suffix != ".pyc"
        }

    assert modules(root) <= modules(site)
    project.mkdir()
    there = {"cwd": project, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = [sys.executable, "-c", "import negation_parsing; print(negation_parsing.__file__)"]
    assert subprocess.check_output(where, text=True, **there).startswith(str(site))
    cli("init", **there)
    assert "already exists" in cli("init", fails=True, **there).stderr
    assert (project / "training_configs/thesis/sfu_nested.jsonnet").is_file()
    overrides = json.dumps(tiny_overrides | {"trainer.num_epochs": 3})
    allennlp("train", "training_configs/quickstart.jsonnet", "-s", "run", "-o", overrides, **there)
    result = allennlp("predict", "run/model.tar.gz", "-", input='{"text": "It is not."}', **there)
    assert '"text": "not"' in result.stdout
