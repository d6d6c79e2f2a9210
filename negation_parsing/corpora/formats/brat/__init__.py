"""brat stand-off: a folder with ``NAME.txt``, ``NAME.ann`` and perhaps our ``NAME.json``."""

from collections.abc import Iterable
from pathlib import Path

from negation_parsing.annotation import Sentence
from negation_parsing.corpora.base import Dropped
from negation_parsing.corpora.formats.base import CorpusFormat
from negation_parsing.corpora.formats.brat.reading import FolderReader
from negation_parsing.corpora.formats.brat.writing import write_folder


def is_companion(path: Path) -> bool:
    """Whether `path` is the text or the sidecar of an ``.ann`` file."""
    return path.suffix in (".txt", ".json") and path.with_suffix(".ann").is_file()


@CorpusFormat.register("brat")
class Brat(CorpusFormat):
    holds_all_phenomena = True
    holds_targets = True

    @staticmethod
    def recognises(path: Path, head: str = "") -> bool:
        return path.suffix == ".ann" or is_companion(path)

    def survey(self, paths: list[Path]) -> list[Path]:
        self._reader = FolderReader(paths, self.settings.brat_types, self.settings.language)
        return self._reader.in_order()

    def read(self, path: Path) -> Iterable[Sentence | Dropped]:
        return self._reader.read(path, self.ignored)

    def save(self, sentences: Iterable[Sentence], path: str | Path) -> None:
        write_folder(sentences, path)
