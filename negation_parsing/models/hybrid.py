"""The hybrid that Sineva's thesis proposes: tag cues, then parse each scope with its cue marked."""

from collections.abc import Sequence
from itertools import chain as joined
from itertools import islice
from typing import Any

import numpy as np
import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch.nn.utils.rnn import pad_sequence

from negation_parsing import cue_tags
from negation_parsing.annotation import Sentence
from negation_parsing.hybrid import chain, decoding
from negation_parsing.hybrid.decoding import MarkedCue
from negation_parsing.hybrid.stretches import AFFIX_CUE, MARKS, WORD_CUE, Stretch, cut
from negation_parsing.models.negation_model import NegationModel
from negation_parsing.modules.arc_scorer import ArcScorer, BiaffineArcScorer
from negation_parsing.modules.chain_loss import log_total
from negation_parsing.modules.halves import Halves
from negation_parsing.modules.word_encoder import WordEncoder
from negation_parsing.text.normalisation import normalise

_PADDING = -100
_MARK_DEVIATION = 0.5


@Model.register("negation_hybrid")
class Hybrid(NegationModel):
    """The encoder's lower layers read a sentence once, and a tagger finds its cues there. The upper
    layers then read it once for each cue, with that cue marked. The reader's mapping is not used.

    # Parameters

    encoder : of the BERT or RoBERTa kind, with `layer_attention: false`.
    scorer : scores the arcs from the marked cue. Another, from the root, tags the cues.
    lower_layers : how many layers come before the mark; half by default.
    boundaries : also score where a scope or event opens and closes, so that an instance is chosen
        whole. Without them, each word is decided alone.

    `noise`, `bfloat16`, `metric`, `start_from` and `gold_cues` are as for `negation_graph_parser`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: Lazy[WordEncoder],
        scorer: Lazy[ArcScorer] = Lazy(BiaffineArcScorer),  # noqa: B008
        lower_layers: int = None,  # type: ignore[assignment]
        boundaries: bool = True,
        start_from: str = None,  # type: ignore[assignment]
        from_archive: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if len(self.phenomena) > 1:
            raise ConfigurationError("the hybrid marks one phenomenon; train a model for each")
        with self._building(encoder, start_from, from_archive):
            self.halves = Halves(self.encoder, lower_layers)
            size = self.encoder.get_output_dim()
            scores = chain.ALL_SCORES if boundaries else chain.WORD_SCORES
            self.cue_scorer = scorer.construct(input_dim=size, num_labels=cue_tags.NO_CUE + 1)
            self.arc_scorer = scorer.construct(input_dim=size, num_labels=scores)
            # The upper layers must see the cue from the first step, and the rest as they know it.
            marks = torch.zeros(len(MARKS), size)
            marks[[WORD_CUE, AFFIX_CUE]] = torch.randn(size) * _MARK_DEVIATION
            self.marks = torch.nn.Parameter(marks)

    def _training_loss(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        if not (sentences := [one for one in sentences if one.tokens]):
            return torch.zeros((), device=self._device, requires_grad=True)
        stretches = self._cut(sentences)
        scores = _Scores(self, stretches)
        loss = self._cue_loss(scores, sentences, stretches)
        return (loss + self._scope_loss(scores, sentences, stretches)) / len(sentences)

    def _cue_loss(
        self, scores: "_Scores", sentences: Sequence[Sentence], stretches: list[list[Stretch]]
    ) -> torch.Tensor:
        (name,) = self.phenomena
        rows = []
        for sentence, own in zip(sentences, stretches, strict=True):
            tags = torch.tensor(cue_tags.to_tags(sentence.tokens, sentence.instances(name)))
            rows += [tags[one.window] for one in own]
        gold = pad_sequence(rows, batch_first=True, padding_value=_PADDING).to(self._device)
        return torch.nn.functional.cross_entropy(
            scores.cue_logits().transpose(1, 2), gold, ignore_index=_PADDING, reduction="sum"
        )

    def _scope_loss(
        self, scores: "_Scores", sentences: Sequence[Sentence], stretches: list[list[Stretch]]
    ) -> torch.Tensor:
        (name,) = self.phenomena
        cues, possible, right = [], [], []
        for index, own, one in decoding.place(
            sentences, stretches, [own.instances(name) for own in sentences]
        ):
            stretch = scores.stretches[index]
            cues.append(MarkedCue.of(index, stretch, own.tokens, one))
            possible.append(chain.open_labels(own.tokens, one.cue)[stretch.window])
            right.append(chain.gold_labels(own.tokens, one, own.events_unknown)[stretch.window])
        if not cues:
            return torch.zeros((), device=self._device)
        arcs = scores.arc_logits(cues)
        every, gold = (
            pad_sequence(list(map(torch.tensor, side)), batch_first=True).to(self._device)
            for side in (possible, right)
        )
        return (log_total(arcs, every) - log_total(arcs, gold)).sum()

    def _annotate_group(self, sentences: Sequence[Sentence], gold_cues: bool) -> list[Sentence]:
        stretches = self._cut(sentences)
        return decoding.annotate(
            _Scores(self, stretches),
            sentences,
            stretches,
            self.phenomena[0],
            self.task.affixes,
            gold_cues,
        )

    def _cut(self, sentences: Sequence[Sentence]) -> list[list[Stretch]]:
        encoder = self.halves.encoder
        words = iter(encoder.pieces([word for one in sentences for word in normalise(one.tokens)]))
        return [cut(list(islice(words, len(one.tokens))), encoder.framing) for one in sentences]


class _Scores:
    """A batch that has been through the lower layers."""

    def __init__(self, model: Hybrid, stretches: Sequence[Sequence[Stretch]]) -> None:
        self._model = model
        self.stretches = list(joined(*stretches))
        self._lower = model.halves.lower(self.stretches)

    def cue_logits(self) -> torch.Tensor:
        words = self._model.halves.words(self._lower, self.stretches)
        roots = torch.zeros(len(words), 1, dtype=torch.long, device=words.device)
        return self._model.cue_scorer(words, roots)[:, 0].float()

    def arc_logits(self, cues: Sequence[MarkedCue]) -> torch.Tensor:
        model = self._model
        marked = [self._lower[one.stretch] + model.marks[one.marks.tolist()] for one in cues]
        stretches = [self.stretches[one.stretch] for one in cues]
        words = model.halves.words(model.halves.upper(marked), stretches)
        heads = torch.tensor([[one.head] for one in cues], device=words.device)
        return model.arc_scorer(words, heads)[:, 0].float()

    def cues(self) -> list[np.ndarray]:
        return list(self.cue_logits().detach().cpu().numpy())

    def arcs(self, cues: Sequence[MarkedCue]) -> list[np.ndarray]:
        return list(self.arc_logits(cues).detach().cpu().numpy())
