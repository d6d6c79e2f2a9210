"""How well each language's rules and affixes fit a corpus."""

from benchmarks.papers import language_fit
from benchmarks.results_folder import read_result
from benchmarks.tables.markdown import table

_CORPORA = {"norec_neg": "NoReC_neg", "nerubios": "NeRUBioS"}
_AFFIXES = {"listed": "its own", "learned": "with those learned from train"}


def _splitting() -> str:
    columns = "token_f1", "same_tokens", "sentence_f1"
    rows = [
        [_CORPORA[corpus], f"`{language}`", *(f"{scores[name]:.2f}" for name in columns)]
        for corpus, languages in read_result(language_fit.RECORD)["splitting"].items()
        for language, scores in languages.items()
    ]
    header = (
        "Corpus",
        "Language",
        "Tokens, F1",
        "Sentences with every token right, %",
        "Sentences, F1",
    )
    return table(header, rows)


def _affixes() -> str:
    record = read_result(language_fit.RECORD)
    rows = [
        [
            f"`{language}`",
            _AFFIXES[kind],
            figures["lost_in_graph"],
            f"{figures['hybrid_ceiling']:.2f}",
        ]
        for language, kinds in record["affixes"].items()
        for kind, figures in kinds.items()
    ]
    lost = f"Lost in a graph, of {record['norec_neg_negations']}"
    return table(["Language", "Affixes", lost, "The hybrid's ceiling"], rows)


TABLES = {"language_splitting": _splitting, "language_affixes": _affixes}
