"""Run one system on a JSON list of cases, and print the result as JSON.

Usage: python -m benchmarks.systems.worker time|flags PEER|EXPORT FILE
"""

import json
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from benchmarks.systems.peers import PEERS, Peer

WARM_UP = "The scan shows no sign of a fracture."


class Export:
    """One of our models, with the methods of a peer."""

    def __init__(self, folder: str) -> None:
        import negation_parsing  # The peers' environment lacks it.

        self._model = negation_parsing.load(folder)
        self.version = negation_parsing.__version__

    def annotate(self, texts: Iterable[str]) -> None:
        for _ in self._model(texts):
            pass

    def flags(self, cases: list[dict[str, Any]]) -> list[list[dict[str, bool]]]:
        from negation_parsing.documents.status import FLAGS

        answers = []
        documents = self._model(case["text"] for case in cases)
        for case, document in zip(cases, documents, strict=True):
            known = [flag for flag, name in FLAGS.items() if name in document.phenomena]
            places = [(entity["start"], entity["end"]) for entity in case["entities"]]
            statuses = [document.status(start, end) for start, end in places]
            answers.append([{flag: getattr(status, flag) for flag in known} for status in statuses])
        return answers


def main(task: str, name: str, file: str) -> None:
    cases = json.loads(Path(file).read_bytes())
    system = Peer(name) if name in PEERS else Export(name)
    result: dict[str, Any] = {"version": system.version}
    if task == "flags":
        result["flags"] = system.flags(cases)
    else:
        system.annotate([WARM_UP])
        start = time.perf_counter()
        system.annotate(case["text"] for case in cases)
        result["seconds"] = time.perf_counter() - start
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
