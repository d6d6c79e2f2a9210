from collections import defaultdict

import pytest
import torch

from negation_parsing.corpora import read_corpus
from negation_parsing.decoding import cue_tags


@pytest.fixture(scope="module")
def of_each_kind(root):
    kinds = defaultdict(list)
    for one in sorted(read_corpus(root / "fixtures/sample#train"), key=lambda s: len(s.tokens)):
        kinds[tuple(cue_tags.kind_of(one.tokens, n.cue) for n in one.negations)].append(one)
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
