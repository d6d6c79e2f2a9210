"""Give a corpus's negation cues their scopes by rule, from constituency trees."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from negation_parsing.annotation import NEGATION, Negation, Part, Sentence
from negation_parsing.cli import note, options
from negation_parsing.conversion import RULE_SETS, Resolution, resolve
from negation_parsing.conversion.brackets import has_column_tree
from negation_parsing.conversion.trees import find_trees
from negation_parsing.corpora import read_corpus, write_corpus
from negation_parsing.corpora.formats import jsonl
from negation_parsing.errors import InputError

_NO_PARSE = "no-parse"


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
        help="those of Yoshida et al., of Read et al., or ours for BioScope and SFU "
        "(default: %(default)s)",
    )
    parser.add_argument(
        "--trees",
        metavar="FILE",
        help="bracketed trees, matched to sentences by their words (default: IN's parse column, "
        "or else the BLLIP parser's)",
    )
    options.add_parser_workers(parser)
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
    resolutions = _resolve(corpus.sentences, arguments)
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


def _resolve(sentences: Sequence[Sentence], arguments: Namespace) -> list[list[Resolution]]:
    rules = RULE_SETS[arguments.rules]
    trees = find_trees(sentences, arguments.trees, arguments.workers)
    pairs = list(zip(sentences, trees, strict=True))
    if missing := [sentence for sentence, tree in pairs if sentence.negations and tree is None]:
        if arguments.trees or any(map(has_column_tree, sentences)):
            raise _no_tree(missing, arguments.trees)
        note(
            f"{len(missing)} sentences have no parse, so their scopes are empty (the first is at "
            f"{missing[0].location})"
        )
    resolutions = []
    for sentence, tree in pairs:
        try:
            own = [
                Resolution(one.cue, (), (_NO_PARSE,))
                if tree is None
                else resolve(tree, one.cue, rules, sentence.tokens)
                for one in sentence.negations
            ]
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
