"""Makes `allennlp evaluate --predictions-output-file` write a corpus that `score` reads."""

from typing import Any

from allennlp.evaluation import Serializer

from negation_parsing.documents.records import dump_record
from negation_parsing.plugin.predictor import sentence_record


@Serializer.register("negation_jsonl")
class JsonLinesSerializer(Serializer):
    """One line a sentence, where AllenNLP's own writes one line a batch."""

    def __call__(self, batch: Any, output_dict: dict[str, Any], *args: Any, **kwargs: Any) -> str:
        lines = (dump_record(sentence_record(sentence)) for sentence in output_dict["predictions"])
        return "".join(lines).removesuffix("\n")

    def _to_params(self) -> dict[str, Any]:
        return {"type": "negation_jsonl"}
