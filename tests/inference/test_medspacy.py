"""The guide's swap, in the real medspaCy. `.ci/medspacy` makes the environment for it."""

import json
import os
import re
import subprocess

import pytest

AFTER_THE_SWAP = """
import json
from medspacy.postprocess import PostprocessingPattern, PostprocessingRule
from medspacy.postprocess import postprocessing_functions as f
from medspacy.visualization import visualize_ent

matcher = nlp.get_pipe("medspacy_target_matcher")
matcher.add([TargetRule(term, "SIGN") for term in ("gout", "rash", "cough")])
matcher.add(TargetRule("wheeze", "SIGN", attributes={"is_uncertain": True}))
condition = PostprocessingPattern(f.is_modified_by_category, category="POSSIBLE_EXISTENCE")
nlp.add_pipe("medspacy_postprocessor").add([PostprocessingRule([condition], f.remove_ent)])
nlp.add_pipe("medspacy_doc_consumer", config={"dtypes": ("ents", "context", "section")})
doc = nlp("Family History:\\ngout\\nAssessment:\\nNo fever. Possible rash. Has cough and wheeze.")
assert "NEGATED_EXISTENCE" in visualize_ent(doc, jupyter=False)
print(json.dumps({"pipes": nlp.pipe_names, **doc._.data}))
"""


@pytest.fixture(scope="module")
def data(root, tmp_path_factory):
    python = os.environ.get("MEDSPACY_PYTHON")
    if not python:
        pytest.skip("MEDSPACY_PYTHON is not set")
    guide = (root / "docs/guide/from-negspacy.md").read_text("utf-8")
    [swap] = re.findall(r"```python\n(import medspacy.*?)```", guide, re.DOTALL)
    command = [python, "-c", swap + AFTER_THE_SWAP]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path_factory.mktemp("a"))
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])


def having(data, attribute):
    return [
        text
        for text, value in zip(data["ents"]["text"], data["ents"][attribute], strict=True)
        if value
    ]


def test_the_model_the_sections_and_the_rules_all_set_flags(data):
    assert having(data, "is_negated") == ["fever"] and having(data, "is_family") == ["gout"]
    assert having(data, "is_uncertain") == ["wheeze"]
    assert data["ents"]["section_category"][0] == "family_history"


def test_a_postprocessors_rule_sees_our_cues(data):
    assert data["ents"]["text"] == ["gout", "fever", "cough", "wheeze"]


def test_the_doc_consumer_gets_the_context(data):
    columns = "ent_text", "modifier_text", "modifier_category", "modifier_direction"
    rows = zip(*(data["context"][name] for name in columns), strict=True)
    assert ("fever", "No", "NEGATED_EXISTENCE", "FORWARD") in rows
