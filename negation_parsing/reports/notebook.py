"""Sentences as a fragment of HTML for a notebook's output cell."""

from collections.abc import Sequence

from negation_parsing.annotation import Sentence
from negation_parsing.reports.flags import entities_by_sentence, entities_html
from negation_parsing.reports.highlights import legend, sentence_html
from negation_parsing.reports.markup import asset, counted, remark

MOST_SENTENCES = 200
"""A notebook saves its output, so a whole corpus would make it slow to open."""


def notebook_html(sentences: Sequence[Sentence]) -> str:
    """A fragment for ``_repr_html_``. It has no script, and its styles reach nothing else."""
    shown = sentences[:MOST_SENTENCES]
    parts = [
        f'<div class="np-sentence">{sentence_html(sentence)}{entities_html(entities)}</div>'
        for sentence, entities in zip(shown, entities_by_sentence(shown), strict=True)
    ]
    if not sentences:
        parts.append(remark("There is no text."))
    if left_out := len(sentences) - len(shown):
        parts.append(
            remark(
                f"Not drawn: {counted(left_out, 'more sentence')}. "
                "The command negation-parsing view draws any number."
            )
        )
    # The two other classes keep MathJax from reading dollar signs as formulas.
    return (
        '<div class="np-report tex2jax_ignore mathjax_ignore">'
        f"<style>{asset('highlights.css')}</style>{''.join(parts)}{legend(shown)}</div>"
    )
