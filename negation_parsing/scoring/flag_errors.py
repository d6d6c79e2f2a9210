"""The flags that a system gets wrong, in their context."""

from collections.abc import Collection, Sequence
from itertools import product

from negation_parsing.annotation import FLAGS
from negation_parsing.documents.context import Context
from negation_parsing.documents.document import Document
from negation_parsing.errors import InputError
from negation_parsing.scoring.figures import Figures
from negation_parsing.scoring.flags import FlagReport, Texts

_KIND_OF_LABEL = {True: "missed", False: "spurious"}


def list_errors(
    documents: Sequence[Document],
    locations: Sequence[str],
    texts: Texts,
    flags: Collection[str] = FLAGS,
    limit: int | None = None,
) -> FlagReport:
    """`texts` judges each of the documents' entities. The surest errors come first."""
    labelled = {flag for text in texts for judged in text for flag in judged.labels}
    answered = labelled & {flag for text in texts for judged in text for flag in judged.flags}
    notes = [f"the answers have no {flag}" for flag in flags if flag in labelled - answered]
    kinds = product((flag for flag in flags if flag in answered), _KIND_OF_LABEL.values())
    groups: dict[tuple[str, str], list[Figures]] = {kind: [] for kind in kinds}
    for document, location, text in zip(documents, locations, texts, strict=True):
        for (start, end, _), judged in zip(document.entities, text, strict=True):
            for flag in judged.wrong_flags:
                kind = _KIND_OF_LABEL[judged.labels[flag]]
                error = {"flag": flag, "kind": kind, "score": judged.scores.get(flag)}
                error |= {"location": location, "start": start, "end": end}
                if (flag, kind) in groups:
                    groups[flag, kind].append(
                        error | Context.of(document.text, start, end)._asdict()
                    )
    counts: Figures = {}
    listed, lines = [], []
    for (flag, kind), errors in groups.items():
        counts.setdefault(flag, {})[kind] = len(errors)
        shown = sorted(errors, key=lambda error: -abs((error["score"] or 0) - 0.5))[:limit]
        listed += shown
        if errors:
            lines += ["", f"{flag}, {kind}: {len(errors):,}", *map(_line, shown)]
    text_form = "\n".join(lines[1:]) or f"There are no errors in {', '.join(counts)}."
    if not counts:
        raise InputError(f"no entity has both a label and an answer for {' or '.join(flags)}")
    return FlagReport({"counts": counts, "errors": listed}, text_form, notes)


def _line(error: Figures) -> str:
    score = "" if error["score"] is None else f"  {error['score']:.2f}"
    return f"  {error['location']}{score}  {error['before']}[{error['text']}]{error['after']}"
