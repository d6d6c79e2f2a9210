"""What the recommended model costs to build, how it scores, and its card."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import recorded
from recording import predict
from table_parts import markdown, result_of

import negation_parsing
from negation_parsing.annotation import Sentence
from negation_parsing.corpora.distributions import DISTRIBUTIONS, NEGATION_CORPORA
from negation_parsing.scoring import break_down

FORMAT_VERSION = 1
# A copy of a built model's scores.json.
RECORD = "recommended_model"
_COMMONEST_ERRORS = 4


def cost() -> str:
    minutes = result_of(RECORD)["minutes"]
    return (
        "Pre-training took {pretraining} minutes and fine-tuning {fine_tuning}, ".format(**minutes)
        + "on one core with bfloat16.\n"
        "Allow three times that on a core without it.\n"
        "The BLLIP parser needs a C++ compiler, and about 5 minutes to build.\n"
        "Converting parses about 4,000 sentences, at about 3 a second on each core.\n"
        "Allow 8 GB of memory, 4 GB of disk and 0.7 GB of downloads, besides the Python packages.\n"
    )


def measure(
    model: negation_parsing.Annotator,
    tests: Mapping[str, Sequence[Sentence]],
    training: Mapping[str, Any],
) -> dict[str, Any]:
    domains = {}
    for title, gold in tests.items():
        found = predict(model, gold, gold_cues=False)
        errors = break_down(gold, found)
        domains[title] = {
            "negations": errors.instances["gold"]["total"],
            "found": errors.instances["system"]["total"],
            "scores": recorded.scores(gold, found, as_published=False),
            "cues_given": recorded.scores(gold, predict(model, gold, True), as_published=False),
            "errors": {kind: row["total"] for kind, row in errors.counts.items()},
        }
    return {
        "format_version": FORMAT_VERSION,
        "encoder": training["pretraining"]["settings"]["model"]["encoder"]["model_name"],
        **{key: training[key] for key in ("commit", "hardware", "versions")},
        "minutes": {
            "pretraining": round(training["pretraining"]["wall_seconds"] / 60),
            "fine_tuning": round(training["wall_seconds"] / 60),
        },
        "domains": domains,
    }


def as_json(scores: Mapping[str, Any]) -> str:
    return json.dumps(scores, indent=1) + "\n"


def score_table(scores: Mapping[str, Any]) -> str:
    header = ["Test split", "Negations", "Found", "Missed cues", "Cues", "Full"]
    rows = [
        [
            title,
            one["negations"],
            one["found"],
            one["errors"]["missed_cue"],
            *(f"{one['scores'][key]:.2f}" for key in ("cue_f1", "full_negation_f1")),
            *(f"{one['cues_given'][key]:.2f}" for key in ("scope_token_f1", "scope_f1")),
        ]
        for title, one in scores["domains"].items()
    ]
    return markdown([*header, "Scope tokens, cues given", "Scopes, cues given"], rows)


def _commonest(errors: Mapping[str, int]) -> str:
    kinds = (+Counter(errors)).most_common(_COMMONEST_ERRORS)
    return ", ".join(f"{kind.replace('_', ' ')} ({count})" for kind, count in kinds) or "none"


def card(scores: Mapping[str, Any]) -> str:
    corpora = [DISTRIBUTIONS[name] for name in NEGATION_CORPORA]
    errors = [[title, _commonest(one["errors"])] for title, one in scores["domains"].items()]
    return (
        Path(__file__)
        .with_suffix(".md")
        .read_text(encoding="utf-8")
        .format(
            encoder=scores["encoder"],
            commit=scores["commit"],
            data=markdown(["Corpus", "Terms"], ([one.credit, one.terms] for one in corpora)),
            scores=score_table(scores),
            errors=markdown(["Test split", "Commonest errors"], errors),
        )
    )


TABLES: dict[str, Callable[[], str]] = {
    "model_cost": cost,
    "model_scores": lambda: score_table(result_of(RECORD)),
}
