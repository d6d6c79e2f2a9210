"""Respelling training sentences as people type them."""

import random
from dataclasses import replace

from allennlp.common import FromParams

from negation_parsing.annotation import Negation, Part, Sentence, Syntax


class SpellingNoise(FromParams):
    """Each argument is the share of sentences that get that change. Token positions stay.

    # Parameters

    shouted_cues : write the cues in capitals, and now and then another word.
    lower_case : write the sentence in lower case.
    no_full_stop : leave out the final full stop, as headings, lists and notes do.
    """

    def __init__(
        self, shouted_cues: float = 0.0, lower_case: float = 0.0, no_full_stop: float = 0.0
    ) -> None:
        self._shouted_cues = shouted_cues
        self._lower_case = lower_case
        self._no_full_stop = no_full_stop

    def __call__(self, sentence: Sentence) -> Sentence:
        tokens = list(sentence.tokens)
        instances = sentence.all_instances
        if random.random() < self._lower_case:
            tokens = [token.lower() for token in tokens]
        if random.random() < self._shouted_cues:
            # The other word keeps capitals from becoming a sign of a cue.
            shouted = {piece.token for instance in instances for piece in instance.cue}
            for position in shouted | {random.randrange(len(tokens))}:
                tokens[position] = tokens[position].upper()
        if random.random() < self._no_full_stop and tokens[1:] and tokens[-1] == ".":
            marked = {
                piece.token
                for instance in instances
                for part in (instance.cue, instance.scope, instance.event, instance.target or ())
                for piece in part
            }
            if len(tokens) - 1 not in marked:
                tokens.pop()
        if tuple(tokens) == sentence.tokens:
            return sentence

        def respell(part: Part) -> Part:
            return tuple(
                piece._replace(text=tokens[piece.token])
                if piece.text == sentence.tokens[piece.token]
                else piece
                for piece in part
            )

        def respelt(instance: Negation) -> Negation:
            cue, scope, event = map(respell, (instance.cue, instance.scope, instance.event))
            return Negation(cue, scope, event, target=instance.target and respell(instance.target))

        syntax = sentence.syntax
        if syntax and len(tokens) < len(sentence.tokens):
            *heads, last = syntax.heads
            kept = tuple(last if head > len(tokens) else head for head in heads)
            syntax = Syntax(kept, syntax.relations[:-1])
        return replace(sentence, tokens=tuple(tokens), syntax=syntax).with_annotation(
            {name: map(respelt, sentence.instances(name)) for name in sentence.annotated}
        )
