import os

import pytest

# Parses any sentence as a subject and a predicate, and logs who parsed what.
STAND_IN = """
import os, types

class RerankingParser:
    @classmethod
    def from_unified_model_dir(cls, folder, parsing_options):
        return cls()

    def parse(self, words):
        if os.environ.get("DIE_AT") in words:
            os._exit(1)
        with open(os.path.join(os.path.dirname(__file__), "log"), "a") as log:
            print(*words, file=log)
        if "Gibberish" in words:
            return []
        first, *rest = (f"({'RB' if w in ('not', 'never') else 'NN'} {w})" for w in words)
        return [types.SimpleNamespace(ptb_parse=f"(S1 (S (NP {first}) (VP {' '.join(rest)})))")]
"""


@pytest.fixture
def stand_in_parser(tmp_path):
    """The environment of a command that finds a mock of BLLIP, and has an empty cache."""
    (tmp_path / "models/bllip_wsj_no_aux").mkdir(parents=True)
    (tmp_path / "bllipparser.py").write_text(STAND_IN)
    names = "PYTHONPATH", "NLTK_DATA", "NEGATION_CACHE", "HOME"
    return os.environ | dict.fromkeys(names, str(tmp_path))


@pytest.fixture
def no_parser(stand_in_parser, tmp_path):
    (tmp_path / "bllipparser.py").write_text("raise ModuleNotFoundError")
    return stand_in_parser
