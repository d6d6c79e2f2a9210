import json
import math
import string

import pytest
import torch
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import XLMRobertaConfig, XLMRobertaModel, XLMRobertaTokenizerFast

from negation_parsing import InputError, load, plugin  # noqa: F401
from negation_parsing.annotation import Sentence
from negation_parsing.cli import main
from negation_parsing.corpora import read_corpus
from negation_parsing.models.export.trimming import pieces_of, trim, words_seen
from negation_parsing.models.export.writing import write_export
from negation_parsing.runtime.model import ExportedModel
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.windows import Framing

SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
FRAMING = Framing(opening=[0], closing=[2], window=60, padding=1, unknown=3)
RUSSIAN = ["никогда", "ничего", "нигде", "никто"]


@pytest.fixture(scope="module")
def sentences(root):
    return read_corpus(root / "fixtures/sample#train").sentences


def words_of(sentences):
    return [token for sentence in sentences for token in sentence.tokens]


def trained_tokenizer(kind, words):
    settings = {"vocab_size": 1200, "special_tokens": SPECIAL, "show_progress": False}
    model, splitting, trainer = {
        "unigram": (
            models.Unigram(),
            pre_tokenizers.Metaspace(),
            trainers.UnigramTrainer(unk_token="<unk>", **settings),
        ),
        "wordpiece": (
            models.WordPiece(unk_token="<unk>"),
            pre_tokenizers.BertPreTokenizer(),
            trainers.WordPieceTrainer(**settings),
        ),
        "bpe": (
            models.BPE(),
            pre_tokenizers.ByteLevel(),
            trainers.BpeTrainer(initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), **settings),
        ),
    }[kind]
    tokenizer = Tokenizer(model)
    tokenizer.pre_tokenizer = splitting
    tokenizer.train_from_iterator([*words, *RUSSIAN * 50, *string.ascii_letters], trainer)
    # As in XLM-R, this one comes last.
    tokenizer.add_special_tokens(["<mask>"])
    return tokenizer


@pytest.fixture(scope="module", params=["unigram", "wordpiece", "bpe"])
def tokenizer(request, sentences):
    return trained_tokenizer(request.param, words_of(sentences))


def spelled(tokenizer, word):
    return [tokenizer.id_to_token(piece) for piece in pieces_of(tokenizer, [word])[0]]


def test_its_own_words_keep_their_pieces_and_others_fall_apart(tokenizer, sentences):
    kept_words = [*words_of(sentences[:30]), "<mask>", "a☃b"]
    trimmed = trim(tokenizer, FRAMING, kept_words, spare=0)
    assert trimmed.tokenizer.get_vocab_size() < 0.7 * tokenizer.get_vocab_size()
    for word in kept_words:
        assert spelled(trimmed.tokenizer, word) == spelled(tokenizer, word)

    others = sorted({*words_of(sentences), *RUSSIAN})
    longer = 0
    for word, new_ids in zip(others, pieces_of(trimmed.tokenizer, others), strict=True):
        # The rows of the old table that the word now gets still spell it.
        pieces = [tokenizer.id_to_token(trimmed.kept[piece]) for piece in new_ids]
        before = spelled(tokenizer, word)
        assert "".join(pieces).replace("##", "") == "".join(before).replace("##", "")
        longer += len(pieces) > len(before)
    assert longer > 100


def test_words_count_as_the_encoder_can_get_them():
    shouted, bare = Sentence(("NO", "FEVER")), Sentence(("do", "nt"))
    assert words_seen([shouted, bare], ENGLISH) >= {"No", "fever", "FEVER", "n't"}


def test_spare_pieces_go_to_the_texts_language(tokenizer, sentences):
    kept_words, others = words_of(sentences[:30]), words_of(sentences[30:])

    def changed(spare, words):
        smaller = trim(tokenizer, FRAMING, kept_words, spare).tokenizer
        return sum(spelled(smaller, word) != spelled(tokenizer, word) for word in words)

    assert changed(10**6, others) < changed(100, others) < changed(0, others)
    assert changed(10**6, RUSSIAN) == len(RUSSIAN)


