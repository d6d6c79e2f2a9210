"""Texts that ship with the package, on which a model is kept to what it says now."""

import random

from negation_parsing.common.files import read_text, split_lines
from negation_parsing.common.installing import shipped_folder
from negation_parsing.text.language import Language
from negation_parsing.training.recipes import labelled_data, packaged_data
from negation_parsing.training.recipes.composing import Composer
from negation_parsing.training.recipes.labelled_text import LabelledText

_COMPOSED = 1200


def replay_texts(language: Language, word_count: int) -> list[str]:
    """About so many words, or all that there are. A language may have none."""
    draw = random.Random(0)
    path = shipped_folder("fixtures") / f"replay/{language.name}.txt"
    if language.name == "english":
        texts = _english(draw)
    else:
        texts = list(filter(str.strip, split_lines(read_text(path)))) if path.is_file() else []
    draw.shuffle(texts)
    chosen = []
    while texts and word_count > 0:
        chosen.append(texts.pop())
        word_count -= len(chosen[-1].split())
    return chosen


def _english(draw: random.Random) -> list[str]:
    written = [each for texts in packaged_data.written_texts().values() for each in texts]
    sentences = [LabelledText.of(each.sentence) for each in labelled_data.model_labelled([])]
    composer = Composer(sentences, written, draw)
    composed = [composer.document() for _ in range(_COMPOSED)]
    return [each.text for each in (*written, *sentences, *composed)]
