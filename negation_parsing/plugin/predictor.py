"""The registered Predictor."""

import json
import re
from dataclasses import replace
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from negation_parsing.annotation import Sentence
from negation_parsing.corpora.formats.jsonl import document_of
from negation_parsing.dataset_readers.boundary import without_traceback
from negation_parsing.documents import records
from negation_parsing.documents.input_record import InputRecord
from negation_parsing.documents.records import Record
from negation_parsing.inference.answers import answer
from negation_parsing.inference.loading import for_documents
from negation_parsing.text import check_length

_NON_SPACE = re.compile(r"\S")


@Predictor.register("negation")
class NegationPredictor(Predictor):
    """Answers a record that has `text`, `sentence` or `tokens`, and keeps its other keys."""

    def __init__(self, model: Model, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        super().__init__(model, dataset_reader, frozen)
        self._lines_read = 0

    def predict(self, text: str) -> Record:
        return self.predict_json({"text": text})

    def predict_json(self, inputs: Record) -> Record:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[Record]) -> list[Record]:
        with without_traceback():
            answers = answer(for_documents(self._model), map(InputRecord, inputs))
            return [result.to_json() for _, result in answers]

    def predict_instance(self, instance: Instance) -> Record:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[Record]:
        outputs = self._model.forward_on_instances(instances)
        return [
            output["document"].to_json()
            if "document" in output
            else sentence_record(output["predictions"])
            for output in outputs
        ]

    def load_line(self, line: str) -> Record:
        """Checks the record now, while its place in the file is known."""
        self._lines_read += 1
        # AllenNLP drops blank lines before this sees them, and does not pass the file's name.
        with without_traceback(f"input line {self._lines_read} (not counting blank lines)"):
            record = records.parse_record(line.removeprefix("\ufeff"))
            document = InputRecord(record).document(self._model.language)
            for sentence in document.to_sentences():
                check_length(sentence)
        return record

    def dump_line(self, outputs: Any) -> str:
        # AllenNLP writes in the locale's encoding, so only ASCII is sure to be UTF-8.
        return json.dumps(outputs) + "\n"


def sentence_record(sentence: Sentence) -> Record:
    """The record of one sentence, without the rest of a longer text that it came from."""
    if sentence.source:
        start, end = sentence.starts[0], sentence.starts[-1] + len(sentence.tokens[-1])
        if _NON_SPACE.search(sentence.text, 0, start) or _NON_SPACE.search(sentence.text, end):
            sentence = replace(
                sentence,
                source=replace(sentence.source, text=sentence.text[start:end]),
                starts=tuple(offset - start for offset in sentence.starts),
            )
    return document_of([sentence]).to_json()
