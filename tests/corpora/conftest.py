import pytest

from negation_parsing.annotation import NEGATION
from negation_parsing.cli import main


@pytest.fixture(scope="session")
def formats(root):
    return root / "fixtures" / "formats"


@pytest.fixture(scope="session")
def show():
    """A sentence's instances, each as ``cue | scope | event``."""

    def instances(sentence, phenomenon=NEGATION):
        return [
            " | ".join(
                " ".join(piece.text for piece in part)
                for part in (instance.cue, instance.scope, instance.event)
            ).rstrip(" |")
            for instance in sentence.instances(phenomenon)
        ]

    return instances


@pytest.fixture
def run(capsys):
    """Runs the command in this process, which is quicker than `cli`."""

    def command(*arguments, fails=False):
        status = main(list(map(str, arguments)))
        output = capsys.readouterr()
        assert bool(status) == fails, output.err
        return output

    return command


@pytest.fixture
def save(tmp_path):
    """Writes a file in the test's folder, with its line ends as given."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
