"""The thesis's baseline: Khandelwal and Sawant's "NegBERT", with a tagger for events too."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, ClassVar, cast

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model

from negation_parsing.annotation import Negation, Sentence
from negation_parsing.decoding import cue_tags
from negation_parsing.decoding.cues import around_cue, check_cue_count
from negation_parsing.errors import InputError
from negation_parsing.models.negation_model import NegationModel
from negation_parsing.models.negbert.tagger import Tagger
from negation_parsing.modules.word_encoder import WordEncoder

_CUE_ENCODINGS = ("augment", "replace")


@Model.register("negbert")
class NegBert(NegationModel):
    """Tags the cues, then the scope and the event once for each cue. Each tagger has its own
    copy of the encoder and its own loss. The reader's mapping is not used.

    # Parameters

    encoder : its `pooling` is NegBERT's "average" (`mean`) or "first token" (`first`).
    cue_encoding : a marker goes before each cue word (`augment`) or in its place (`replace`).
    events : whether to have an event tagger. Leave it out for a corpus without events.
    merge_multiword : make one cue of all the multi-word cues in a sentence, as the thesis does.

    `noise`, `bfloat16`, `metric`, `start_from` and `gold_cues` are as for `negation_graph_parser`.
    """

    finds_cues: ClassVar[bool] = True

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: Lazy[WordEncoder],
        cue_encoding: str = "augment",
        events: bool = True,
        merge_multiword: bool = False,
        start_from: str = None,  # type: ignore[assignment]
        from_archive: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if cue_encoding not in _CUE_ENCODINGS:
            raise ConfigurationError(
                f"cue_encoding must be augment or replace, not {cue_encoding!r}"
            )
        if len(self.phenomena) > 1:
            raise ConfigurationError("NegBERT marks one phenomenon; train a model for each")
        self._augment = cue_encoding == "augment"
        self._merge_multiword = merge_multiword
        self._gold_cues |= not self.finds_cues
        self._parts = ("scope", "event") if events else ("scope",)
        labels = {"cue": cue_tags.NO_CUE + 1} if self.finds_cues else {}
        labels |= dict.fromkeys(self._parts, 2)
        with self._building(encoder, start_from, from_archive):
            self.taggers = torch.nn.ModuleDict(
                {name: Tagger(deepcopy(self.encoder), count) for name, count in labels.items()}
            )
            del self.encoder

    def _take_weights(self, weights: dict[str, torch.Tensor], archive: str) -> None:
        """Load the weights. If the archive has a single encoder, every tagger starts from it."""
        shared = {
            f"taggers.{tagger}.{name}": tensor
            for tagger in self.taggers
            for name, tensor in weights.items()
            if name.startswith("encoder.")
        }
        super()._take_weights(shared | weights, archive)

    @property
    def _taggers(self) -> dict[str, Tagger]:
        return cast(dict[str, Tagger], self.taggers)

    def _training_loss(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        losses = []
        (name,) = self.phenomena
        if self.finds_cues:
            tags = [
                cue_tags.to_tags(sentence.tokens, sentence.instances(name))
                for sentence in sentences
            ]
            losses.append(self._taggers["cue"].loss(_unmarked(sentences), tags))
        for part in self._parts:
            pairs = [
                (sentence.tokens, instance)
                for sentence in sentences
                if part == "scope" or not sentence.events_unknown
                for instance in sentence.instances(name)
            ]
            if pairs:
                losses.append(self._part_loss(part, pairs))
        # With no cue tagger, a batch without cues has nothing to teach.
        return sum(losses, torch.zeros((), device=self._device, requires_grad=True))

    def _part_loss(
        self, part: str, pairs: Sequence[tuple[Sequence[str], Negation]]
    ) -> torch.Tensor:
        marked = [cue_tags.mark(tokens, instance.cue, self._augment) for tokens, instance in pairs]
        labels = [[0] * len(tokens) for tokens, _ in pairs]
        for row, (_, instance) in zip(labels, pairs, strict=True):
            for piece in getattr(instance, part):
                row[piece.token] = 1
        return self._taggers[part].loss(marked, labels)

    def _annotate_group(self, sentences: Sequence[Sentence], gold_cues: bool) -> list[Sentence]:
        (name,) = self.phenomena
        if gold_cues:
            cues = [
                [Negation(given.cue) for given in sentence.instances(name)]
                for sentence in sentences
            ]
        else:
            cues = self._find_cues(sentences)
        if self._limits_cues:
            for sentence, sentence_cues in zip(sentences, cues, strict=True):
                check_cue_count(sentence, len(sentence_cues))
        # Each cue gets a copy of its sentence.
        copies = [
            sentence.with_annotation({"negation": [cue]})
            for sentence, sentence_cues in zip(sentences, cues, strict=True)
            for cue in sentence_cues
        ]
        resolved: dict[int, Negation] = {}
        for indices in self._groups(copies):
            resolved.update(zip(indices, self._resolve([copies[i] for i in indices]), strict=True))
        in_order = (resolved[index] for index in range(len(copies)))
        return [
            sentence.with_annotation({name: [next(in_order) for _ in sentence_cues]})
            for sentence, sentence_cues in zip(sentences, cues, strict=True)
        ]

    def _find_cues(self, sentences: Sequence[Sentence]) -> list[list[Negation]]:
        if not self.finds_cues:
            raise InputError("this model has no cue tagger; give it a corpus's cues (--gold-cues)")
        rows = (row.detach().cpu().numpy() for row in self._taggers["cue"](_unmarked(sentences)))
        return [
            cue_tags.from_logits(sentence.tokens, logits, self.task.affixes, self._merge_multiword)
            for sentence, logits in zip(sentences, rows, strict=True)
        ]

    def _resolve(self, copies: Sequence[Sentence]) -> list[Negation]:
        marked = [
            cue_tags.mark(sentence.tokens, sentence.negations[0].cue, self._augment)
            for sentence in copies
        ]
        tagged: dict[str, list[list[int]]] = {"event": [[] for _ in copies]}
        for part in self._parts:
            rows = self._taggers[part](marked)
            tagged[part] = [row.argmax(1).nonzero().flatten().tolist() for row in rows]
        resolved = []
        for sentence, scope, event in zip(copies, tagged["scope"], tagged["event"], strict=True):
            (given,) = sentence.negations
            whole = around_cue(sentence.tokens, given.cue, scope, event, self.task.affixes)
            resolved.append(replace(whole, confidence=given.confidence))
        return resolved


@Model.register("negbert_scopes")
class NegBertScopes(NegBert):
    """`negbert` without the cue tagger, for experiments in which the cues are always given."""

    finds_cues = False


def _unmarked(sentences: Sequence[Sentence]) -> list[tuple[Sequence[str], Sequence[int]]]:
    return [(sentence.tokens, range(len(sentence.tokens))) for sentence in sentences]
