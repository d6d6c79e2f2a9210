"""Time `annotate` on an input and on ten times that, as many documents and as one long one."""

import argparse
import json
import tempfile
from itertools import cycle, islice
from pathlib import Path

from processes import Cost, cost_of, our_command
from recorded import RESULTS, hardware

from negation_parsing.corpora import read_corpus

_SAMPLE = RESULTS.parents[1] / "fixtures" / "sample"


def _measure(model: str, path: Path) -> Cost:
    return cost_of(our_command("annotate", model, path, "-o", f"{path}.out"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--sentences", type=int, default=1520, help="in the smaller input")
    parser.add_argument("--record", action="store_true", help="write the result for the docs")
    arguments = parser.parse_args()
    sample = [sentence.text for sentence in read_corpus(_SAMPLE)]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        many, one = Path(folder, "many.jsonl"), Path(folder, "one.txt")
        one.write_text(sample[0], encoding="utf-8")
        startup = min(_measure(arguments.model, one)[0] for _ in range(2))
        for name, path in ("a document a sentence", many), ("one document", one):
            for count in arguments.sentences, 10 * arguments.sentences:
                texts = list(islice(cycle(sample), count))
                many.write_text("".join(json.dumps({"text": t}) + "\n" for t in texts), "utf-8")
                one.write_text(" ".join(texts), encoding="utf-8")
                seconds, peak = _measure(arguments.model, path)
                row = {"input": name, "sentences": count, "seconds": round(seconds - startup, 2)}
                rows.append({**row, "peak_megabytes": peak})
    result = {"hardware": hardware(), "startup_seconds": round(startup, 2), "rows": rows}
    text = json.dumps({"format_version": 1, **result}, indent=2)
    print(text)
    if arguments.record:
        (RESULTS / "annotate_scaling.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
