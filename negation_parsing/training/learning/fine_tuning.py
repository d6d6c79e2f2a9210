"""One run of `training_configs/recipes/learn.jsonnet`, from an export to an export."""

import json
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from negation_parsing.common.files import read_text
from negation_parsing.common.installing import shipped_folder
from negation_parsing.decoding.bilstm import lexicon
from negation_parsing.documents.document import Document
from negation_parsing.documents.records import Record, dump_record
from negation_parsing.errors import InputError
from negation_parsing.inference.labelled_files import LabelledDocument
from negation_parsing.inference.loading import load_model
from negation_parsing.runtime import bilstm
from negation_parsing.runtime.checksums import write_checksums
from negation_parsing.runtime.folder import is_export, read_header
from negation_parsing.text import segment
from negation_parsing.training.learning.cue_guessing import guess_cues, with_guesses
from negation_parsing.training.learning.replay import replay_texts
from negation_parsing.training.learning.variants import variants
from negation_parsing.training.recipes.card import CARD

# A few corrections are repeated until an epoch has so many words of them.
_LEAST_WORDS, _MOST_REPEATS = 3000, 40
_LEAST_REPLAYED_WORDS, _MOST_REPLAYED_WORDS = 15_000, 100_000
_CARD_PREFACE = """\
# A model that `negation-parsing learn` taught further

It went on from the model whose card follows, on {flags:,} flags of entities in {texts:,} texts.
It holds none of those texts, and its words' vectors are unchanged. The limits and terms below hold
for it too, and the scores below do not.

---

"""


class FineTuning:
    """`start` is an export of a BiLSTM. `overrides` change the config."""

    def __init__(self, start: Path, overrides: Mapping[str, Any]) -> None:
        self._start, self._overrides = start, overrides
        if not is_export(start) or not (start / bilstm.WEIGHTS).is_file():
            raise InputError("learn goes on from a packaged model, or an export of one", str(start))
        self.model = load_model(start)

    def run(self, labelled: Sequence[LabelledDocument], output: Path) -> None:
        """Write the export into the folder `output`."""
        own = self._annotated(each.document for each in labelled)
        word_count = sum(len(document.text.split()) for document in own)
        repeats = min(max(_LEAST_WORDS // max(word_count, 1), 1), _MOST_REPEATS)
        replayed = min(max(word_count, _LEAST_REPLAYED_WORDS), _MOST_REPLAYED_WORDS)
        language = self.model.language
        replay = self._annotated(
            Document(text, segment(text, language=language), language=language)
            for text in replay_texts(language, replayed)
        )
        guesses = guess_cues(own, replay)
        records = {
            "own": map(_with_labels, with_guesses(own, guesses), labelled),
            "mixed": chain(map(Document.to_json, replay), variants(guesses, own, replay, repeats)),
        }
        # The user's text lies only here, where no one else can read it, and only for the run.
        with tempfile.TemporaryDirectory() as scratch:
            paths = {name: Path(scratch, f"{name}.jsonl") for name in records}
            for name, path in paths.items():
                with path.open("w", encoding="utf-8") as stream:
                    stream.writelines(map(dump_record, records[name]))
            self._train([str(paths["own"])] * repeats + [str(paths["mixed"])], scratch, output)
        self._add_paperwork(labelled, output)

    def _annotated(self, documents: Iterable[Document]) -> list[Document]:
        answers = self.model.annotate_documents(documents)
        return [answer for answer in answers if isinstance(answer, Document)]

    def _train(self, paths: list[str], scratch: str, output: Path) -> None:
        # These bring in torch.
        from allennlp.commands.train import TrainModel
        from allennlp.common import Params, logging
        from allennlp.common.checks import ConfigurationError
        from allennlp.common.util import import_module_and_submodules, prepare_environment

        from negation_parsing.models.bilstm import storing

        import_module_and_submodules("negation_parsing.plugin")
        logging.FILE_FRIENDLY_LOGGING = not sys.stderr.isatty()
        config = shipped_folder("training_configs") / "recipes/learn.jsonnet"
        variables = {"start": json.dumps(self._architecture()), "train": json.dumps(paths)}
        try:
            params = Params.from_file(config, dict(self._overrides), variables)
            prepare_environment(params)
            training = TrainModel.from_params(params, serialization_dir=scratch, local_rank=0)
        except (ConfigurationError, TypeError, ValueError) as error:
            raise InputError(str(error).strip().partition("\n")[0], "--overrides") from None
        with warnings.catch_warnings():
            # AllenNLP calls torch by older names.
            warnings.simplefilter("ignore", FutureWarning)
            training.run()
        storing.write_export(training.model.eval(), output)

    def _architecture(self) -> dict[str, Any]:
        settings = read_header(self._start)
        with np.load(self._start / bilstm.WEIGHTS) as weights:
            sizes = {
                "size": weights["listed_cue_vectors"].shape[1],
                "layers": sum(name.startswith("lower.norms") for name in weights) // 2,
                "scope_size": weights["upper.lstm.weight_hh_l0"].shape[1],
            }
        kept = ("phenomena", "scoped", "language", "affixes")
        return (
            sizes
            | {key: settings[key] for key in kept if key in settings}
            | {"word_pieces": str(self._start)}
        )

    def _add_paperwork(self, labelled: Sequence[LabelledDocument], output: Path) -> None:
        for path in (*self._start.glob("LICENSE*"), *self._start.glob(lexicon.FILE)):
            shutil.copyfile(path, output / path.name)
        write_checksums(output)
        flags = sum(len(labels) for each in labelled for labels in each.labels)
        earlier = (
            read_text(self._start / CARD) if (self._start / CARD).is_file() else "It had none.\n"
        )
        card = _CARD_PREFACE.format(flags=flags, texts=len(labelled)) + earlier
        (output / CARD).write_text(card, "utf-8")


def _with_labels(document: Document, labelled: LabelledDocument) -> Record:
    entities = [
        {"start": entity.start, "end": entity.end, **labels}
        for entity, labels in zip(document.entities, labelled.labels, strict=True)
    ]
    return document.to_json() | {"entities": entities}
