"""The thesis's five columns: number, word, lemma, tag, and arcs as ``head:label|head:label``.

An arc says only that a cue is an affix, so a comment lists the affixes unless they are English.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TextIO

from negation_parsing.annotation import NEGATION, Sentence
from negation_parsing.common.files import read_text
from negation_parsing.corpora.base import check_cells, first_row, split_rows
from negation_parsing.corpora.formats.base import CorpusFormat
from negation_parsing.errors import InputError
from negation_parsing.mappings import Affixes, Graph, Mapping

_COLUMNS = 5
_EMPTY = "_"
_AFFIXES_COMMENT = ["#", "affixes", "="]


@CorpusFormat.register("graph")
class GraphConll(CorpusFormat):
    @staticmethod
    def recognises(path: Path, head: str) -> bool:
        row = first_row(head)
        if len(row) != _COLUMNS or row[0] != "1":
            return False
        return row[-1] == _EMPTY or row[-1][0].isdigit()

    def read(self, path: Path) -> Iterator[Sentence]:
        mapping = self.settings.mapping
        block: list[tuple[str, list[str]]] = []
        for line, row in enumerate(split_rows(read_text(path)), 1):
            location = f"{path}:{line}"
            if row[: len(_AFFIXES_COMMENT)] == _AFFIXES_COMMENT:
                # Files may have been joined, so the sentence before keeps its own affixes.
                if block:
                    yield _sentence(block, mapping)
                    block = []
                mapping = type(mapping)(_listed_affixes(row, location))
            if not row or row[0].startswith("#"):
                continue
            if len(row) != _COLUMNS:
                raise InputError(
                    f"a row needs {_COLUMNS} columns, and this has {len(row)}", location
                )
            if row[0] == "1" and block:
                yield _sentence(block, mapping)
                block = []
            if row[0] != str(len(block) + 1):
                raise InputError(f"expected token number {len(block) + 1}", location)
            block.append((location, row))
        if block:
            yield _sentence(block, mapping)

    def write(self, sentences: Iterable[Sentence], stream: TextIO) -> None:
        mapping = self.settings.mapping
        if mapping.affixes != Affixes():
            listed = json.dumps(asdict(mapping.affixes), ensure_ascii=False)
            stream.write(f"{' '.join(_AFFIXES_COMMENT)} {listed}\n")
        for sentence in sentences:
            if NEGATION not in sentence.annotated:
                raise InputError(
                    "this sentence is unlabelled, and as a graph it would look negation-free",
                    sentence.location,
                )
            check_cells(sentence, "graph")
            arcs: list[list[str]] = [[] for _ in sentence.tokens]
            for (head, dependent), label in sorted(mapping.encode(sentence).items()):
                arcs[dependent - 1].append(f"{head}:{label}")
            blank = (_EMPTY,) * len(arcs)
            rows = zip(
                sentence.tokens, sentence.lemmas or blank, sentence.tags or blank, arcs, strict=True
            )
            for number, (token, lemma, tag, incoming) in enumerate(rows, 1):
                stream.write(f"{number}\t{token}\t{lemma}\t{tag}\t{'|'.join(incoming) or _EMPTY}\n")
            stream.write("\n")


def _listed_affixes(row: list[str], location: str) -> Affixes:
    try:
        return Affixes().changed(json.loads(" ".join(row[len(_AFFIXES_COMMENT) :])))
    except json.JSONDecodeError as error:
        raise InputError(f"the affixes are not JSON ({error.msg})", location) from None
    except InputError as error:
        raise error.at(location) from None


def _sentence(block: list[tuple[str, list[str]]], mapping: Mapping) -> Sentence:
    labels = {label.lower(): label for label in mapping.labels}
    nodes = {str(node): node for node in range(len(block) + 1)}
    graph: Graph = {}
    for dependent, (location, row) in enumerate(block, 1):
        for arc in row[-1].split("|") if row[-1] != _EMPTY else ():
            head, _, label = arc.partition(":")
            if head not in nodes or label.lower() not in labels:
                raise InputError(
                    f"expected an arc as head:label, with a head from 0 to {len(block)} and one "
                    f"of the labels {', '.join(mapping.labels)}",
                    location,
                )
            label = labels[label.lower()]
            if graph.setdefault((nodes[head], dependent), label) != label:
                raise InputError(f"the arc from {head} has two labels", location)
    _, tokens, lemmas, tags, _ = zip(*(row for _, row in block), strict=True)
    return Sentence(
        tokens,
        mapping.decode(tokens, graph),
        lemmas=lemmas if set(lemmas) != {_EMPTY} else (),
        tags=tags if set(tags) != {_EMPTY} else (),
        location=block[0][0],
    )
