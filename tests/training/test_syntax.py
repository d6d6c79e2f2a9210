"""Syntactic pre-training, trees for the syntactic mappings, and multitask training."""

import json
import shutil
from dataclasses import replace

import pytest
import torch

import negation_parsing
from negation_parsing import InputError, Negation
from negation_parsing.annotation import whole_tokens
from negation_parsing.corpora import read_corpus, write_corpus
from negation_parsing.corpora.syntax.conllu import read_treebank
from negation_parsing.dataset_readers.corpus_reader import CorpusReader
from negation_parsing.inference.trees import with_trees
from negation_parsing.models import loading
from negation_parsing.modules.augmentation import SpellingNoise

QUICKSTART = "training_configs/quickstart.jsonnet"


@pytest.fixture(scope="module")
def negated(treebank):
    """The treebank's first four sentences, without trees, each with the scope of its first cue."""
    sentences = []
    for sentence, cue, scope in zip(
        read_treebank(treebank),
        (4, 4, 2, 2),
        ([0, 1, 2, 3, 5, 6, 7, 8], [0, 3, 5], [0, 1, 3, 4, 5, 6, 7, 8], [0, 1, 3, 4, 5, 6]),
        strict=False,
    ):
        parts = (whole_tokens(sentence.tokens, part) for part in ([cue], scope, [cue + 1]))
        sentences.append(
            replace(sentence, syntax=None).with_annotation({"negation": [Negation(*parts)]})
        )
    return sentences


@pytest.fixture
def corpus(negated, tmp_path):
    write_corpus(negated, tmp_path / "corpus.txt")
    return tmp_path / "corpus.txt"


def test_the_parser_learns_and_reports_attachment_scores(allennlp, ud_archive, treebank, tmp_path):
    allennlp("evaluate", ud_archive, treebank, "--output-file", tmp_path / "scores.json")
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores["UAS"] == scores["LAS"] == 100
    with pytest.raises(InputError, match="does not mark negation"):
        negation_parsing.load(ud_archive)


def test_parsed_trees_are_cached(ud_archive, treebank, negated, tmp_path, monkeypatch):
    monkeypatch.setenv("NEGATION_CACHE", str(tmp_path))
    expected = [sentence.syntax.heads for sentence in read_treebank(treebank)[:4]]
    state = torch.get_rng_state()
    assert [sentence.syntax.heads for sentence in with_trees(negated, ud_archive)] == expected
    assert torch.equal(state, torch.get_rng_state())
    monkeypatch.delattr(loading, "load_parser")
    assert [sentence.syntax.heads for sentence in with_trees(negated, ud_archive)] == expected


def test_a_negation_model_gives_no_trees(archive, negated):
    with pytest.raises(InputError, match="does not parse dependencies"):
        with_trees(negated, archive)


def test_a_model_needs_neither_parser_nor_trees_afterwards(
    allennlp, tiny_overrides, ud_archive, corpus, tmp_path
):
    parser = shutil.copy(ud_archive, tmp_path / "parser.tar.gz")
    overrides = tiny_overrides | {
        "train_data_path": str(corpus),
        "validation_data_path": str(corpus),
        "dataset_reader.mapping": "syntactic",
        "dataset_reader.trees": str(parser),
        "model.start_from": str(parser),
        "model.encoder.model_name": "no/such-model",
        "data_loader.batches_per_epoch": 120,
        "trainer.num_epochs": 1,
        "trainer.no_grad": ["word_embeddings"],
    }
    allennlp("train", QUICKSTART, "-s", tmp_path / "run", "-o", json.dumps(overrides))
    frozen = "encoder.transformer.embeddings.word_embeddings.weight"
    trained, earlier = (
        torch.load(folder / "best.th") for folder in (tmp_path / "run", ud_archive.parent)
    )
    assert torch.equal(trained[frozen], earlier[frozen])
    parser.unlink()
    archive = tmp_path / "run/model.tar.gz"
    allennlp("evaluate", archive, corpus, "--output-file", tmp_path / "scores.json")
    assert json.loads((tmp_path / "scores.json").read_text())["full_negation_f1"] == 100
    assert negation_parsing.load(archive)("She left and did not return").is_negated("return")


def test_training_without_trees_says_so(allennlp, tiny_overrides, tmp_path):
    overrides = json.dumps(tiny_overrides | {"dataset_reader.mapping": "syntactic_direct"})
    result = allennlp("train", QUICKSTART, "-s", tmp_path, "-o", overrides, fails=True)
    assert "train.txt:" in result.stderr and "tree" in result.stderr.splitlines()[-1]


def test_noise_keeps_the_tree_whole(negated, treebank):
    sentence = with_trees(negated, treebank)[3]
    noisy = SpellingNoise(no_full_stop=1)(sentence)
    assert noisy.syntax.heads == sentence.syntax.heads[:-1] and len(noisy.tokens) == 7


