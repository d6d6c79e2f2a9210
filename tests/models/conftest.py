from collections import defaultdict

import pytest
import torch
import transformers

from negation_parsing.corpora import read_corpus
from negation_parsing.decoding import cue_tags
from negation_parsing.modules.word_encoder import TransformerWordEncoder


@pytest.fixture(scope="module")
def of_each_kind(root):
    kinds = defaultdict(list)
    for sentence in sorted(
        read_corpus(root / "fixtures/sample#train"), key=lambda s: len(s.tokens)
    ):
        kinds[
            tuple(cue_tags.kind_of(sentence.tokens, found.cue) for found in sentence.negations)
        ].append(sentence)
    return [sentences[0] for sentences in kinds.values()]


@pytest.fixture
def assert_learns(of_each_kind):
    def check(model, rate):
        optimizer = torch.optim.Adam(model.parameters(), rate)
        for step in range(300):
            optimizer.zero_grad()
            model.train()(of_each_kind)["loss"].backward()
            optimizer.step()
            if step % 10 == 9 and model.eval().annotate(of_each_kind) == of_each_kind:
                break
        assert model.eval().annotate(of_each_kind) == of_each_kind
        assert model.annotate(of_each_kind, gold_cues=True) == of_each_kind

    return check


@pytest.fixture
def untrained_encoder(tiny_encoder, tmp_path):
    def make(kind, **settings):
        tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder)
        tokenizer.save_pretrained(tmp_path)
        sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
        transformers.AutoConfig.for_model(
            kind, vocab_size=len(tokenizer), pad_token_id=0, num_hidden_layers=2, **sizes
        ).save_pretrained(tmp_path)
        torch.manual_seed(0)
        return TransformerWordEncoder(str(tmp_path), load_weights=False, **settings)

    return make


@pytest.fixture(scope="session")
def tiny_modernbert(tiny_encoder, tmp_path_factory):
    """Untrained, with global and local layers in each half, and a window that sentences pass."""
    folder = tmp_path_factory.mktemp("modernbert")
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder)
    tokenizer.save_pretrained(folder)
    config = transformers.ModernBertConfig(
        vocab_size=len(tokenizer),
        hidden_size=48,
        intermediate_size=64,
        num_hidden_layers=4,
        num_attention_heads=2,
        global_attn_every_n_layers=2,
        local_attention=8,
        initializer_range=0.1,
        pad_token_id=tokenizer.pad_token_id,
    )
    torch.manual_seed(0)
    transformers.ModernBertModel(config).save_pretrained(folder)
    return folder
