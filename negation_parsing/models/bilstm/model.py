"""The BiLSTM as an AllenNLP model: its loss, its archive and its export."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_global_primary
from allennlp.data import Instance, Vocabulary
from allennlp.models import Model
from tokenizers import Tokenizer
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from negation_parsing.annotation import NEGATION, Sentence, check_phenomenon
from negation_parsing.common.files import expand_folders
from negation_parsing.common.memo import Memo
from negation_parsing.dataset_readers.boundary import without_traceback
from negation_parsing.decoding import crf, cue_tags
from negation_parsing.decoding.bilstm.annotating import BiLstmAnnotator
from negation_parsing.decoding.bilstm.cues import Readings
from negation_parsing.decoding.bilstm.scopes import ScopeInput
from negation_parsing.decoding.bilstm.words import BLANK_LINE, HASHED_ROWS, Features, features_of
from negation_parsing.documents.document import Document
from negation_parsing.models import bundle
from negation_parsing.models.archives import extraction
from negation_parsing.models.archives.settings import BILSTM_BUNDLED_KEYS
from negation_parsing.models.bilstm import storing
from negation_parsing.models.bilstm.labels import OF_ENTITY, UNKNOWN, Labelled, labelled
from negation_parsing.models.bilstm.layers import (
    FIRST_TAG,
    FLAGGED,
    LowerHalf,
    Reader,
    UpperHalf,
    WordVectors,
)
from negation_parsing.models.crf_loss import log_total
from negation_parsing.modules.precision import training_autocast
from negation_parsing.modules.threads import limit_threads
from negation_parsing.text.batching import group_by_length
from negation_parsing.text.languages import load_language

# The weights of the flags' loss and of the two that find a flag's evidence. The others have 1.
_LOSS_WEIGHTS = (1.0, 0.2, 0.2)
# Of the cues that are marked as a user's own, this share is also replaced by another word.
_REPLACED_CUES = 0.7
# The words of padding that are cheaper than another pass of the upper half.
_PADDING = 1200
_MOST_MADE_UP_PIECES = 4


def _rounded(size: int) -> int:
    """Up to one of six sizes for each doubling, since oneDNN compiles a kernel for each shape."""
    step = max(2 ** size.bit_length() // 12, 1)
    return -(-size // step) * step


@Model.register("negation_bilstm")
class BiLstm(Model):
    """Reads a whole document, and gives each word a score for each flag.

    The lower half reads every word, with the white space before it, and also tags cues. The upper
    half reads the sentence of each negation cue again, and scores a CRF for its scope and event.

    # Parameters

    word_pieces : a Hugging Face encoder, whose tokenizer and frozen piece embeddings are used; or
        the folder of an exported BiLSTM, from which training goes on with all of its weights.
    words, most_pieces : a file of the words that it will learn from. Only about so many of the
        encoder's pieces are then kept, which suits a multilingual one.
    phenomena : what it marks.
    scoped : those of them whose cues get a scope. For the others, it repeats the target.
    scopes_are_targets : learn the flags from the scopes, for a corpus that marks no targets.
    language, affixes : as for the `negation_corpus` reader.
    size, layers : of the lower half. Each direction of a layer has half of `size`.
    scope_size : of each direction of the upper half's one layer.
    dropout : on the word vectors.
    word_noise : the chance in training that a word outside every cue is replaced by another.
        As often again, it is replaced by random pieces, so that an unknown word means nothing.
    listed_cues : the chance in training that a cue is marked as a user's own.
    entity_weight : of a word's flag in the loss, where that is an entity's label.
    temperature : divides the flags' logits outside training, which calibrates their scores.
    bfloat16 : as for `negation_graph_parser`.
    """

    default_predictor = "negation"
    marks_targets = True
    gate = None
    lexicon: Any = None

    def __init__(
        self,
        vocab: Vocabulary,
        word_pieces: str,
        words: str = None,  # type: ignore[assignment]
        most_pieces: int = 20_000,
        phenomena: list[str] = (NEGATION,),  # type: ignore[assignment]
        scoped: list[str] = (NEGATION,),  # type: ignore[assignment]
        scopes_are_targets: bool = False,
        language: Any = None,
        affixes: dict[str, Any] = None,  # type: ignore[assignment]
        size: int = 96,
        layers: int = 2,
        scope_size: int = 64,
        dropout: float = 0.1,
        word_noise: float = 0.01,
        listed_cues: float = 0.05,
        entity_weight: float = 1.0,
        temperature: float = 1.0,
        bfloat16: Any = False,
        stored: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        limit_threads()
        if size % 2:
            raise ConfigurationError("size must be even, since each direction has half of it")
        with without_traceback():
            self.phenomena = tuple(map(check_phenomenon, phenomena))
            self.language = stored.language if stored else load_language(language)
            self.affixes = self.language.affixes.changed(affixes or {})
            start = stored or storing.starting_point(
                expand_folders(word_pieces), words and expand_folders(words), most_pieces
            )
        self.scoped, self._scopes_are_targets = tuple(scoped), scopes_are_targets
        self.tokenizer: Tokenizer = start.tokenizer
        self.vectors = WordVectors(start.pretrained, size)
        self.listed_cue_vectors = torch.nn.Parameter(torch.randn(len(self.phenomena), size) / 3)
        self.lower = LowerHalf(size, layers, len(self.phenomena), dropout)
        self.upper = UpperHalf(size, scope_size)
        self.temperature, self._entity_weight = temperature, float(entity_weight)
        self._word_noise, self._listed_cues, self._bfloat16 = word_noise, listed_cues, bfloat16
        self._features = Memo(partial(features_of, tokenizer=self.tokenizer))
        self._labelled: dict[int, tuple[Document, Labelled]] = {}
        # For each phenomenon: the words rightly flagged, those flagged, and those labelled true.
        self._flag_counts = np.zeros((3, len(self.phenomena)), np.int64)
        if start.weights:
            with without_traceback(word_pieces):
                storing.take_weights(self, start.weights)
        if self.serialization_dir and not stored and is_global_primary():
            bundle.save(self, self.serialization_dir)

    def forward(self, documents: list[Document]) -> dict[str, Any]:
        """The loss of labelled documents. Outside training, each flag's F1 on words is counted."""
        examples = list(map(self._labels_of, documents))
        strings, ids, gaps, labels = self._padded(examples)
        features = [self._features[string] for string in strings]
        vectors = self.vectors(features + self._made_up(features) if self.training else features)
        with training_autocast(self.training and self._bfloat16, gaps.device):
            vectors = self._disguised(vectors, ids, labels) if self.training else vectors[ids]
            states, logits = self.lower(vectors, gaps, is_word=ids > 0)
            scope_loss = self._scope_loss(states, examples)
        binary, tags = labels[..., :FIRST_TAG], labels[..., FIRST_TAG]
        weights = (binary != UNKNOWN) * logits.new_tensor(_LOSS_WEIGHTS)
        weights[..., FLAGGED] *= torch.where(labels[..., OF_ENTITY] == 1, self._entity_weight, 1.0)
        flag_loss = binary_cross_entropy_with_logits(
            logits[..., :FIRST_TAG], binary.float(), weights, reduction="sum"
        )
        # With the tags on the first axis, the softmax over so few runs several times faster.
        tag_logits = logits[..., FIRST_TAG:].flatten(0, 2).t().unsqueeze(0)
        cue_loss = cross_entropy(
            tag_logits, tags.view(1, -1), ignore_index=UNKNOWN, reduction="sum"
        )
        if not self.training:
            self._count_flags(logits[..., FLAGGED], binary[..., FLAGGED])
        return {"loss": (flag_loss + cue_loss + scope_loss) / ids.numel()}

    def _labels_of(self, document: Document) -> Labelled:
        """A training document comes up in every epoch, so its labels are kept."""
        if not self.training:
            return labelled(document, self, self._scopes_are_targets)
        if id(document) not in self._labelled:
            example = labelled(document, self, self._scopes_are_targets)
            self._labelled[id(document)] = document, example
        return self._labelled[id(document)][1]

    def _padded(
        self, examples: Sequence[Labelled]
    ) -> tuple[list[str], torch.Tensor, torch.Tensor, torch.Tensor]:
        """The distinct words; and each word's number among them, gap and labels, words first."""
        shape = _rounded(max(len(example.labels) for example in examples)), len(examples)
        numbers = {"": 0}
        ids, gaps = np.zeros(shape, np.int64), np.full(shape, BLANK_LINE)
        labels = np.full((*shape, *examples[0].labels.shape[1:]), UNKNOWN)
        for column, (words, known, _) in enumerate(examples):
            cells = slice(len(known)), column
            ids[cells] = [numbers.setdefault(string, len(numbers)) for string in words.strings]
            gaps[cells], labels[cells] = words.gaps, known
        return list(numbers), *map(self._tensor, (ids, gaps, labels))  # type: ignore[return-value]

    def _made_up(self, features: Sequence[Features]) -> list[Features]:
        """As many words of random pieces and endings, each with the shape of a real one."""
        count, size = len(features), len(self.vectors.pretrained)
        pieces = torch.randint(size, (count, _MOST_MADE_UP_PIECES)).tolist()
        hashed = torch.randint(HASHED_ROWS, (count, len(features[0][1]) - 1)).tolist()
        return [
            (ids[: 1 + number % _MOST_MADE_UP_PIECES], rows + real[-1:])
            for number, (ids, rows, (_, real)) in enumerate(
                zip(pieces, hashed, features, strict=True)
            )
        ]

    def _disguised(
        self, vectors: torch.Tensor, ids: torch.Tensor, labels: torch.Tensor
    ) -> torch.Tensor:
        """The words' vectors, with a few words replaced, and a few cues marked as a user's own."""
        tags = labels[..., FIRST_TAG]
        draws = torch.rand(ids.shape, device=ids.device)
        is_listed = (tags == cue_tags.WORD) & (draws < self._listed_cues).unsqueeze(2)
        is_cue = ((tags != cue_tags.NO_CUE) & (tags != UNKNOWN)).any(2)
        replaced_cues = is_listed.any(2) & (draws < self._listed_cues * _REPLACED_CUES)
        replaced = replaced_cues | (~is_cue & (draws < 2 * self._word_noise))
        ids = torch.where(replaced, torch.randint_like(ids, len(vectors)), ids)
        return torch.embedding(vectors, ids) + is_listed.float() @ self.listed_cue_vectors

    def _scope_loss(self, states: torch.Tensor, examples: Sequence[Labelled]) -> torch.Tensor:
        scopes = [scope for example in examples for scope in example.scopes]
        shifts = [row * len(states) for row, example in enumerate(examples) for _ in example.scopes]
        flat_states = states.transpose(0, 1).flatten(0, 1)
        loss = states.new_zeros(())
        for group in group_by_length([len(each.window) for each in scopes], max_padding=_PADDING):
            cues, windows, gold = zip(*(scopes[index] for index in group), strict=True)
            scope_input = ScopeInput.of(cues, windows, [shifts[index] for index in group])
            count, width = scope_input.marks.shape
            spare = (0, _rounded(count) - count), (0, _rounded(width) - width)
            padded = (self._tensor(np.pad(array, spare[: array.ndim])) for array in scope_input)
            scores = self.upper(flat_states, *padded)[:count, :width]
            allowed = np.concatenate([scope_input.open_labels, crf.pad_labels(gold, width)])
            any_path, gold_path = log_total(scores.repeat(2, 1, 1), allowed).chunk(2)
            loss = loss + (any_path - gold_path).sum()
        return loss

    def _count_flags(self, logits: torch.Tensor, gold: torch.Tensor) -> None:
        predicted, true = (logits > 0) & (gold != UNKNOWN), gold == 1
        counts = torch.stack([predicted & true, predicted, true]).sum((1, 2))
        self._flag_counts += counts.cpu().numpy()

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        counts = zip(self.phenomena, self._flag_counts.T.tolist(), strict=True)
        if reset:
            self._flag_counts = np.zeros_like(self._flag_counts)
        return {
            f"{name}_word_f1": 200 * right / (predicted + true)
            for name, (right, predicted, true) in counts
            if predicted + true
        }

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(array, device=self.listed_cue_vectors.device)

    @torch.no_grad()
    def read_words(
        self, strings: Sequence[str], gaps: np.ndarray, listed_cues: Sequence[tuple[int, int]]
    ) -> tuple[np.ndarray, Readings]:
        vectors = self.vectors([self._features[string] for string in strings])
        for position, column in listed_cues:
            vectors[position] += self.listed_cue_vectors[column]
        outputs = Reader(self.lower, self.temperature)(vectors, self._tensor(gaps))
        states, *readings = (output.cpu().numpy() for output in outputs)
        return states, Readings(*readings)

    @torch.no_grad()
    def score_scopes(self, states: np.ndarray, cues: ScopeInput) -> np.ndarray:
        return self.upper(*map(self._tensor, (states, *cues))).cpu().numpy()

    def annotate(self, sentences: Sequence[Sentence], gold_cues: bool = False) -> list[Sentence]:
        return list(BiLstmAnnotator(self).annotate_sentences(sentences, gold_cues))

    def forward_on_instances(self, instances: list[Instance]) -> list[dict[str, Any]]:
        documents = (instance["documents"].metadata for instance in instances)
        return [{"document": each} for each in BiLstmAnnotator(self).annotate_documents(documents)]

    def save_bundle(self, folder: Path) -> None:
        storing.write_bundle(self, folder)

    @classmethod
    def _load(
        cls,
        config: Params,
        serialization_dir: str | Path,
        weights_file: str | Path | None = None,
        cuda_device: int = -1,
    ) -> "BiLstm":
        """Builds from the archive alone, where AllenNLP would fetch the pretrained model again."""
        folder = Path(serialization_dir)
        with without_traceback():
            weights = extraction.read_weights(weights_file or extraction.weights_file(folder))
            settings = config["model"].duplicate()
            stored = storing.archived(folder, weights, settings.as_dict(quiet=True).get("language"))
        for key in BILSTM_BUNDLED_KEYS:
            settings.pop(key, None)
        settings["word_pieces"] = ""
        model = Model.from_params(params=settings, vocab=Vocabulary.empty(), stored=stored)
        model.load_state_dict(weights)
        return model.cuda(cuda_device) if cuda_device >= 0 else model
