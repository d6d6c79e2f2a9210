"""Whether learning helped, on documents that were kept back from it."""

from collections.abc import Sequence
from hashlib import sha256

from negation_parsing.inference.labelled_files import LabelledDocument
from negation_parsing.scoring.flags import Texts, compare_flags
from negation_parsing.scoring.resampling import Bootstrap
from negation_parsing.scoring.tables import table

_ONE_IN = 5
# With fewer errors to mend, or texts to draw, a difference says nothing.
_FEW_ERRORS, _FEW_TEXTS = 5, 4

Documents = list[LabelledDocument]


def split(labelled: Sequence[LabelledDocument]) -> tuple[Documents, Documents]:
    """Those to learn from, and those to keep back. Copies of one text stay together."""
    texts = sorted({each.document.text for each in labelled}, key=_digest)
    kept_back = set(texts[: len(texts) // _ONE_IN])
    return (
        [each for each in labelled if each.document.text not in kept_back],
        [each for each in labelled if each.document.text in kept_back],
    )


def count_wrong(texts: Texts) -> int:
    return sum(bool(judged.wrong_flags) for text in texts for judged in text)


def report(before: Texts, after: Texts) -> str:
    figures = compare_flags(before, after, Bootstrap()).figures
    wrong_before, wrong_after = count_wrong(before), count_wrong(after)
    rows = [
        [f"{flag} F1", f"{row['a']:.1f}", f"{row['b']:.1f}"]
        for flag, row in figures["flags"].items()
    ]
    rows.append(["entities with a wrong flag", f"{wrong_before:,}", f"{wrong_after:,}"])
    if wrong_after > wrong_before:
        verdict = "The model got no better, but worse. Check your labels before you use it."
    elif wrong_before < _FEW_ERRORS or len(before) < _FEW_TEXTS:
        verdict = "There is too little to tell whether the model got better. Label more texts."
    elif wrong_after == wrong_before:
        verdict = "The model got no better."
    elif figures["entities_right"]["interval"][0] > 0:
        verdict = "The model got better."
    else:
        verdict = (
            "There are fewer errors, but too little to tell that from chance. Label more texts."
        )
    return (
        f"{table([[f'texts kept back: {len(before):,}', 'before', 'after'], *rows])}\n\n{verdict}"
    )


def _digest(text: str) -> bytes:
    return sha256(text.encode("utf-8", "replace")).digest()
