"""brat stand-off: a folder with ``NAME.txt``, ``NAME.ann`` and perhaps our ``NAME.json``."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from negation_parsing.annotation import NEGATION, PHENOMENA, Sentence, Source
from negation_parsing.corpora.base import SPLITS, Dropped, by_source
from negation_parsing.corpora.formats.brat import ann_file, sidecar_file
from negation_parsing.corpora.formats.brat.ann_file import Annotations
from negation_parsing.corpora.formats.brat.sidecar_file import Sidecar
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_folder, decode
from negation_parsing.spans import Span, SpanNegation, attach_spans, spans_by_phenomenon
from negation_parsing.text import sentences_of

# brat draws a whole document at once, and is slow on long ones.
_SENTENCES_IN_DOCUMENT = 100
# The fields that only repeat what a sentence holds.
_SENTENCE_FIELDS = {"tokens", "starsem"}
_UNSAFE_IN_NAME = re.compile(r"[^A-Za-z0-9]+")
_NAME_CHARACTERS = 60
_LINE_END = re.compile(r"\r\n?|\n")
_BOM = "\ufeff"


def in_order(paths: Sequence[Path]) -> Sequence[Path]:
    """Documents in the order in which they were written, if they were written together."""
    positions = {}
    for path in paths:
        sidecar = sidecar_file.load(path.with_suffix(".json"))
        if sidecar is None or sidecar.position in positions:
            return paths
        positions[sidecar.position] = path
    return [positions[position] for position in sorted(positions)]


def phenomena_in(paths: Iterable[Path]) -> set[str]:
    """What a corpus is labelled for, where no sidecar says: one document need not show it."""
    files = (path.with_suffix(".ann") for path in paths)
    found = {name for file in files for name in ann_file.parse(file).phenomena()}
    return found or {NEGATION}


def read(path: Path, phenomena: set[str], ignored: Counter[str]) -> Iterator[Sentence | Dropped]:
    """`phenomena` applies without a sidecar. Annotation that is not ours is added to `ignored`."""
    text_path, sidecar_path = path.with_suffix(".txt"), path.with_suffix(".json")
    if not text_path.is_file():
        raise InputError(f"its text, {text_path.name}, is missing", str(path))
    annotations = ann_file.parse(path.with_suffix(".ann"))
    ignored.update(annotations.ignored)
    sidecar = sidecar_file.load(sidecar_path)
    text = _text(text_path, annotations, sidecar)
    found = annotations.instances(text)
    labelled = {*found, *(sidecar.annotated if sidecar else phenomena)}
    instances = {name: found.get(name, []) for name in PHENOMENA if name in labelled}
    if not (sidecar and sidecar.cues_in_scopes):
        instances = {name: list(map(_without_cue, own)) for name, own in instances.items()}
    try:
        if sidecar:
            source = Source(text, sidecar.fields)
            sentences = sidecar_file.sentences_of(sidecar, source, sidecar_path)
        else:
            source = Source(text, {"id": path.stem})
            sentences = [replace(one, document=path.stem) for one in sentences_of(source)]
        if not sentences:
            yield Dropped("the text is blank", str(text_path))
            return
        sentences = attach_spans(sentences, instances)
    except InputError as error:
        raise error.at(str(text_path)) from None
    line_starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
    for sentence in sentences:
        location = f"{text_path}:{bisect_right(line_starts, sentence.starts[0])}"
        alone = _alone(sentence) if sidecar and sidecar.separate else sentence
        yield replace(alone, location=location)


def _text(path: Path, annotations: Annotations, sidecar: Sidecar | None) -> str:
    """The text as it was when the offsets were counted; git and editors change line ends."""
    data = path.read_bytes()
    saved = decode(data, str(path))
    texts = [saved, _LINE_END.sub("\n", saved), _LINE_END.sub("\r\n", saved)]
    texts += [_BOM + text for text in texts]
    if sidecar:
        texts = [text for text in texts if sidecar_file.digest(text) == sidecar.sha256]
        if not texts:
            raise InputError(
                f"the text has changed since {path.stem}.json was written; restore the text, or "
                "delete that file to have the text split and tokenised anew",
                str(path),
            )
    for text in texts:
        if not annotations.first_fault(text):
            return text
    # The likeliest reading is the one that fits the most entities.
    entities = annotations.entities.values()
    fault = annotations.first_fault(
        min(texts, key=lambda text: sum(bool(one.fault(text)) for one in entities))
    )
    assert fault
    hint = ""
    if "\r" in saved or data.startswith(_BOM.encode()):
        hint = f"; {path.name} has CRLF line ends or a byte order mark, which can shift offsets"
    raise InputError(fault.cause + hint, fault.location)


def _without_cue(instance: SpanNegation) -> SpanNegation:
    """It is easier to draw a scope across its cue than around it."""
    scope = list(instance.scope)
    for cue in instance.cue:
        scope = [
            Span(start, end, span.text[start - span.start : end - span.start])
            for span in scope
            for start, end in (
                (span.start, min(span.end, cue.start)),
                (max(span.start, cue.end), span.end),
            )
            if start < end
        ]
    return instance._replace(scope=tuple(scope))


def _extent(sentence: Sentence) -> tuple[int, int]:
    offsets = sentence.offsets
    return offsets[0], offsets[-1] + len(sentence.tokens[-1])


def _alone(sentence: Sentence) -> Sentence:
    """The sentence with only its own words as its text."""
    start, end = _extent(sentence)
    starts = tuple(offset - start for offset in sentence.offsets)
    return replace(sentence, source=Source(sentence.text[start:end]), starts=starts)


def write(sentences: Iterable[Sentence], path: str | Path) -> None:
    """Write a new folder, a document at a time. Several splits each get a subfolder."""
    if str(path) == "-":
        raise InputError("brat is a folder of files, so it cannot go to standard output")
    with atomic_folder(path) as folder:
        splits = set()
        for position, (document, separate) in enumerate(_documents(sentences), 1):
            first = document[0]
            split = first.split if first.split in SPLITS else ""
            splits.add(split)
            (folder / split).mkdir(exist_ok=True)
            try:
                _write_document(document, separate, position, folder / split)
            except InputError as error:
                raise error.at(first.location) from None
        if len(splits) == 1 and (split := splits.pop()):
            for file in list((folder / split).iterdir()):
                file.rename(folder / file.name)
            (folder / split).rmdir()
        (folder / "annotation.conf").write_bytes(ann_file.CONFIGURATION.encode())


def _documents(sentences: Iterable[Sentence]) -> Iterator[tuple[list[Sentence], bool]]:
    """Each text's sentences; or, with True, a corpus's loose sentences joined one a line."""
    loose: list[Sentence] = []
    for run in by_source(sentence for sentence in sentences if sentence.tokens):
        first, source = run[0], run[0].source
        is_loose = not source or (
            len(run) == 1 and bool(first.number) and source.fields.keys() <= _SENTENCE_FIELDS
        )
        if loose and (
            not is_loose
            or len(loose) == _SENTENCES_IN_DOCUMENT
            or _origin(first) != _origin(loose[0])
        ):
            yield _joined(loose), True
            loose = []
        if is_loose:
            loose.append(first)
        else:
            yield run, False
    if loose:
        yield _joined(loose), True


def _origin(sentence: Sentence) -> tuple[object, ...]:
    return sentence.document, sentence.split, sentence.annotated


def _joined(sentences: Iterable[Sentence]) -> list[Sentence]:
    lines = list(map(_alone, sentences))
    source = Source("".join(f"{line.text}\n" for line in lines))
    joined, start = [], 0
    for line in lines:
        joined.append(replace(line, source=source, starts=tuple(start + s for s in line.starts)))
        start += len(line.text) + 1
    return joined


def _write_document(sentences: list[Sentence], separate: bool, position: int, folder: Path) -> None:
    first = sentences[0]
    assert first.source
    instances = spans_by_phenomenon(sentences, first.annotated)
    sidecar = Sidecar(
        position=position,
        annotated=list(first.annotated),
        sha256=sidecar_file.digest(first.text),
        separate=separate,
        cues_in_scopes=any(_without_cue(one) != one for own in instances.values() for one in own),
        fields=dict(first.source.fields),
        sentences=list(map(sidecar_file.describe, sentences)),
    )
    # The number keeps names apart and clear of those that a system or a split reserves.
    identifier = str(first.source.fields.get("id", first.document))
    name = f"{position:05}-{_UNSAFE_IN_NAME.sub('-', identifier).strip('-')[:_NAME_CHARACTERS]}"
    for suffix, content in (
        (".txt", first.text),
        (".ann", "".join(ann_file.format_lines(instances))),
        (".json", sidecar.dump()),
    ):
        (folder / (name.rstrip("-") + suffix)).write_bytes(content.encode("utf-8"))
