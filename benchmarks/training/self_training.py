"""The teachers' stored labels, joined with the user's copy of the raw text."""

from pathlib import Path

from benchmarks.papers import candidates
from negation_parsing.common.files import RUNS_VARIABLE, atomic_output
from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.formats import jsonl
from negation_parsing.errors import InputError
from negation_parsing.training.recipes import runs
from negation_parsing.training.recipes.label_file import Labels
from negation_parsing.training.recipes.raw_text import gather


def provide_pseudo_labelled_text(config: Path, text: Path | None, weights: Path) -> None:
    """Write the file of labelled sentences that `config` trains on. With no `text`, keep it."""
    for corpus, file in _pseudo_labelled_files(config, weights).items():
        if text is not None:
            _write(Labels.read(candidates.labels_of(corpus)), text, file)
        elif not file.exists():
            raise InputError("this learns from raw text; name its folder with --text", str(config))


def count_pseudo_labelled(config: Path, weights: Path) -> int:
    """Count the sentences for the record, since a user's text may lack some of them."""
    files = filter(Path.exists, _pseudo_labelled_files(config, weights).values())
    return sum(len(read_corpus(str(file)).sentences) for file in files)


def _pseudo_labelled_files(config: Path, weights: Path) -> dict[str, Path]:
    settings = runs.evaluated(config)
    names = {corpus: f"data/taught_{corpus}.jsonl" for corpus in candidates.PSEUDO_LABELLING}
    return {
        corpus: weights / name
        for corpus, name in names.items()
        if f"${RUNS_VARIABLE}/{name}" in settings
    }


def _write(labels: Labels, text: Path, output: Path) -> None:
    sentences = list(labels.joined_with(gather(text)))
    print(f"The text has {len(sentences):,} of the teachers' {len(labels.rows):,} sentences.")
    if not sentences:
        raise InputError(
            "this text has none of the sentences that the teachers labelled", str(text)
        )
    output.parent.mkdir(parents=True, exist_ok=True)
    with atomic_output(output) as stream:
        jsonl.write(sentences, stream)
