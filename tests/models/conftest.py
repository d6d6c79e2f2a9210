from collections import defaultdict

import pytest

from negation_parsing import cue_tags
from negation_parsing.corpora import read_corpus


@pytest.fixture(scope="module")
def of_each_kind(root):
    kinds = defaultdict(list)
    for one in sorted(read_corpus(root / "fixtures/sample#train"), key=lambda s: len(s.tokens)):
        kinds[tuple(cue_tags.kind_of(one.tokens, n.cue) for n in one.negations)].append(one)
    return [sentences[0] for sentences in kinds.values()]
