"""Build the recommended model: download, convert, pre-train, train, export, evaluate.

Run it again to go on after a break.
"""

import argparse
import sys
from pathlib import Path

import model_card
import recipe
import runner_options
from best import fine_tuned
from experiment_sets import CORPORA, TITLES

import negation_parsing
from negation_parsing import cli
from negation_parsing.annotation import Sentence
from negation_parsing.conversion import to_sherlock
from negation_parsing.corpora import read_corpus
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_output, digest_of
from negation_parsing.recipes.runs import DEVICE_KEY, lock
from negation_parsing.runtime.folder import is_export

STAGE, SEED = "conandoyle", 1
CORPUS_NAMES = "conandoyle", "bioscope_abstracts", "bioscope_papers", "sfu"
CARD, SCORES = "MODEL_CARD.md", "scores.json"


def _in_one_scheme(domain: str, split: str) -> list[Sentence]:
    """The trees are cached, so training finds this work done."""
    corpus = read_corpus(f"{CORPORA[domain].corpus}#{split}")
    return corpus.sentences if corpus.format == "starsem" else to_sherlock(corpus).sentences


def _command(*words: str | Path) -> None:
    if status := cli.main(list(map(str, words))):
        sys.exit(status)


def _step(title: str) -> None:
    print(f"\n== {title}", flush=True)


def _export(run: Path, output: Path) -> None:
    """An export that is there already must be of these weights."""
    digest, noted = digest_of(run / "model.tar.gz"), output.with_suffix(".sha256")
    if not is_export(output):
        with atomic_output(noted) as stream:
            stream.write(digest)
        _command("export", run, output, "--dev", f"{CORPORA[STAGE].corpus}#dev")
    elif not noted.exists() or noted.read_text(encoding="utf-8") != digest:
        raise InputError("this is an export of other weights; move it away", str(output))


def build(arguments: argparse.Namespace) -> None:
    output = arguments.runs / "model"
    if not arguments.no_download:
        _step("Download")
        _command("download")
    _step("Convert")
    for domain in CORPUS_NAMES:
        _in_one_scheme(domain, "train")
    tests = {TITLES[domain]: _in_one_scheme(domain, "test") for domain in CORPUS_NAMES}
    _step("Pre-train and train")
    device = {} if arguments.cuda_device is None else {DEVICE_KEY: arguments.cuda_device}
    folder, training = fine_tuned(arguments.runs, STAGE, SEED, arguments.overrides | device)
    _step("Export")
    _export(folder, output)
    _step("Evaluate")
    scores = model_card.measure(negation_parsing.load(output), tests, training)
    for name, text in (SCORES, model_card.as_json(scores)), (CARD, model_card.card(scores)):
        with atomic_output(output / name) as stream:
            stream.write(text)
    print(f"{model_card.score_table(scores)}\nThe model is {output}; read its {CARD}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cost", action="store_true", help="only say what it takes")
    parser.add_argument("--no-download", action="store_true", help="use the corpora as they are")
    runner_options.add_runs(parser)
    arguments = parser.parse_args()
    arguments.runs = runner_options.enter(arguments.runs)
    try:
        print(model_card.cost(), flush=True)
        if not arguments.cost:
            with lock(recipe.folder_of(arguments.runs, STAGE, SEED)):
                build(arguments)
    except InputError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
