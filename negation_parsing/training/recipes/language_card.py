"""The scores and the card of a model that was trained on one language's corpus."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from negation_parsing.common.files import read_text
from negation_parsing.corpora import Corpus
from negation_parsing.corpora.distributions import DISTRIBUTIONS
from negation_parsing.decoding.gate import read_gate
from negation_parsing.inference.annotator import Annotator, load
from negation_parsing.models.export.report import gate_counts
from negation_parsing.runtime.folder import TOKENIZER
from negation_parsing.scoring import score
from negation_parsing.scoring.figures import Address, figure_at
from negation_parsing.scoring.flat import without_overlaps
from negation_parsing.training.recipes import RECIPE_DATA, card
from negation_parsing.training.recipes.build import Build

_ENCODERS = {"FacebookAI/xlm-roberta-base": ["XLM-RoBERTa, by Conneau et al. (2020)", "MIT"]}


class Measure(NamedTuple):
    """`row` is one of the suite's."""

    title: str
    phenomenon: str
    row: Address


class ScoredCorpus(NamedTuple):
    """A user's own has no `distribution`."""

    title: str
    distribution: str
    suite: str
    measures: tuple[Measure, ...]


def write(
    build: Build,
    run_name: str,
    training: Mapping[str, Any],
    corpus: ScoredCorpus,
    splits: Mapping[str, Corpus],
) -> None:
    """`run_name` is the folder of the exported run, and `training` says how that went."""
    build.announce("Evaluate")
    model = load(build.output)
    config = json.loads(read_text(build.folder / run_name / "config.json"))
    scores = {
        "format_version": card.FORMAT_VERSION,
        "recipe": build.recipe,
        "trainings": {run_name: card.how_trained(training)},
        "encoder": config["model"]["encoder"]["model_name"],
        "overrides": build.overrides,
        "pieces": Tokenizer.from_file(str(build.output / TOKENIZER)).get_vocab_size(),
        "suite": corpus.suite,
        "f1": {name: f1(model, gold, corpus) for name, gold in splits.items()},
        "gate": _gate_counts(build.output, splits["dev"]),
    }
    card.finish(build, scores, _card(scores, corpus), f1_table(scores, corpus))


def f1(model: Annotator, gold: Corpus, corpus: ScoredCorpus) -> dict[str, float]:
    predicted = list(model.annotate_sentences(gold.sentences))
    if corpus.suite == "flat":
        # With one tag a word, a scope of one phenomenon can swallow a cue of the other.
        predicted = [without_overlaps(sentence, model.phenomena) for sentence in predicted]
    figures = {
        name: score(gold.sentences, predicted, suite=corpus.suite, phenomenon=name).figures
        for name in {measure.phenomenon for measure in corpus.measures}
    }
    return {
        measure.title: figure_at(figures[measure.phenomenon], (*measure.row, "f1"))
        for measure in corpus.measures
    }


def _gate_counts(export: Path, dev: Corpus) -> dict[str, int]:
    gate = read_gate(export)
    assert gate
    return gate_counts(gate, list(load(export, gate=False).annotate_sentences(dev.sentences)))


def _card(scores: Mapping[str, Any], corpus: ScoredCorpus) -> str:
    encoder, gate = scores["encoder"], scores["gate"]
    encoder_row = _ENCODERS.get(encoder, [encoder, "not known here; see the encoder's own card"])
    method = read_text(RECIPE_DATA / "language_method.md").format(
        encoder=encoder,
        corpus=corpus.title,
        pieces=scores["pieces"],
        skipped=card.share(gate["skipped"], gate["sentences"]),
        kept=card.share(gate["kept"], gate["instances"]),
    )
    if scores["overrides"]:
        method += f"\nThis build changed the recipe: `{json.dumps(scores['overrides'])}`\n"
    return read_text(RECIPE_DATA / f"{scores['recipe']}.md").format(
        method=method.strip(),
        scores=f1_table(scores, corpus),
        sources=sources(corpus, encoder_row),
    )


def sources(corpus: ScoredCorpus, *further_rows: list[str]) -> str:
    """Who made the corpus, and what its terms mean for a model."""
    if not corpus.distribution:
        return f"The terms of {corpus.title} are not known here."
    distribution = DISTRIBUTIONS[corpus.distribution]
    rows = [[distribution.credit, distribution.terms], *further_rows]
    terms = read_text(RECIPE_DATA / f"{corpus.distribution}_terms.md").strip()
    return f"{card.table(['Source', 'Terms'], rows)}\n\n{terms}"


def f1_table(scores: Mapping[str, Any], corpus: ScoredCorpus) -> str:
    titles = [measure.title for measure in corpus.measures]
    rows = [
        [split, *(f"{figures[title]:.2f}" for title in titles)]
        for split, figures in scores["f1"].items()
    ]
    return card.table([corpus.title, *titles], rows)