def test_a_multitask_archive_is_an_ordinary_one(allennlp, tiny_overrides, treebank, root, tmp_path):
    sample = root / "fixtures/sample"
    overrides = tiny_overrides | {
        "train_data_path": [f"{sample}#train", str(treebank)],
        "validation_data_path": f"{sample}#dev",
        "data_loader.batch_sampler.cue_free_share": 1,
        "trainer.num_epochs": 3,
    }
    config = "training_configs/minilm/conandoyle_nested_multitask.jsonnet"
    allennlp("train", config, "-s", tmp_path, "-o", json.dumps(overrides))
    weights = torch.load(tmp_path / "best.th")
    assert weights["syntax_scorer.weight"].any() and weights["syntax_mix.weights"].any()
    assert not torch.equal(weights["syntax_mix.weights"], weights["encoder.mix.weights"])
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert "training_syntax_f1" in metrics and "validation_syntax_f1" not in metrics
    archive = tmp_path / "model.tar.gz"
    allennlp("evaluate", archive, f"{sample}#test", "--output-file", tmp_path / "scores.json")
    assert json.loads((tmp_path / "scores.json").read_text())["cue_f1"] > 40
    text = "She did not open the door."
    result = allennlp("predict", archive, "-", input=json.dumps({"text": text}))
    answer = json.loads(result.stdout.partition("prediction: ")[2].splitlines()[0])
    assert answer["negations"] and answer == negation_parsing.load(archive)(text).to_json()


def test_convert_takes_trees_from_conllu(cli, corpus, treebank, tmp_path):
    graph = tmp_path / "graph.conll"
    arguments = "convert", corpus, graph, "--to", "graph", "--mapping", "syntactic"
    assert "corpus.txt:1" in cli(*arguments, fails=True).stderr and not graph.exists()
    cli(*arguments, "--trees", treebank)
    assert graph.read_text().splitlines()[0].endswith("3:S")
    assert read_corpus(graph, "syntactic").sentences == read_corpus(corpus).sentences
    assert "applies only" in cli("convert", corpus, graph, "--trees", treebank, fails=True).stderr


def test_convert_names_a_missing_tree_and_spares_the_treebank(cli, corpus, treebank, tmp_path):
    trees = tmp_path / "trees.conllu"
    trees.write_text(treebank.read_text().replace("heavy", "light"))
    options = "--to", "graph", "--mapping", "syntactic", "--trees", trees
    assert "corpus.txt:1: no tree in" in cli("convert", corpus, "-", *options, fails=True).stderr
    # Under its own name, it would be refused for its suffix alone.
    (alias := tmp_path / "alias.conll").symlink_to(trees)
    assert "a file that is read" in cli("convert", corpus, alias, *options, fails=True).stderr


def test_the_reader_takes_trees_from_a_split_of_a_folder(corpus, treebank, tmp_path):
    shutil.copyfile(treebank, tmp_path / "en-train.conllu")
    reader = CorpusReader("syntactic", trees=f"{tmp_path}#train")
    assert all(instance["sentences"].metadata.syntax for instance in list(reader.read(corpus)))


def test_view_draws_the_syntactic_mappings_given_trees(cli, corpus, treebank):
    assert "not drawn:" in cli("view", corpus, "-o", "-").stdout.partition("<article")[2][:3000]
    page = cli("view", corpus, "--trees", treebank, "-o", "-").stdout
    assert "not drawn:" not in page.partition("<article")[2].rpartition("</article>")[0]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", "  "),
        lambda text: "\n\n" + text.replace("\n\n", "\n \n\n").rstrip(),
        lambda text: text.replace("nsubj", "NSUBJ"),
    ],
)
def test_conllu_reads_as_people_save_it(treebank, tmp_path, change):
    (tmp_path / "a.conllu").write_bytes(change(treebank.read_text()).encode())
    clean, saved = (
        [(sentence.tokens, sentence.syntax) for sentence in read_treebank(path)]
        for path in (treebank, tmp_path)
    )
    assert saved == clean and (6, 1, "nsubj") in clean[1][1].enhanced
    assert clean[3][0][1:3] == ("do", "n't")


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("\t3\tdet", "\t10\tdet", ":2: a head must be a number from 0 to 9"),
        ("\t3\tdet", "\t_\tdet", ":2: a head must be"),
        ("\t0\troot", "\t3\troot", ":4: the heads form a cycle"),
        ("\t3:det\t_", "", ":2: CoNLL-U has 10 columns, and this line has 8"),
        ("\n\n", "\n", ":12: expected word 10;"),
    ],
)
def test_bad_conllu_is_refused_with_its_line(treebank, tmp_path, old, new, message):
    (tmp_path / "a.conllu").write_text(treebank.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=f"a.conllu{message}"):
        read_treebank(tmp_path / "a.conllu")


def test_the_real_treebank_has_its_published_size(corpora):
    assert len(read_treebank(corpora / "UD_English-EWT#dev")) == 2001
