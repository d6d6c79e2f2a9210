"""Give a corpus's negation cues their scopes by rule, from constituency trees."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from negation_parsing.annotation import NEGATION, Negation, Part, Sentence
from negation_parsing.cli import note, options
from negation_parsing.cli.streams import spell_out_controls
from negation_parsing.common.files import refuse_overwrite
from negation_parsing.conversion import RULE_SETS, Resolution, resolve
from negation_parsing.conversion.brackets import has_column_tree
from negation_parsing.conversion.trees import find_trees
from negation_parsing.corpora import write_corpus
from negation_parsing.corpora.reading import files_of
from negation_parsing.corpora.writing import format_for_output, left_out_report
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
    options.add_reading(parser)


def run(arguments: Namespace) -> None:
    format_name = format_for_output(arguments.output)
    inputs = [*files_of(arguments.input), arguments.trees, arguments.brat_types]
    refuse_overwrite(arguments.output, [*inputs, options.language_file(arguments)])
    corpus = options.read_corpus(arguments.input, arguments)
    corpus.require(NEGATION)
    resolutions = _resolve(corpus.sentences, arguments)
    resolved = list(map(_with_resolutions, corpus, resolutions))
    write_corpus(resolved, arguments.output, format_name)
    note(left_out_report(resolved, format_name))
    if any(negation.target for sentence in corpus for negation in sentence.negations):
        note("left out the negations' targets, since the rules keep only the cues")
    if arguments.explain:
        for sentence, sentence_resolutions in zip(corpus, resolutions, strict=True):
            for resolution in sentence_resolutions:
                print(spell_out_controls(_explanation(sentence, resolution)), file=sys.stderr)


def _with_resolutions(sentence: Sentence, resolutions: Sequence[Resolution]) -> Sentence:
    """The sentence with the rules' negations. Its other phenomena stay."""
    negations = (Negation(resolution.cue, resolution.scope) for resolution in resolutions)
    return sentence.with_negations(negations)


def _explanation(sentence: Sentence, resolution: Resolution) -> str:
    cue, scope = _text(resolution.cue), _text(resolution.scope)
    return "\t".join([sentence.location, cue, scope, " ".join(resolution.fired)])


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
            sentence_resolutions = [
                Resolution(negation.cue, (), (_NO_PARSE,))
                if tree is None
                else resolve(tree, negation.cue, rules, sentence.tokens)
                for negation in sentence.negations
            ]
        except InputError as error:
            raise error.at(sentence.location) from None
        resolutions.append(sentence_resolutions)
    return resolutions


def _no_tree(missing: Sequence[Sentence], tree_file: str | None) -> InputError:
    cause = "this sentence has a cue but no tree; give bracketed trees with --trees FILE"
    if tree_file:
        cause = f"this sentence has a cue, but no tree in {tree_file} has its words"
    others = f" ({len(missing)} sentences with cues have none)" if missing[1:] else ""
    return InputError(cause + others, missing[0].location)


def _text(part: Part) -> str:
    return " ".join(piece.text for piece in part)
