"""The hybrid that Sineva's thesis proposes: tag cues, then parse each scope with its cue marked."""

import random
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain, islice
from typing import Any

import numpy as np
import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch.nn import functional

from negation_parsing.annotation import Sentence
from negation_parsing.decoding import crf, cue_tags
from negation_parsing.decoding.cue_list import CueList
from negation_parsing.decoding.hybrid import HybridDecoder, Instances, MarkedCue
from negation_parsing.decoding.stretches import AFFIX_CUE, MARKS, WORD_CUE, Stretch, cut
from negation_parsing.models.crf_loss import log_total
from negation_parsing.models.export.writing import GraphWriter
from negation_parsing.models.hybrid.halves import ALL_LAYERS, Halves
from negation_parsing.models.hybrid.narrow import NarrowHalves, NarrowUpper
from negation_parsing.models.negation_model import NegationModel
from negation_parsing.modules.arc_scorer import ArcScorer, BiaffineArcScorer
from negation_parsing.modules.word_encoder import WordEncoder
from negation_parsing.runtime import folder as files
from negation_parsing.text.normalisation import normalise

# The tag of a word from which nothing is learned.
_IGNORED = -100
_MARK_DEVIATION = 0.5


@Model.register("negation_hybrid")
class Hybrid(NegationModel):
    """The encoder's lower layers read a sentence once, and a tagger finds its cues there. The upper
    layers then read it once for each cue, with that cue marked. The reader's mapping is not used.

    It marks all of the reader's phenomena, and learns from a sentence those it is labelled for.

    # Parameters

    encoder : of a kind that has `Halves`, with `layer_attention: false`.
    scorer : scores the arcs from the marked cue. Another, from the root, tags the cues.
    lower_layers : how many layers come before the mark; half by default.
    boundaries : also score where a scope or event opens and closes, so that an instance is chosen
        whole. Without them, each word is decided alone.
    targets : also mark the words that each cue really denies or qualifies.
    disguised_cues : cue masking: the share of training sentences with a random piece for one cue.
        That teaches the upper layers to trust the mark, as they must for a cue that a user adds.
    narrow_upper : new, narrow layers as the upper half. The whole encoder is then the lower half.

    `noise`, `bfloat16`, `metric`, `start_from` and `gold_cues` are as for `negation_graph_parser`.
    """

    cue_list: CueList | None = None

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: Lazy[WordEncoder],
        scorer: Lazy[ArcScorer] = Lazy(BiaffineArcScorer),  # noqa: B008
        lower_layers: int = None,  # type: ignore[assignment]
        boundaries: bool = True,
        start_from: str = None,  # type: ignore[assignment]
        from_archive: bool = False,
        targets: bool = False,
        disguised_cues: float = 0.0,
        narrow_upper: Lazy[NarrowUpper] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if narrow_upper and lower_layers is not None:
            raise ConfigurationError("with narrow_upper the whole encoder is the lower half")
        if lower_layers == ALL_LAYERS:
            raise ConfigurationError("lower_layers must be at least 1")
        if narrow_upper:
            lower_layers = ALL_LAYERS
        self.marks_targets = targets
        self._cue_masking = disguised_cues
        self._crf_scores = crf.ALL_SCORES if boundaries else crf.WORD_SCORES
        check_config = partial(Halves.check, lower_layers=lower_layers)
        with self._building(encoder, start_from, from_archive, check_config):
            self._decoder = HybridDecoder(self.phenomena, self.task.affixes, targets)
            self.halves = Halves.of(self.encoder, lower_layers)
            size = self.encoder.get_output_dim()
            if narrow_upper:
                self.narrow_upper = narrow_upper.construct(input_dim=size)
                self.halves = NarrowHalves(self.halves, self.narrow_upper)
                size = self.narrow_upper.size
            tags = len(self.phenomena) * len(cue_tags.TAGS)
            self.cue_scorer = scorer.construct(input_dim=size, num_labels=tags)
            arc_scores = self._crf_scores + 1 if targets else self._crf_scores
            self.arc_scorer = scorer.construct(input_dim=size, num_labels=arc_scores)
            # The upper layers must see the cue from the first step, and the rest as they know it.
            marks = torch.zeros(len(self.phenomena), len(MARKS), size)
            for phenomenon_marks in marks:
                phenomenon_marks[[WORD_CUE, AFFIX_CUE]] = torch.randn(size) * _MARK_DEVIATION
            self.marks = torch.nn.Parameter(marks.flatten(0, 1))

    def export(self, writer: GraphWriter) -> dict[str, Any]:
        lower, upper = self.halves.padded_halves()
        vectors = writer.write_encoder(files.ENCODER, lower)
        writer.write_layers(files.UPPER, upper, "marked", vectors)
        size = self.marks.size(1)
        writer.write_array(files.MARKS, self.marks)
        writer.write_scorer(files.CUE_SCORER, self.cue_scorer, size)
        writer.write_scorer(files.scorer_file(self.phenomena[0]), self.arc_scorer, size)
        return {"kind": "hybrid", "targets": self.marks_targets}

    def _training_loss(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        sentences = [sentence for sentence in sentences if sentence.tokens]
        if not sentences:
            return torch.zeros((), device=self._device, requires_grad=True)
        pieces = self._pieces(sentences)
        tags = list(map(self._gold_tags, sentences))
        if self._cue_masking:
            for words, word_tags in zip(pieces, tags, strict=True):
                self._mask_a_cue(words, word_tags)
        stretches = [cut(words, self.halves.encoder.framing) for words in pieces]
        scores = _Scores(self, stretches)
        loss = self._cue_loss(scores, tags, stretches)
        gold: list[Instances] = [
            {name: sentence.instances(name) for name in self.phenomena} for sentence in sentences
        ]
        if cues := self._decoder.mark(sentences, stretches, gold):
            arcs = scores.arc_logits(cues)
            loss = loss + self._scope_loss(arcs[..., : self._crf_scores], cues, sentences)
            if self.marks_targets:
                loss = loss + _target_loss(arcs[..., -1], cues)
        return loss / len(sentences)

    def _gold_tags(self, sentence: Sentence) -> np.ndarray:
        """The gold cue tag of each word for each phenomenon, as (words, phenomena)."""
        tags = np.full((len(sentence.tokens), len(self.phenomena)), _IGNORED)
        for column, name in enumerate(self.phenomena):
            if name in sentence.annotated:
                tags[:, column] = cue_tags.to_tags(sentence.tokens, sentence.instances(name))
        return tags

    def _mask_a_cue(self, words: list[list[int]], tags: np.ndarray) -> None:
        """Sometimes replace a cue word with a random piece, and leave it out of the cue loss."""
        if random.random() >= self._cue_masking:
            return
        if cues := np.flatnonzero((tags == cue_tags.WORD).any(1)).tolist():
            position = random.choice(cues)
            words[position] = [random.randrange(self.halves.encoder.transformer.config.vocab_size)]
            tags[position] = _IGNORED

    def _cue_loss(
        self, scores: "_Scores", tags: list[np.ndarray], stretches: list[list[Stretch]]
    ) -> torch.Tensor:
        logits = scores.cue_logits()
        gold = np.full((*logits.shape[:2], len(self.phenomena)), _IGNORED)
        windows = (
            word_tags[stretch.window]
            for word_tags, sentence_windows in zip(tags, stretches, strict=True)
            for stretch in sentence_windows
        )
        for row, window in zip(gold, windows, strict=True):
            row[: len(window)] = window
        return functional.cross_entropy(
            logits.reshape(-1, len(cue_tags.TAGS)),
            torch.as_tensor(gold, device=logits.device).flatten(),
            ignore_index=_IGNORED,
            reduction="sum",
        )

    def _scope_loss(
        self, arcs: torch.Tensor, cues: Sequence[MarkedCue], sentences: Sequence[Sentence]
    ) -> torch.Tensor:
        possible, right = [], []
        for cue in cues:
            sentence, window = sentences[cue.sentence], cue.stretch.window
            possible.append(crf.open_labels(sentence.tokens, cue.instance.cue)[window])
            labels = crf.gold_labels(sentence.tokens, cue.instance, sentence.events_unknown)
            right.append(labels[window])
        # One pass over the words serves both sums.
        allowed = crf.pad_labels(possible + right, arcs.size(1))
        all_paths, gold_paths = log_total(torch.cat([arcs, arcs]), allowed).chunk(2)
        return (all_paths - gold_paths).sum()

    def _annotate_group(self, sentences: Sequence[Sentence], gold_cues: bool) -> list[Sentence]:
        stretches = [cut(words, self.halves.encoder.framing) for words in self._pieces(sentences)]
        scores = _Scores(self, stretches)
        return self._decoder.annotate(
            scores, sentences, stretches, gold_cues, self.cue_list, self._limits_cues
        )

    def _pieces(self, sentences: Sequence[Sentence]) -> list[list[list[int]]]:
        """The piece ids of each word of each sentence."""
        spelt = (normalise(sentence.tokens, self.language) for sentence in sentences)
        words = list(chain.from_iterable(spelt))
        pieces = iter(self.halves.encoder.pieces(words))
        return [list(islice(pieces, len(sentence.tokens))) for sentence in sentences]


def _target_loss(logits: torch.Tensor, cues: Sequence[MarkedCue]) -> torch.Tensor:
    gold, is_known = np.zeros((2, *logits.shape), np.float32)
    for row, cue in enumerate(cues):
        if cue.instance.target is not None:
            words = cue.stretch.words
            is_known[row, : len(words)] = 1
            in_target = [piece.token for piece in cue.instance.target if piece.token in words]
            gold[row, [position - words.start for position in in_target]] = 1
    return functional.binary_cross_entropy_with_logits(
        logits, logits.new_tensor(gold), logits.new_tensor(is_known), reduction="sum"
    )


class _Scores:
    """A batch that has been through the lower layers."""

    def __init__(self, model: Hybrid, stretches: Sequence[Sequence[Stretch]]) -> None:
        self._model = model
        self._stretches = list(chain.from_iterable(stretches))
        sizes = [len(stretch.pieces) for stretch in self._stretches]
        self._starts = list(accumulate(sizes, initial=0))
        ids = np.concatenate([stretch.pieces for stretch in self._stretches])
        self._lower = model.halves.lower(self._tensor(ids), sizes)

    def cue_logits(self) -> torch.Tensor:
        words = self._words(self._lower, self._stretches)
        roots = torch.zeros(len(words), 1, dtype=torch.long, device=words.device)
        return self._model.cue_scorer(words, roots)[:, 0].float()

    def arc_logits(self, cues: Sequence[MarkedCue]) -> torch.Tensor:
        model, starts = self._model, self._starts
        pieces = np.concatenate([np.arange(starts[cue.row], starts[cue.row + 1]) for cue in cues])
        marks = np.concatenate([cue.marks for cue in cues])
        marked = self._lower.index_select(0, self._tensor(pieces))
        marked = marked + functional.embedding(self._tensor(marks), model.marks)
        upper = model.halves.upper(marked, [len(cue.marks) for cue in cues])
        words = self._words(upper, [cue.stretch for cue in cues])
        heads = self._tensor(np.array([[cue.head] for cue in cues]))
        return model.arc_scorer(words, heads)[:, 0].float()

    def cues(self) -> np.ndarray:
        return self.cue_logits().detach().cpu().numpy()

    def arcs(self, cues: Sequence[MarkedCue]) -> np.ndarray:
        return self.arc_logits(cues).detach().cpu().numpy()

    def _words(self, packed: torch.Tensor, stretches: Sequence[Stretch]) -> torch.Tensor:
        """(stretches, words, dimension): the mean of each word's pieces."""
        # Each row has one more cell in front, which takes the special pieces and is dropped.
        width = 1 + max(len(stretch.words) for stretch in stretches)
        cells = np.concatenate(
            [row * width + 1 + stretch.owners for row, stretch in enumerate(stretches)]
        )
        counts = np.bincount(cells, minlength=len(stretches) * width).clip(min=1)
        sums = packed.new_zeros(len(counts), packed.size(1))
        means = sums.index_add(0, self._tensor(cells), packed) / self._tensor(counts).unsqueeze(1)
        return self._model.halves.encoder.dropout(means.view(len(stretches), width, -1)[:, 1:])

    def _tensor(self, integers: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(integers, dtype=torch.long, device=self._model.marks.device)
