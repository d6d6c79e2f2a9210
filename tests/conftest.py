import json
import multiprocessing
import os
import string
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parents[1]
PLUGIN = ("--include-package", "negation_parsing")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def corpora():
    """The folder of the real corpora."""
    if not os.environ.get("NEGATION_DATA"):
        pytest.skip("NEGATION_DATA is not set")
    return Path(os.environ["NEGATION_DATA"]).resolve()


@pytest.fixture(scope="session")
def cli():
    """Runs `negation-parsing`, which must succeed, or with `fails` give one clean error."""

    def run(*arguments, fails=False, **options):
        command = [Path(sys.executable).with_name("negation-parsing"), *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert bool(result.returncode) == fails, result.stderr
        return result

    return run


# `python -m allennlp`, as the body of a forked process.
_RUN_ALLENNLP = """
import os, runpy, sys
os.chdir(cwd)
os.environ.update(variables)
os.dup2(os.open(folder / "out", os.O_WRONLY | os.O_CREAT), 1)
os.dup2(os.open(folder / "err", os.O_WRONLY | os.O_CREAT), 2)
sys.stdin, sys.argv[1:] = open(folder / "in", encoding="utf-8"), arguments
runpy.run_module("allennlp", run_name="__main__")
"""


@pytest.fixture(scope="session")
def start_allennlp(tmp_path_factory):
    """Starts the real command in a fork of a process that has done its slow imports already."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["allennlp.commands", "allennlp_models.structured_prediction"])

    def start(*arguments, cwd=ROOT, input="", variables=()):
        folder = tmp_path_factory.mktemp("streams")
        (folder / "in").write_text(input, "utf-8")
        names = {"cwd": cwd, "folder": folder, "arguments": [*map(str, arguments), *PLUGIN]}
        names["variables"] = variables
        process = context.Process(target=exec, args=(_RUN_ALLENNLP, names))
        process.start()
        return process, folder

    return start


@pytest.fixture(scope="session")
def allennlp(start_allennlp):
    """Runs `allennlp` with our plugin, like `cli`. With `env`, it gets a fresh interpreter."""

    def run(*arguments, fails=False, **options):
        if "env" in options:
            command = [sys.executable, "-m", "allennlp", *map(str, arguments), *PLUGIN]
            result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        else:
            process, folder = start_allennlp(*arguments, **options)
            process.join()
            streams = ((folder / name).read_text("utf-8") for name in ("out", "err"))
            result = subprocess.CompletedProcess(arguments, process.exitcode, *streams)
        output = result.stdout + result.stderr
        assert "Traceback" not in output, output[-3000:]
        assert bool(result.returncode) == fails, output[-3000:]
        return result

    return run


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A small untrained BERT with a vocabulary from the sample, so that tests download nothing."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    from negation_parsing.corpora import read_corpus

    folder = tmp_path_factory.mktemp("encoder")
    sample = read_corpus(ROOT / "fixtures/sample#train")
    counts = Counter(token.lower() for sentence in sample for token in sentence.tokens)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "un", "##less", *string.punctuation]
    pieces += [
        prefix + character
        for character in string.ascii_lowercase + string.digits
        for prefix in ("", "##")
    ]
    pieces += [word for word, count in counts.items() if count > 1]
    vocabulary = list(dict.fromkeys(pieces))
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(len(vocabulary), 48, max_position_embeddings=66, **sizes)).save_pretrained(
        folder
    )
    return folder


@pytest.fixture(scope="session")
def tiny_overrides(tiny_encoder):
    """Turns the quickstart's config into one that trains in seconds."""
    return {
        "model.encoder.model_name": str(tiny_encoder),
        "model.scorer.hidden_dim": 48,
        "model.bfloat16": False,
        "trainer.num_epochs": 8,
        "trainer.no_grad": [],
        "trainer.optimizer": {"type": "fused_adamw", "lr": 4e-3},
    }


@pytest.fixture(scope="session")
def archive(allennlp, tiny_overrides, tmp_path_factory):
    """A model.tar.gz from the real `allennlp train`. It knows the commonest cues."""
    folder = tmp_path_factory.mktemp("run")
    overrides = json.dumps(tiny_overrides)
    allennlp("train", "training_configs/quickstart.jsonnet", "-s", folder, "-o", overrides)
    return folder / "model.tar.gz"


@pytest.fixture(scope="session")
def model(archive):
    import negation_parsing

    return negation_parsing.load(archive)


@pytest.fixture(scope="session")
def export(cli, archive, root, tmp_path_factory):
    """The default export of `archive`, with the report on the sample's dev split beside it."""
    folder = tmp_path_factory.mktemp("export") / "fast"
    result = cli("export", archive, folder, "--dev", root / "fixtures/sample#dev", "--json")
    folder.with_name("report.json").write_text(result.stdout)
    return folder


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keeps the tests' parses out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEGATION_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def treebank():
    return ROOT / "fixtures/formats/treebank.conllu"


@pytest.fixture(scope="session")
def ud_archive(allennlp, tiny_encoder, treebank, tmp_path_factory):
    """A UD parser from the real `allennlp train`. It has learned the small treebank by heart."""
    folder = tmp_path_factory.mktemp("ud")
    overrides = {
        "train_data_path": str(treebank),
        "validation_data_path": str(treebank),
        "model.encoder.model_name": str(tiny_encoder),
        "model.bfloat16": False,
        "data_loader": {"batch_size": 8, "batches_per_epoch": 80},
        "validation_data_loader": {"batch_size": 8},
        "trainer.num_epochs": 1,
        "trainer.no_grad": [],
        "trainer.optimizer": {"type": "fused_adamw", "lr": 8e-3},
    }
    allennlp(
        "train", "training_configs/ud_minilm.jsonnet", "-s", folder, "-o", json.dumps(overrides)
    )
    return folder / "model.tar.gz"
