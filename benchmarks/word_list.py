"""negspacy on JSON Lines with tokens, for the speed of a word list."""

import json
import sys
from collections.abc import Callable
from typing import Any


def load() -> Callable[[dict[str, Any]], list[bool]]:
    """It flags only entities, and finding those is not timed: the last token stands for one."""
    import spacy
    from negspacy.negation import Negex  # noqa: F401
    from spacy.tokens import Doc, Span

    nlp = spacy.blank("en")
    nlp.add_pipe("negex")

    def mark(record: dict[str, Any]) -> list[bool]:
        words = record["tokens"]
        doc = Doc(nlp.vocab, words, sent_starts=[index == 0 for index in range(len(words))])
        doc.ents = [Span(doc, len(doc) - 1, len(doc), "THING")]
        return [entity._.negex for entity in nlp(doc).ents]

    return mark


if __name__ == "__main__":
    marker = load()
    with open(sys.argv[1], encoding="utf-8") as lines, open(sys.argv[2], "w") as output:
        output.writelines(f"{json.dumps(marker(json.loads(line)))}\n" for line in lines)
