"""Reading a corpus in any format, whole or one split."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from negation_parsing.annotation import Sentence
from negation_parsing.common.file_kinds import refuse_unreadable, suffix_of
from negation_parsing.common.files import read_bytes, read_text, split_lines
from negation_parsing.corpora.base import Corpus, Dropped
from negation_parsing.corpora.detection import (
    check_complete,
    corpus_files,
    detect_format,
    files_outside_splits,
    parse_name,
    published_files,
    split_entries,
)
from negation_parsing.corpora.formats import CorpusFormat, FormatSettings, starsem
from negation_parsing.corpora.formats.brat import Brat
from negation_parsing.corpora.formats.brat.type_names import BratTypes, parse_types
from negation_parsing.errors import InputError
from negation_parsing.mappings import DEFAULT_MAPPING, Mapping
from negation_parsing.text.languages import LanguageSetting, load_language

# Where ConanDoyle-neg's splits lie below the upper folders of its distribution.
_INNER_FOLDERS = ("cd-sco/corpus", "corpus")


def read_corpus(
    name: str | Path,
    mapping: str | Mapping = DEFAULT_MAPPING,
    *,
    brat_types: BratTypes = None,
    language: LanguageSetting = None,
) -> Corpus:
    """Read a file or folder; ``#train``, ``#dev`` or ``#test`` after its name picks a split.

    The format is recognised from the content. `mapping` says how to decode a graph file, and
    `brat_types` what a brat corpus's own type names mean, as in ``{"NegCue": "negation"}``.
    `language` splits the text of a corpus without tokens, and gives a named mapping its affixes.
    """
    path, split = parse_name(name)
    language = load_language(language)
    if isinstance(mapping, str):
        mapping = Mapping.by_name(mapping, language.affixes)
    settings = FormatSettings(mapping, brat_types=parse_types(brat_types), language=language)
    split_of_file, skipped = _files(path, split)
    format_of_file = {file: detect_format(file) for file in split_of_file}
    wanted = [file for file, place in split_of_file.items() if not split or place in (split, "")]
    _check_recognised({file: format_of_file[file] for file in wanted})
    if not any(split_of_file.values()):
        settings = replace(settings, split=split)

    items: list[Sentence | Dropped] = []
    readers, files = _survey(format_of_file, wanted, settings)
    for file in files:
        place = split_of_file[file]
        for item in readers[file].read(file):
            items.append(replace(item, split=place) if place else item)
    if split:
        if not all(item.split for item in items):
            raise InputError(f"this corpus has no splits; leave out #{split}", str(path))
        items = [item for item in items if item.split == split]
    sentences = [item for item in items if isinstance(item, Sentence)]
    if not sentences:
        raise InputError(f"there are no sentences{split and f' in the {split} split'}", str(path))

    format_name = str(format_of_file[files[0]])
    is_one_starsem_file = format_name == "starsem" and len(files) == 1
    return Corpus(
        f"{path}#{split}" if split else str(path),
        format_name,
        sentences,
        [item for item in items if isinstance(item, Dropped)],
        is_one_starsem_file and starsem.ends_without_blank_line(files[0]),
        sum((reader.ignored for reader in dict.fromkeys(readers.values())), Counter()),
        tuple(map(str, skipped)),
    )


def files_of(name: str | Path) -> list[Path]:
    """The files that make up a corpus, in any of its splits."""
    files = list(_files(*parse_name(name))[0])
    documents = [file for file in files if Brat.recognises(file)]
    suffixes = ".ann", ".txt", ".json"
    return files + [file.with_suffix(suffix) for file in documents for suffix in suffixes]


def _files(path: Path, split: str) -> tuple[dict[Path, str], list[Path]]:
    """The corpus's files, each with the split that its place gives it, and the files skipped."""
    if not path.is_dir():
        if not path.is_file():
            raise InputError("a corpus must be a file or a folder, not a pipe", str(path))
        return {path: ""}, []
    check_complete(path)
    for folder in (path, *(path / inner for inner in _INNER_FOLDERS)):
        if folder.is_dir() and (entries := split_entries(folder)):
            files = {file: name for name, entry in entries.items() for file in corpus_files(entry)}
            skipped = []
            for file in [] if split else files_outside_splits(folder):
                if detect_format(file):
                    files[file] = ""
                else:
                    skipped.append(file)
            return files, skipped
    return published_files(path) or dict.fromkeys(corpus_files(path), ""), []


def _survey(
    format_of_file: dict[Path, str | None], wanted: list[Path], settings: FormatSettings
) -> tuple[dict[Path, CorpusFormat], list[Path]]:
    """Each file's reader, and `wanted` in the order to read it."""
    readers: dict[Path, CorpusFormat] = {}
    names = dict.fromkeys(str(format_of_file[file]) for file in wanted)
    for name in names:
        reader = CorpusFormat.registered()[name](settings)
        in_format = [file for file in format_of_file if format_of_file[file] == name]
        readers |= dict.fromkeys(reader.survey(in_format), reader)
    if len(names) > 1:
        return readers, wanted
    is_wanted = set(wanted)
    return readers, [file for file in readers if file in is_wanted]


def _check_recognised(format_of_file: dict[Path, str | None]) -> None:
    known = next((file for file, name in format_of_file.items() if name), None)
    for file, name in format_of_file.items():
        if name is None:
            error = _unrecognised(file)
            if known is None:
                raise error
            mix = f"the folder mixes this with {known.name}, which is {format_of_file[known]}"
            raise InputError(f"{error.cause} ({mix})", error.location)


def _unrecognised(path: Path) -> InputError:
    is_brat_name = path.suffix.lower() in (".ann", ".txt") and any(
        path.parent.glob("*.[aA][nN][nN]")
    )
    if is_brat_name and not path.suffix.islower():
        return InputError(
            "brat's files end in .ann and .txt, in small letters; rename it", str(path)
        )
    if path.suffix == ".txt" and is_brat_name:
        return InputError(
            f"this brat text has no {path.stem}.ann; an empty one says that it has no negation",
            str(path),
        )
    refuse_unreadable(read_bytes(path), str(path))
    lines = enumerate(split_lines(read_text(path)), 1)
    number, line = next(((number, line) for number, line in lines if line.strip()), (0, ""))
    if not line:
        return InputError("the file is empty", str(path))
    if suffix_of(path) in (".csv", ".tsv"):
        return InputError(
            "a CSV or TSV table is no corpus format; annotate its texts to .jsonl or .parquet",
            str(path),
        )
    return InputError(
        "no corpus format begins like this line; expected one of "
        + ", ".join(CorpusFormat.registered()),
        f"{path}:{number}",
    )
