"""A label for each word."""

from collections.abc import Sequence

import torch

from negation_parsing.modules.word_encoder import WordEncoder


class Tagger(torch.nn.Module):
    """A linear layer on an encoder. With mean pooling, it averages the pieces' scores."""

    def __init__(self, encoder: WordEncoder, labels: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.classifier = torch.nn.Linear(encoder.get_output_dim(), labels)

    def forward(self, inputs: Sequence[tuple[Sequence[str], Sequence[int]]]) -> list[torch.Tensor]:
        """For each pair of words and places, the logits of the words at those places."""
        logits = self.classifier(self.encoder([words for words, _ in inputs])).float()
        return [row[list(places)] for row, (_, places) in zip(logits, inputs, strict=True)]

    def loss(
        self, inputs: Sequence[tuple[Sequence[str], Sequence[int]]], gold: Sequence[Sequence[int]]
    ) -> torch.Tensor:
        logits = torch.cat(self(inputs))
        labels = torch.tensor([label for row in gold for label in row], device=logits.device)
        return torch.nn.functional.cross_entropy(logits, labels)
