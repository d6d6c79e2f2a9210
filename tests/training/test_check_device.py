"""`check-device`, on the CPU and with one cheap model."""

import json
import os

import _jsonnet

from negation_parsing.training.recipes.device_check import KINDS


def test_a_model_is_trained_compared_and_exported(cli, tiny_encoder):
    """Two steps teach it nothing, and that must fail the command although training went well."""
    options = "--cuda-device", -1, "--encoder", tiny_encoder, "--only", "parser", "--steps", 2
    result = cli("check-device", *options, fails=True, env=os.environ | {"HF_HUB_OFFLINE": "1"})
    verdicts = {line[19:36].strip(): line.split()[0] for line in result.stdout.splitlines()}
    assert [*verdicts] == [
        "training",
        "learning",
        "fp32",
        "mixed precision",
        "export",
        "int8 export",
    ]
    assert (verdicts["training"], verdicts["learning"]) == ("ok", "FAILED")
    assert "of 6 checks failed" in result.stderr


def test_a_missing_gpu_is_an_error(cli):
    result = cli("check-device", "--cuda-device", 99, fails=True)
    assert "there is no usable GPU 99" in result.stderr and not result.stdout


def test_every_kind_has_a_config_on_the_device(root):
    library = json.dumps(str(root / "training_configs/device_check.libsonnet"))
    configs = json.loads(_jsonnet.evaluate_snippet("", f"(import {library})('e', 'd', 8, 3)"))
    devices = {kind: config["trainer"]["cuda_device"] for kind, config in configs.items()}
    assert devices == dict.fromkeys(KINDS, 3)
