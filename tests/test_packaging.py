"""The wheel, the locks, and the commands that add to an install. `.ci/plain` really installs."""

import configparser
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from packaging.requirements import Requirement

BESIDE_THE_PACKAGE = ("fixtures", "requirements", "training_configs")
# Parts that no list names, as a later change might add them.
ADDED = ("negation_parsing/added/__init__.py", "negation_parsing/added/deep/weights.int8.onnx")


@pytest.fixture(scope="module")
def tracked(root):
    if not (root / ".git").exists():
        pytest.skip("this is not a git checkout")
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=root, text=True).split("\0")
    return [name for name in names if (root / name).is_file()]


@pytest.fixture(scope="module")
def wheel(root, tracked, tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for name in *tracked, *ADDED, "negation_parsing/added/__pycache__/stale.pyc":
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).touch()
    for name in tracked:
        shutil.copy(root / name, source / name)
    # `build` goes through the source distribution, so that is checked too.
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], check=True)
    return next(source.glob("dist/*.whl"))


@pytest.fixture(scope="module")
def site(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*install, "--target", folder, wheel], check=True)
    return folder


def test_the_wheel_holds_every_tracked_file_of_the_package_and_no_other(wheel, tracked):
    expected = set(ADDED)
    for name in tracked:
        folder = name.split("/")[0]
        if folder == "negation_parsing":
            expected.add(name)
        elif folder in BESIDE_THE_PACKAGE:
            expected.add(f"negation_parsing/{name}")
    with zipfile.ZipFile(wheel) as archive:
        assert {
            name for name in archive.namelist() if not name.startswith("negation_parsing-")
        } == expected


def test_a_wheel_trains_and_predicts_outside_the_checkout(
    allennlp, cli, site, tiny_overrides, tmp_path
):
    there = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = [sys.executable, "-c", "import negation_parsing; print(negation_parsing.__file__)"]
    assert subprocess.check_output(where, text=True, **there).startswith(str(site))
    cli("init", **there)
    assert "already exists" in cli("init", fails=True, **there).stderr
    assert (tmp_path / "training_configs/thesis/sfu_nested.jsonnet").is_file()
    overrides = json.dumps(tiny_overrides | {"trainer.num_epochs": 3})
    allennlp("train", "training_configs/quickstart.jsonnet", "-s", "run", "-o", overrides, **there)
    result = allennlp("predict", "run/model.tar.gz", "-", input='{"text": "It is not."}', **there)
    assert '"text": "not"' in result.stdout


def test_the_training_stack_is_what_is_tested_here(cli, site, tmp_path):
    """With no index, pip succeeds only if this environment has each version of the wheel's lock."""
    variables = os.environ | {"PYTHONPATH": str(site), "PIP_NO_INDEX": "1", "PIP_DRY_RUN": "1"}
    output = cli("install-training", cwd=tmp_path, env=variables).stdout
    assert "already satisfied: allennlp==2.10.1" in output and str(site) in output
    assert "Would install" not in output


def selected(lines, python, platform="linux"):
    """The requirements that apply to a version of Python on a platform."""
    system = {"python_version": python, "python_full_version": f"{python}.5"}
    system["sys_platform"] = platform
    requirements = [Requirement(line) for line in lines if line and not line.startswith("#")]
    return [need for need in requirements if not need.marker or need.marker.evaluate(system)]


@pytest.fixture(scope="module")
def options(root):
    config = configparser.ConfigParser()
    config.read(root / "setup.cfg", encoding="utf-8")
    return config


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13"])
def test_the_training_lock_suits_the_plain_install(root, options, python, platform):
    def pins(name):
        lines = (root / "requirements" / name).read_text("utf-8").splitlines()
        return {pin.name: str(pin.specifier)[2:] for pin in selected(lines, python, platform)}

    training = pins("training.txt")
    assert training.items() <= pins("lock.txt").items()
    assert {"allennlp", "torch", "jsonnet", "onnx", "matplotlib"} <= training.keys()
    for need in selected(options["options"]["install_requires"].splitlines(), python, platform):
        assert training[need.name] in need.specifier


def test_the_runtime_file_lists_the_plain_install(root, options):
    listed = (root / "requirements/runtime.txt").read_text("utf-8").splitlines()
    plain = selected(options["options"]["install_requires"].splitlines(), "3.11")
    assert {(need.name, need.specifier) for need in selected(listed, "3.10")} == {
        (need.name, need.specifier) for need in plain
    }


@pytest.fixture
def mock_pip(tmp_path):
    """The environment of a command whose pip prints its flags and arguments, and may fail."""
    (tmp_path / "pip.py").write_text(
        "import os, sys\n"
        "print(os.environ.get('CPPFLAGS'), *sys.argv[1:])\n"
        "sys.exit('FAIL' in os.environ)"
    )
    paths = filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")])
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


def test_the_parser_is_compiled_with_its_flags_after_the_users(cli, mock_pip, options):
    output = cli("install-parser", "--no-model", env=mock_pip | {"CPPFLAGS": "-Imine"}).stdout
    extra = options["options.extras_require"]["parser"]
    assert output == f"-Imine -Dsize_=size_helper -Wno-register install {extra}\n"


def test_a_failed_install_fails_the_command(cli, mock_pip):
    assert "pip failed" in cli("install-training", env=mock_pip | {"FAIL": ""}, fails=True).stderr


def test_the_lock_is_printed_for_other_installers(cli, mock_pip, root):
    lock = (root / "requirements/training.txt").read_text("utf-8")
    assert cli("install-training", "--print", env=mock_pip).stdout == lock
