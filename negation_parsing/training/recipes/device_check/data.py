"""The data that the sample corpus lacks: trees, and phenomena other than negation with targets."""

import random
from pathlib import Path

from negation_parsing.annotation import Sentence
from negation_parsing.common.files import read_text, split_lines
from negation_parsing.common.installing import shipped_folder
from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.syntax.conllu import read_treebank

_WORDS = {
    "NOUN": ("doctor", "pilot", "child", "baker", "letter", "window", "garden", "engine"),
    "VERB": ("see", "find", "follow", "paint", "leave", "watch"),
    "ADJECTIVE": ("old", "quiet", "small", "green", "heavy"),
}
# Each word has its head and relation. One in capitals stands for any of its class.
_TREES = (
    "The/2/det NOUN/4/nsubj will/4/aux VERB/0/root the/6/det NOUN/4/obj",
    "A/3/det ADJECTIVE/3/amod NOUN/6/nsubj did/6/aux not/6/advmod VERB/0/root it/6/obj",
    "They/2/nsubj VERB/0/root no/4/det NOUN/2/obj near/7/case the/7/det NOUN/2/obl",
    "The/2/det NOUN/4/nsubj is/4/cop ADJECTIVE/0/root and/6/cc ADJECTIVE/4/conj",
    "VERB/0/root the/4/det ADJECTIVE/4/amod NOUN/1/obj",
)


def write_data(folder: Path) -> None:
    draw = random.Random(1)
    for split, size in ("train", 150), ("dev", 40):
        trees = [_conllu(draw.choice(_TREES), draw) for _ in range(size)]
        (folder / f"{split}.conllu").write_text("\n".join(trees), encoding="utf-8")
    records = split_lines(read_text(shipped_folder("fixtures") / "assertions/sentences.jsonl"))
    for split, chosen in ("train", records[::4]), ("dev", records[2::24]):
        (folder / f"{split}.jsonl").write_text("\n".join(chosen), encoding="utf-8")


def held_out(kind: str, folder: Path) -> list[Sentence]:
    """Labelled sentences that the model of this kind is not trained on."""
    if kind == "ud":
        return read_treebank(folder / "dev.conllu")
    if kind == "targets":
        return list(read_corpus(folder / "dev.jsonl"))
    sample = shipped_folder("fixtures") / "sample"
    return [*read_corpus(f"{sample}#dev"), *read_corpus(f"{sample}#test")]


def _conllu(tree: str, draw: random.Random) -> str:
    lines = []
    for number, entry in enumerate(tree.split(), 1):
        word, head, relation = entry.split("/")
        if word in _WORDS:
            word = draw.choice(_WORDS[word])
        lines.append(f"{number}\t{word}\t_\t_\t_\t_\t{head}\t{relation}\t{head}:{relation}\t_\n")
    return "".join(lines)
