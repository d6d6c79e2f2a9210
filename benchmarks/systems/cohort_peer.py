"""From a folder of notes and a list of terms to a CSV of verdicts, in a medspaCy pipeline.

Usage: python -m benchmarks.systems.cohort_peer SET-UP FOLDER TERMS OUT
"""

import csv
import sys
from pathlib import Path
from typing import Any

from benchmarks.systems.peers import ATTRIBUTES, MEDSPACY, WITH_SENTENCIZER, medspacy_pipeline
from negation_parsing.documents.verdicts import document_verdict, mention_verdict

WITH_OUR_COMPONENT = f"{MEDSPACY} with our component"
SET_UPS = (MEDSPACY, WITH_SENTENCIZER, WITH_OUR_COMPONENT)


def pipeline(set_up: str, terms: list[str]) -> Any:
    from medspacy.ner import TargetRule  # type: ignore[import-not-found]

    nlp = medspacy_pipeline(MEDSPACY if set_up == MEDSPACY else WITH_SENTENCIZER)
    if set_up == WITH_OUR_COMPONENT:
        # Here the package is not installed, so spaCy does not know of it.
        import negation_parsing.inference.spacy_component  # noqa: F401

        nlp.replace_pipe("medspacy_context", "negation_parsing")
    nlp.add_pipe("medspacy_sectionizer")
    nlp.get_pipe("medspacy_target_matcher").add([TargetRule(term, term) for term in terms])
    return nlp


def main(set_up: str, folder: str, terms_file: str, output: str) -> None:
    nlp = pipeline(set_up, Path(terms_file).read_text("utf-8").splitlines())
    files = sorted(Path(folder).iterdir())
    rows = []
    for file, doc in zip(files, nlp.pipe(file.read_text("utf-8") for file in files), strict=True):
        verdicts: dict[str, list[str]] = {}
        for entity in doc.ents:
            flags = {flag: entity._.get(name) for flag, name in ATTRIBUTES[MEDSPACY].items()}
            verdicts.setdefault(entity.label_, []).append(mention_verdict(flags))
        rows.append({"id": file.name} | {key: document_verdict(verdicts[key]) for key in verdicts})
    with open(output, "w", encoding="utf-8", newline="") as stream:
        columns = list(dict.fromkeys(key for row in rows for key in row))
        writer = csv.DictWriter(stream, columns, restval=document_verdict([]))
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
