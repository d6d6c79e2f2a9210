"""The steps that the recipes share. A build that is run again skips those that are done."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from negation_parsing.annotation import Sentence
from negation_parsing.common.files import RUNS_VARIABLE, atomic_folder, atomic_output, digest_of
from negation_parsing.common.installing import shipped_folder
from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.base import by_source
from negation_parsing.corpora.detection import data_folder
from negation_parsing.corpora.distributions import DISTRIBUTIONS
from negation_parsing.corpora.downloading import download
from negation_parsing.corpora.formats import jsonl
from negation_parsing.documents.records import dump_record
from negation_parsing.errors import InputError
from negation_parsing.inference.loading import open_model
from negation_parsing.runtime.folder import is_export
from negation_parsing.training.exporting import export
from negation_parsing.training.recipes import runs
from negation_parsing.training.recipes.labelled_text import LabelledText
from negation_parsing.training.recipes.raw_text import RawSentence, gather, without

CORPORA = ("conandoyle", "chia_assertion", "phee")
CONANDOYLE = "$NEGATION_DATA/starsem-st-2012-data/cd-sco/corpus"
_FORMAT_VERSION = 1


@dataclass
class Build:
    """One run of a recipe. `overrides` change the config of every model that it trains."""

    recipe: str
    folder: Path
    text: Path | None = None
    labels: Path | None = None
    download: bool = True
    cuda_device: int | None = None
    overrides: dict[str, Any] = field(default_factory=dict)
    language: str | None = None

    @property
    def output(self) -> Path:
        return self.folder / "model"

    @property
    def device(self) -> str:
        return "cpu" if self.cuda_device in (None, -1) else f"cuda:{self.cuda_device}"

    def announce(self, step: str) -> None:
        print(f"\n== {step}", flush=True)

    def start(self) -> list[RawSentence]:
        """Fetch the corpora, and read the raw text, less ConanDoyle-neg's dev and test stories."""
        text = gather(self.text) if self.text else []
        self.prepare(CORPORA, text)
        scored_on = [read_corpus(f"{CONANDOYLE}#{split}") for split in ("dev", "test")]
        return without(text, chain(*scored_on))

    def prepare(self, corpora: Sequence[str], text: Sequence[RawSentence] = ()) -> None:
        """Claim the folder for this recipe and text, and fetch the distributions `corpora`."""
        self._hold_to_inputs(text)
        # The configs find the prepared data through this.
        os.environ[RUNS_VARIABLE] = str(self.folder)
        if self.download:
            self.announce("Download")
            for name in corpora:
                distribution = DISTRIBUTIONS[name]
                print(f"{distribution.credit}\n  terms: {distribution.terms}", flush=True)
                download(distribution.files(), Path(data_folder(), distribution.folder), print)

    def _hold_to_inputs(self, text: Sequence[RawSentence]) -> None:
        """Note the build's inputs, or refuse others than it began with: finished steps stay."""
        inputs = {
            "format_version": _FORMAT_VERSION,
            "recipe": self.recipe,
            "text": f"{sum(int(raw.key, 16) for raw in text):x}",
            "labels": self.labels and digest_of(self.labels),
        }
        if self.language:
            inputs["language"] = self.language
        noted = self.folder / "build.json"
        if not noted.exists():
            with atomic_output(noted) as stream:
                json.dump(inputs, stream)
        elif json.loads(noted.read_bytes()) != inputs:
            raise InputError(
                "this build began with another recipe, text or labels; name another folder",
                str(self.folder),
            )

    def write_data(self, name: str, sentences: Callable[[], Iterable[Sentence]]) -> None:
        self._write_records(name, lambda: map(jsonl.document_of, by_source(sentences())))

    def write_texts(self, name: str, texts: Callable[[], Iterable[LabelledText]]) -> None:
        self._write_records(name, texts)

    def _write_records(self, name: str, labelled: Callable[[], Iterable[Any]]) -> None:
        path = self.folder / "data" / f"{name}.jsonl"
        if not path.exists():
            with atomic_output(path) as stream:
                stream.writelines(dump_record(each.to_json()) for each in labelled())

    def train(
        self, name: str, config: str | Path, overrides: dict[str, Any] | None = None
    ) -> dict[str, Any]:
        """Train a config in the folder `name`, and say how it went. A string is a shipped one."""
        self.announce(f"Train the {name} model")
        if isinstance(config, str):
            config = shipped_folder("training_configs") / f"{config}.jsonnet"
        device = {} if self.cuda_device is None else {runs.DEVICE_KEY: self.cuda_device}
        return runs.train(config, self.overrides | (overrides or {}) | device, self.folder / name)

    def export(self, name: str, output: Path, trim_to: Sequence[Sentence] = ()) -> None:
        """Export the trained model `name`. An export that is there must be of these weights."""
        self.announce("Export")
        run = self.folder / name
        digest, noted = digest_of(run / "best.th"), output.with_suffix(".sha256")
        if is_export(output):
            if not noted.exists() or noted.read_text("utf-8") != digest:
                raise InputError("this is an export of other weights; move it", str(output))
            return
        with atomic_output(noted) as stream:
            stream.write(digest)
        with atomic_folder(output) as staged:
            export(open_model(run, "cpu"), staged, int8="all", trim_to=trim_to)
