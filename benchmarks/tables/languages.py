"""The tables of the Norwegian and Spanish models, and of transfer from English."""

from collections.abc import Callable

from benchmarks.papers import language_scores, languages
from benchmarks.recorded_runs import read_run
from benchmarks.results_folder import NotRecorded, read_json, read_result, results_folder
from benchmarks.tables.markdown import NO_VALUE, from_to, mean_and_spread, table

_NOT_RUN = "not run"
# Each column's corpus, and its key among a record's dev scores.
_TRANSFER_COLUMNS = {
    "Norwegian cues": ("norec", "cue_f1"),
    "Norwegian full negation": ("norec", "full_negation_f1"),
    "Spanish negation cues": ("nerubios", "flat_cue_f1"),
    "Spanish negation scopes": ("nerubios", "flat_scope_f1"),
}
# Each row's config, where {} stands for the column's corpus.
_TRANSFER_ROWS = {"English alone": "english", "the language alone": "{}", "both": "{}_and_english"}


def _against_published() -> str:
    try:
        recorded = read_result(language_scores.RECORD)["rows"]
    except NotRecorded:
        recorded = {}
    rows = []
    for name, benchmark in languages.BENCHMARKS.items():
        for measure in benchmark.measures:
            ours, margin = [NO_VALUE, _NOT_RUN, NO_VALUE], NO_VALUE
            if scores := recorded.get(name, {}).get(measure.title):
                seeds = ", ".join(f"{seed:.2f}" for seed in scores["seeds"])
                ours = [seeds, f"**{scores['mean']:.2f}**", from_to(scores["interval"])]
                margin = f"{scores['mean'] - measure.published:+.2f}"
            rows.append([benchmark.title, measure.title, *ours, f"{measure.published:.2f}", margin])
    header = ["Test split", "F1 of", "Seeds", "Mean", "95% interval", "Published", "Margin"]
    return table(header, rows)


def _packaged() -> str:
    result = read_result(language_scores.RECORD)
    rows = []
    for name, packaged in result.get("packaged", {}).items():
        benchmark = languages.BENCHMARKS[name]
        for measure in benchmark.measures:
            ours = packaged[measure.title]
            cells = f"**{ours['mean']:.2f}**", from_to(ours["interval"]), f"{measure.published:.2f}"
            rows.append([benchmark.title, measure.title, *cells])
    return table(["Test split", "F1 of", "Packaged model", "95% interval", "Published"], rows)


def _dev_scores(encoder: str, config: str, corpus: str) -> list[dict[str, float]]:
    """Those of each recorded seed."""
    if languages.is_recipe(encoder, config):
        return [read_run(folder)["dev"] for folder in languages.recorded_runs(corpus)]
    files = sorted(results_folder().glob(f"transfer/transfer_{encoder}_{config}_seed*.json"))
    return [read_json(file)["dev"][corpus] for file in files]


def _transfer() -> str:
    rows = []
    for encoder, (encoder_title, _) in languages.ENCODERS.items():
        for title, config in _TRANSFER_ROWS.items():
            cells = []
            for corpus, key in _TRANSFER_COLUMNS.values():
                seeds = [dev[key] for dev in _dev_scores(encoder, config.format(corpus), corpus)]
                cells.append(mean_and_spread(seeds) if seeds else _NOT_RUN)
            if encoder == languages.RECIPE_ENCODER or set(cells) != {_NOT_RUN}:
                rows.append([encoder_title, title, *cells])
    return table(["Encoder", "Trained on", *_TRANSFER_COLUMNS], rows)


TABLES: dict[str, Callable[[], str]] = {
    "languages": _against_published,
    "transfer": _transfer,
    "packaged_languages": _packaged,
}
