"""Give a corpus's negation cues their scopes by rule, from constituency trees."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from negation_parsing.annotation import NEGATION, Negation, Part, Sentence
from negation_parsing.cli import note, options
from negation_parsing.conversion.resolver import RULE_SETS, Resolution, RuleSet, resolve
from negation_parsing.conversion.trees import trees_for
from negation_parsing.corpora import jsonl, read_corpus, write_corpus
from negation_parsing.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help=options.CORPUS_HELP)
    parser.add_argument(
        "output",
        metavar="OUT",
        help="a file, or - for standard output; JSON Lines if it ends in .jsonl, else *SEM columns",
    )
    parser.add_argument(
        "--rules",
        choices=RULE_SETS,
        default="modified",
        type=str.lower,
        help="the rules of Yoshida et al. or of Read et al. (default: %(default)s)",
    )
    parser.add_argument(
        "--trees",
        metavar="FILE",
        help="bracketed trees, matched to sentences by their words (default: IN's parse column)",
    )
    parser.add_argument(
        "--explain",
        action="store_true",
        help="print each cue's place, scope and rules on standard error",
    )
    options.add_mapping(parser)


def run(arguments: Namespace) -> None:
    corpus = read_corpus(arguments.input, arguments.mapping)
    corpus.require(NEGATION)
    note(corpus.dropped_report())
    resolutions = _resolve(corpus.sentences, RULE_SETS[arguments.rules], arguments.trees)
    resolved = (
        sentence.with_annotation({NEGATION: [Negation(one.cue, one.scope) for one in own]})
        for sentence, own in zip(corpus, resolutions, strict=True)
    )
    is_jsonl = Path(arguments.output).suffix.lower() in jsonl.SUFFIXES
    write_corpus(resolved, arguments.output, "jsonl" if is_jsonl else "starsem")
    if arguments.explain:
        for sentence, own in zip(corpus, resolutions, strict=True):
            for one in own:
                cells = sentence.location, _text(one.cue), _text(one.scope), " ".join(one.fired)
                print(*cells, sep="\t", file=sys.stderr)


def _resolve(
    sentences: Sequence[Sentence], rules: RuleSet, tree_file: str | None
) -> list[list[Resolution]]:
    pairs = list(zip(sentences, trees_for(sentences, tree_file), strict=True))
    if missing := [sentence for sentence, tree in pairs if sentence.negations and tree is None]:
        raise _no_tree(missing, tree_file)
    resolutions = []
    for sentence, tree in pairs:
        try:
            own = [resolve(tree, one.cue, rules, sentence.tokens) for one in sentence.negations]
        except InputError as error:
            raise error.at(sentence.location) from None
        resolutions.append(own)
    return resolutions


def _no_tree(missing: Sequence[Sentence], tree_file: str | None) -> InputError:
    cause = "this sentence has a cue but no tree; give bracketed trees with --trees FILE"
    if tree_file:
        words = " ".join(missing[0].tokens)[:80]
        cause = f"this sentence has a cue, but no tree in {tree_file} has its words, {words!r}"
    others = f" ({len(missing)} sentences with cues have none)" if missing[1:] else ""
    return InputError(cause + others, missing[0].location)


def _text(part: Part) -> str:
    return " ".join(piece.text for piece in part)
