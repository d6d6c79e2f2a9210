"""The real commands around a model made of rules, which answers at once and predictably."""

import json
import pickle
from pathlib import Path

import pytest

from negation_parsing.annotation import NEGATION, Negation, whole_tokens
from negation_parsing.cli import main
from negation_parsing.runtime import PACKAGED_MODELS
from negation_parsing.text.languages import ENGLISH

CUES = {
    "negation": ("no", "not"),
    "speculation": ("possible",),
    "historical": ("earlier",),
}


class RuleModel:
    """A cue's scope and target are the rest of its sentence, up to *but*."""

    cue_list = None
    language, affixes = ENGLISH, ENGLISH.affixes

    def __init__(self, folder, gate=True, cue_list=None):
        self.phenomena = tuple(
            json.loads(Path(folder, "export.json").read_text("utf-8"))["phenomena"]
        )
        self.marks_targets = len(self.phenomena) > 1
        if cue_list:
            cue_list.give_to(self, self.phenomena)

    def annotate(self, sentences, gold_cues=False):
        return [
            sentence.with_annotation(
                {name: self._instances(sentence.tokens, name) for name in self.phenomena}
            )
            for sentence in sentences
        ]

    def _instances(self, tokens, name):
        places = [place for place, token in enumerate(tokens) if token.lower() in CUES[name]]
        found = [Negation(whole_tokens(tokens, [place])) for place in places]
        if self.cue_list:
            found = self.cue_list.apply(tokens, name, found)
        instances = []
        for instance in found:
            start = instance.cue[-1].token + 1
            stops = [end for end in range(start, len(tokens)) if tokens[end] in (".", "but")]
            scope = whole_tokens(tokens, range(start, min(stops, default=len(tokens))))
            target = scope if self.marks_targets else None
            instances.append(Negation(instance.cue, scope, (), 0.75, target))
        return instances


@pytest.fixture(autouse=True)
def models(tmp_path_factory, tmp_path, monkeypatch):
    """A folder of exports. `every` is also the packaged model. `bulk` runs in this process."""
    folder = tmp_path_factory.mktemp("models")
    kinds = {"every": [*CUES], "negation": [NEGATION], "speculation": ["speculation"]}
    for name, phenomena in kinds.items():
        (folder / name).mkdir()
        (folder / name / "export.json").write_text(
            json.dumps({"format_version": 1, "phenomena": phenomena}), "utf-8"
        )
        (folder / name / "tokenizer.json").write_text("{}", "utf-8")
    monkeypatch.setattr("negation_parsing.inference.loading.ExportedModel", RuleModel)
    monkeypatch.setitem(PACKAGED_MODELS, "english", folder / "every")
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.fixture
def without_ray(monkeypatch):
    """The job and its shards travel as they would to a worker."""

    def run_shards(job, shards, *_):
        job, shards = pickle.loads(pickle.dumps((job, shards)))
        model = job.load()
        for number, shard in shards.items():
            yield job.annotate(model, number, shard)

    monkeypatch.setattr("negation_parsing.cli.bulk.run_shards", run_shards)


@pytest.fixture
def save(tmp_path):
    """Writes bytes, a string, or a list of records, and returns the name."""

    def write(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def run(capsys):
    """Runs a command, which must succeed, or with `fails` gives its one line of error."""

    def command(*arguments, fails=False):
        capsys.readouterr()
        status = main(list(map(str, arguments)))
        output = capsys.readouterr()
        assert bool(status) == fails, output.err
        if fails:
            assert output.err.count("error:") == 1
        return output.err if fails else output

    return command


@pytest.fixture
def annotate(run):
    """The records that `annotate` prints, which must be strict JSON."""

    def records(*arguments):
        lines = run("annotate", *arguments).out.split("\n")[:-1]
        return [json.loads(line, parse_constant=pytest.fail) for line in lines]

    return records
