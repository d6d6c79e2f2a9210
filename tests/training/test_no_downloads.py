"""What AllenNLP and Hugging Face would fetch or report by themselves."""

import configparser
import importlib.util
import os
import runpy
import shutil
from pathlib import Path

import nltk

from negation_parsing import plugin  # noqa: F401


def test_the_installed_data_keeps_allennlp_models_from_downloading(root, tmp_path, monkeypatch):
    package = Path(importlib.util.find_spec("allennlp_models").origin).parent
    module = str(package / "rc/tools/narrativeqa.py")
    downloads = []
    monkeypatch.setattr(nltk, "download", downloads.append)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk_data")])
    runpy.run_path(module)
    assert downloads == ["punkt", "wordnet"]

    downloads.clear()
    setup = configparser.ConfigParser()
    setup.read(root / "setup.cfg")
    for folder, file in setup["options.data_files"].items():
        (tmp_path / folder).mkdir(parents=True)
        shutil.copy(root / file, tmp_path / folder)
    runpy.run_path(module)
    assert downloads == []


def test_the_plugin_switches_off_the_hubs_telemetry():
    assert os.environ["HF_HUB_DISABLE_TELEMETRY"] == "1"
