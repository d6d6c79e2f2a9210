"""The text of the *SEM 2012 script, byte for byte, for pipelines that parse it."""

from negation_parsing.scoring.figures import Figures

_RULE = "-" * 27 + "+------+--------+------+------+------+---------------+------------+---------"
_HEADER = " " * 28 + "| gold | system | tp   | fp   | fn   | precision (%) | recall (%) | F1  (%) "
_GOLD_COLUMN_END = 34
_A_LABELS = {
    "cues": "Cues:",
    "scopes_cue_match": "Scopes(cue match):",
    "scopes_no_cue_match": "Scopes(no cue match):",
    "scope_tokens": "Scope tokens(no cue match):",
    "negated": "Negated(no cue match):",
    "full_negation": "Full negation:",
}
_B_LABELS = {
    "cues_b": "Cues B:",
    "scopes_cue_match_b": "Scopes B (cue match):",
    "scopes_no_cue_match_b": "Scopes B (no cue match):",
    "negated_b": "Negated B (no cue match):",
    "full_negation_b": "Full negation B:",
}
_CELLS = " | {system:6} | {tp:4} | {fp:4} | {fn:4} | {precision:13.2f} | {recall:10.2f} | {f1:7.2f}"
_SENTENCES = """\
 # sentences: {sentences}
 # negation sentences: {negation_sentences}
 # negation sentences with errors: {negation_sentences_with_errors}
 % correct sentences: {percent_correct_sentences:.2f}
 % correct negation sentences: {percent_correct_negation_sentences:.2f}"""


def official_text(printed: Figures) -> str:
    lines = [_RULE, _HEADER, "-" + _RULE]
    for labels in _A_LABELS, _B_LABELS:
        for name, label in labels.items():
            row = printed["rows"][name]
            gold = str(row["gold"]).rjust(_GOLD_COLUMN_END - len(label) - 1)
            lines.append(f"{label} {gold}{_CELLS.format_map(row)}")
        lines.append(_RULE)
    return "\n".join([*lines, _SENTENCES.format_map(printed["sentences"]), "-" * len(_HEADER)])