@pytest.mark.parametrize(
    "model, cause",
    [
        (models.WordLevel({"no": 0}, unk_token="no"), "a WordLevel tokenizer cannot be trimmed"),
        (models.BPE({"n": 0}, [], end_of_word_suffix="</w>"), "cannot be trimmed"),
    ],
)
def test_other_tokenizers_are_refused(model, cause):
    with pytest.raises(InputError, match=cause):
        trim(Tokenizer(model), FRAMING, ["no"], spare=0)


def answers(sentences):
    return [
        (sentence, [instance.confidence for instance in sentence.negations])
        for sentence in sentences
    ]


def test_a_trimmed_xlm_roberta_hybrid_gives_the_same_answers(sentences, tmp_path):
    """It is untrained, so its answers hang on every weight."""
    tokenizer = trained_tokenizer("unigram", words_of(sentences))
    stored = json.loads(tokenizer.to_str())
    # With the padding last, its id changes, and XLM-R counts positions from that.
    vocab = stored["model"]["vocab"]
    vocab[1], vocab[-1] = vocab[-1], vocab[1]
    padding = stored["added_tokens"][1]["id"] = len(vocab) - 1
    encoder = tmp_path / "encoder"
    whole = Tokenizer.from_str(json.dumps(stored))
    XLMRobertaTokenizerFast(tokenizer_object=whole).save_pretrained(encoder)
    sizes = {"num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    sizes |= {"pad_token_id": padding, "max_position_embeddings": padding + 200}
    torch.manual_seed(0)
    config = XLMRobertaConfig(vocab_size=whole.get_vocab_size(), hidden_size=32, **sizes)
    XLMRobertaModel(config).save_pretrained(encoder)
    reader = DatasetReader.from_params(Params({"type": "jsonl"}))
    settings = {"model_name": str(encoder), "layer_attention": False, "max_pieces": 128}
    model = Model.from_params(
        Params({"type": "negation_hybrid", "encoder": settings}),
        vocab=Vocabulary.from_instances([reader.text_to_instance(["No"])]),
    ).eval()
    for scorer in model.cue_scorer, model.arc_scorer:
        torch.nn.init.normal_(scorer.weight)

    kept_sentences, found = sentences[:12], {}
    for name, trim_to in ("whole", ()), ("trimmed", kept_sentences):
        (tmp_path / name).mkdir()
        write_export(model, tmp_path / name, "none", trim_to=trim_to, spare_pieces=0)
        found[name] = ExportedModel(tmp_path / name).annotate(kept_sentences)
    assert any(sentence.negations for sentence in found["whole"])
    assert answers(found["trimmed"]) == answers(found["whole"])
    assert ExportedModel(tmp_path / "trimmed")._framing.padding < padding


def test_the_command_trims_an_8_bit_export(archive, export, root, tmp_path, capsys):
    corpus, folder = f"{root}/fixtures/sample#dev", tmp_path / "trimmed"
    options = ["--trim-to", corpus, "--spare-pieces", "20"]
    assert main(["export", str(archive), str(folder), *options]) == 0
    kept, whole = (
        Tokenizer.from_file(str(path / "tokenizer.json")).get_vocab_size()
        for path in (folder, export)
    )
    assert f"kept {kept:,} of the encoder's {whole:,} word pieces" in capsys.readouterr().err
    sizes = [(path / "encoder.weights").stat().st_size for path in (export, folder)]
    assert math.isclose(sizes[0] - sizes[1], (whole - kept) * (48 + 4), rel_tol=0.1)

    kept_sentences = read_corpus(corpus).sentences
    before, after = (
        answers(load(path).annotate_sentences(kept_sentences)) for path in (export, folder)
    )
    assert after == before
    (negation,) = load(folder)("The zookeeper did not yodel.").negations
    assert negation.cue[0].text == "not"


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--spare-pieces", "5"], "needs --trim-to"),
        (["--trim-to", "empty.txt", "--spare-pieces", "-1"], "0 or more"),
        (["--trim-to", "empty.txt"], "empty.txt"),
        (["--trim-to", "nowhere.txt"], "nowhere.txt"),
    ],
)
def test_mistakes_get_one_message(archive, tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.txt").write_text("\n")
    assert main(["export", str(archive), "out", *options]) != 0
    assert cause in capsys.readouterr().err and not (tmp_path / "out").exists()
