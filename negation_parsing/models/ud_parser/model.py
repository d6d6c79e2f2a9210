"""A dependency parser, whose encoder then starts a negation model."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder
from allennlp.modules.seq2seq_encoders import PassThroughEncoder
from torch.nn.utils.rnn import pad_sequence

from negation_parsing.annotation import Sentence, Syntax
from negation_parsing.corpora.syntax.trees import check_parsable
from negation_parsing.dataset_readers.treebank_reader import RELATIONS_NAMESPACE
from negation_parsing.models.encoder_model import EncoderModel
from negation_parsing.modules.precision import training_autocast
from negation_parsing.modules.word_encoder import WordEncoder


@Model.register("ud_parser")
class UdParser(EncoderModel):
    """The `biaffine_parser` of allennlp-models on our word encoder. It needs no tags.

    UAS and LAS count punctuation, and a relation is right only with its subtype.

    # Parameters

    encoder : gives a vector for each word.
    arc_dim, relation_dim : the sizes of the vectors that score heads and relations.
    dropout : dropout on those vectors, and on the encoder's.
    bfloat16, start_from, from_archive : as for `negation_graph_parser`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: Lazy[WordEncoder],
        arc_dim: int = 256,
        relation_dim: int = 64,
        dropout: float = 0.1,
        bfloat16: Any = False,
        start_from: str = None,  # type: ignore[assignment]
        from_archive: bool = False,
        **kwargs: Any,
    ) -> None:
        # Importing allennlp-models takes seconds, and only this model needs it.
        from allennlp_models.structured_prediction import BiaffineDependencyParser

        super().__init__(vocab, **kwargs)
        self._bfloat16 = bfloat16
        with self._building(encoder, start_from, from_archive):
            size = self.encoder.get_output_dim()
            self.parser = BiaffineDependencyParser(
                vocab,
                _GivenVectors(size),
                PassThroughEncoder(size),
                tag_representation_dim=relation_dim,
                arc_representation_dim=arc_dim,
                dropout=dropout,
            )

    def forward(self, sentences: list[Sentence]) -> dict[str, Any]:
        trees = [sentence.syntax for sentence in sentences if sentence.syntax]
        ids = self.vocab.get_token_to_index_vocabulary(RELATIONS_NAMESPACE)
        # A relation that training never met counts as the rarest one that it did.
        relations = [[ids.get(name, len(ids) - 1) for name in tree.relations] for tree in trees]
        gold = {
            "head_indices": self._padded([tree.heads for tree in trees]),
            "head_tags": self._padded(relations),
        }
        return {"loss": self._run(sentences, gold)["loss"]}

    @torch.no_grad()
    def parse(self, sentences: Sequence[Sentence]) -> list[Syntax]:
        """Each sentence's tree."""
        for sentence in sentences:
            check_parsable(sentence)
        parsed = {}
        for indices in self._groups(sentences):
            output = self._run([sentences[index] for index in indices], {})
            output = self.parser.make_output_human_readable(output)
            trees = zip(output["predicted_heads"], output["predicted_dependencies"], strict=True)
            for index, (heads, relations) in zip(indices, trees, strict=True):
                parsed[index] = Syntax(tuple(map(int, heads)), tuple(relations))
        return [parsed[index] for index in range(len(sentences))]

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        scores = self.parser.get_metrics(reset)
        return {name: round(100 * float(scores[name]), 2) for name in ("UAS", "LAS")}

    def _run(self, sentences: Sequence[Sentence], gold: dict[str, torch.Tensor]) -> dict[str, Any]:
        with training_autocast(self.training and self._bfloat16, self._device):
            vectors = self.encoder([sentence.tokens for sentence in sentences])
        mask = self._padded([[1] * len(sentence.tokens) for sentence in sentences])
        return self.parser(
            words={"words": {"vectors": vectors.float(), "mask": mask.bool()}},
            # The parser uses tags only to leave punctuation out of its scores.
            pos_tags=mask,
            metadata=[{"words": sentence.tokens, "pos": ()} for sentence in sentences],
            **gold,
        )

    def _padded(self, rows: Sequence[Sequence[int]]) -> torch.Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(self._device)


class _GivenVectors(TextFieldEmbedder):
    def __init__(self, size: int) -> None:
        super().__init__()
        self._size = size

    def get_output_dim(self) -> int:
        return self._size

    def forward(self, words: dict[str, dict[str, torch.Tensor]]) -> torch.Tensor:
        return words["words"]["vectors"]
