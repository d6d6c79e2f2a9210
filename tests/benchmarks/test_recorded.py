"""The committed records, against their predictions and the docs."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from benchmarks import __main__ as runner
from benchmarks import recorded_runs
from benchmarks.evaluations import CORPORA
from benchmarks.packaged import calibration, entities, languages, learning
from benchmarks.packaged.corpora import CORPUS_OF_LANGUAGE, record_of
from benchmarks.papers import best_scores, language_scores, sineva_findings, yoshida_findings
from benchmarks.papers.languages import BENCHMARKS
from benchmarks.results_folder import COMMITTED_RESULTS, read_json, read_result
from benchmarks.speed import cohort, extreme_inputs, front_ends, side_by_side
from benchmarks.systems.comparing import PACKAGED
from benchmarks.systems.models import export_digest
from benchmarks.systems.worker import Export
from benchmarks.tables.command import NOT_RECORDED, TABLES
from benchmarks.training.recording import predict
from negation_parsing import load
from negation_parsing.common.files import read_text, split_lines
from negation_parsing.runtime import PACKAGED_MODEL, PACKAGED_MODELS

RUNS = [run for run in recorded_runs.all_runs() if recorded_runs.read_run(run)["phenomena"]]


@pytest.mark.parametrize("folder", RUNS, ids=lambda folder: folder.name)
def test_recorded_predictions_give_the_recorded_scores(folder, corpora):
    run = recorded_runs.read_run(folder)
    for label, test in {"": run, **run.get("other_tests", {})}.items():
        gold = recorded_runs.read_gold(folder, label)
        found = {
            name: recorded_runs.read_predictions(folder, name, label) for name in run["phenomena"]
        }
        predictions = [
            sentence.with_annotation({name: found[name][index].negations for name in found})
            for index, sentence in enumerate(gold)
        ]
        assert recorded_runs.scores(gold, predictions, False) == test["test"]
        assert recorded_runs.scores(gold, predictions, True) == test["test_as_published"]


@pytest.mark.parametrize("module", [language_scores, best_scores, yoshida_findings])
def test_summaries_come_from_the_predictions_of_every_seed(module, corpora):
    assert module.measure() == read_result(module.RECORD)


def test_sinevas_findings_rest_on_every_recorded_seed():
    stored = read_result(sineva_findings.RECORD)["findings"]
    for title, comparisons in sineva_findings.FINDINGS.items():
        for row, comparison in zip(stored[title], comparisons, strict=True):
            experiments = sineva_findings.runs_of(comparison)
            assert row["runs"] == [[seed.name for seed in seeds] for seeds in experiments]


@pytest.mark.parametrize(
    "name",
    [
        "packaged/run",
        *(
            module.RECORD
            for module in (
                calibration,
                cohort,
                entities,
                extreme_inputs,
                front_ends,
                learning,
                side_by_side,
            )
        ),
    ],
)
def test_the_packaged_models_records_are_of_the_model_that_ships(name):
    record = COMMITTED_RESULTS / f"{name}.json"
    assert read_json(record)["model_sha256"] == export_digest(PACKAGED_MODEL)


@pytest.mark.parametrize("split", ["dev", "test"])
def test_the_packaged_model_still_gets_its_recorded_scores(split, corpora):
    evaluation = CORPORA["conandoyle"]
    predictions = predict(load(), evaluation, split)
    scores = recorded_runs.scores(evaluation.gold(split), predictions, as_published=False)
    recorded = read_json(COMMITTED_RESULTS / "packaged/run.json")[split]
    assert scores == pytest.approx(recorded, abs=0.01)


@pytest.mark.parametrize("language", CORPUS_OF_LANGUAGE)
def test_the_other_packaged_models_still_get_their_recorded_scores(language, corpora):
    evaluation = BENCHMARKS[CORPUS_OF_LANGUAGE[language]].evaluation
    predictions = predict(load(language=language), evaluation, "test")
    run = recorded_runs.read_run(record_of(language))
    scores = recorded_runs.scores(evaluation.gold(), predictions, as_published=False)
    assert scores == pytest.approx(run["test"], abs=0.01)
    digests = run["model_sha256"], read_result(languages.RECORD)["models"][language]["model_sha256"]
    assert set(digests) == {export_digest(PACKAGED_MODELS[language])}


def test_the_packaged_model_still_gets_its_recorded_flags(corpora):
    """These cases are raw text, so they also hold the splitter and the tokeniser to the record."""
    files = {path.stem: path for path in corpora.parent.glob("cases/*/*.jsonl")}
    recorded = read_result(entities.RECORD)["files"]
    if not recorded.keys() <= files.keys():
        pytest.skip("the cases do not lie beside the corpora")
    model = Export(str(PACKAGED_MODEL))
    for name, expected in recorded.items():
        cases = [json.loads(line) for line in split_lines(read_text(files[name])) if line]
        scored = entities.score_file(cases, {PACKAGED: model.flags(cases)})
        for flag, scores in expected["flags"].items():
            assert scored["flags"][flag]["systems"][PACKAGED] == scores["systems"][PACKAGED]


def test_the_packaged_models_card_gives_the_recorded_test_scores():
    test = read_json(COMMITTED_RESULTS / "packaged/run.json")["test_as_published"]
    columns = "cue_f1", "scope_f1", "event_f1", "full_negation_f1"
    row = " | ".join(f"{test[column]:.2f}" for column in columns)
    assert f"| test | {row} |" in (PACKAGED_MODEL / "MODEL_CARD.md").read_text("utf-8")


def test_a_record_without_published_scores_still_gives_them(corpora, tmp_path):
    folder = shutil.copytree(COMMITTED_RESULTS / "sfu_minilm_seed1", tmp_path / "run")
    run = recorded_runs.read_run(folder)
    text = (folder / "run.json").read_text()
    (folder / "run.json").write_text(text.replace("test_as_published", "another_key"))
    assert recorded_runs.scores_as_published(folder) == run["test_as_published"] != run["test"]


def test_rebuild_names_the_runs_that_exist(root, tmp_path):
    command = [sys.executable, "-m", "benchmarks", "rebuild", "nothing", tmp_path / "out.txt"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert done.returncode and RUNS[0].name in done.stderr


def test_the_docs_tables_are_current(benchmark):
    benchmark("tables", "--check", NEGATION_RESULTS=COMMITTED_RESULTS)


def test_tables_and_pictures_are_written_without_records_and_stale_ones_fail(benchmark, tmp_path):
    page = tmp_path / "docs/research/page.md"
    page.parent.mkdir(parents=True)
    page.write_text("".join(f"<!-- table: {name} -->\nold\n<!-- end -->\n" for name in TABLES))
    benchmark("tables", "--root", tmp_path)
    assert f"<!-- table: entities -->\n{NOT_RECORDED}<!-- end -->" in page.read_text("utf-8")
    benchmark("tables", "--root", tmp_path, "--check")
    (tmp_path / "docs/images/mappings.svg").write_text("<svg/>")
    (tmp_path / "README.md").write_text("<!-- table: misspelt -->\n<!-- end -->\n")
    options = "--root", tmp_path, "--check"
    errors = benchmark("tables", *options, fails=True, NEGATION_RESULTS=COMMITTED_RESULTS).stderr
    assert all(name in errors for name in ("page.md", "seeds.svg", "mappings.svg", "misspelt"))


def test_the_commands_that_the_docs_quote_exist(root):
    pages = [root / "README.md", *root.glob("docs/**/*.md")]
    docs = "".join(page.read_text("utf-8") for page in pages)
    commands = re.findall(r"python -m benchmarks (\w[^`\n]*)", docs)
    assert len(commands) > 10
    for command in commands:
        assert callable(runner.parse(shlex.split(command, comments=True)).run)


@pytest.mark.parametrize("missing, command", [("scipy", "sineva-findings"), ("torch", "teach")])
def test_a_plain_install_is_told_what_to_add(root, missing, command):
    code = (
        f"import runpy, sys; sys.modules[{missing!r}] = None; "
        "runpy.run_module('benchmarks', run_name='__main__')"
    )
    arguments = [sys.executable, "-c", code, command]
    done = subprocess.run(arguments, cwd=root, capture_output=True, text=True)
    assert done.returncode == 1
    assert re.fullmatch("error: .* run negation-parsing install-training\n", done.stderr)
