"""The teachers' stored labels, joined with the user's copy of the raw text."""

from pathlib import Path

from benchmarks.papers import candidates
from negation_parsing.corpora.formats import jsonl
from negation_parsing.errors import InputError
from negation_parsing.files import RUNS_VARIABLE, atomic_output
from negation_parsing.recipes import runs, teaching
from negation_parsing.recipes.label_file import Labels
from negation_parsing.recipes.raw_text import gather


def provide_taught_text(config: Path, text: Path | None, weights: Path) -> None:
    """Write the file of labelled sentences that `config` trains on, if it names one."""
    settings = runs.evaluated(config)
    for corpus in candidates.LESSONS:
        name = f"data/taught_{corpus}.jsonl"
        if f"${RUNS_VARIABLE}/{name}" in settings and not (weights / name).exists():
            if text is None:
                raise InputError(
                    "this learns from raw text; name its folder with --text", str(config)
                )
            _write(Labels.read(candidates.labels_of(corpus)), text, weights / name)


def _write(labels: Labels, text: Path, output: Path) -> None:
    sentences = list(teaching.taught(labels, gather(text)))
    print(f"The text has {len(sentences):,} of the teachers' {len(labels.rows):,} sentences.")
    if not sentences:
        raise InputError(
            "this text has none of the sentences that the teachers labelled", str(text)
        )
    output.parent.mkdir(parents=True, exist_ok=True)
    with atomic_output(output) as stream:
        jsonl.write(sentences, stream)
