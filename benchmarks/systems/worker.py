"""Run one system on a JSON list of cases, and print the result as JSON.

Usage: python -m benchmarks.systems.worker flags|time|time-each PEER|EXPORT FILE
"""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.systems.peers import PEERS, Case, Peer

WARM_UP: Case = {
    "text": "The scan shows no sign of a fracture.",
    "entities": [{"start": 28, "end": 36}],
}


class Export:
    """One of our models, with the methods of a peer."""

    def __init__(self, folder: str) -> None:
        # The peers' environment lacks our package.
        import negation_parsing
        from negation_parsing.documents.records import dump_record

        self._model = negation_parsing.load(folder)
        self._dump_record = dump_record
        self.version = negation_parsing.__version__

    def annotate(self, cases: list[Case]) -> None:
        with open(os.devnull, "w", encoding="utf-8") as stream:
            for document in self._model(case["text"] for case in cases):
                stream.write(self._dump_record(document.to_json()))

    def annotate_one(self, case: Case) -> None:
        self._dump_record(self._model(case["text"]).to_json())

    def flags(self, cases: list[Case]) -> list[list[dict[str, Any]]]:
        """Beside the flags that the model knows, an entity has their `scores`."""
        documents = self._model(case["text"] for case in cases)
        return [
            [_answer(document.status(each["start"], each["end"])) for each in case["entities"]]
            for case, document in zip(cases, documents, strict=True)
        ]


def _answer(status: Any) -> dict[str, Any]:
    return {flag: getattr(status, flag) for flag in status.scores} | {"scores": dict(status.scores)}


def main(task: str, name: str, file: str) -> None:
    cases = json.loads(Path(file).read_bytes())
    system = Peer(name) if name in PEERS else Export(name)
    result: dict[str, Any] = {"version": system.version}
    if task == "flags":
        result["flags"] = system.flags(cases)
    else:
        system.annotate([WARM_UP])
        start = time.perf_counter()
        if task == "time":
            system.annotate(cases)
        else:
            for case in cases:
                system.annotate_one(case)
        result["seconds"] = time.perf_counter() - start
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
