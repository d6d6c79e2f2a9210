import io
import json
import os
import pathlib
import tarfile

import pytest
import torch

from negation_parsing import InputError, load


@pytest.fixture
def altered(archive, tmp_path):
    """A copy of the archive with some members' bytes changed, and others added."""

    def alter(changes=None, added=()):
        path = tmp_path / "altered.tar.gz"
        with tarfile.open(archive) as old, tarfile.open(path, "w:gz") as new:
            for member in filter(tarfile.TarInfo.isfile, old):
                data = old.extractfile(member).read()
                data = (changes or {}).get(member.name, bytes)(data)
                if data is not None:
                    member.size = len(data)
                    new.addfile(member, io.BytesIO(data))
            for member in added:
                new.addfile(member)
        return path

    return alter


def with_model(**settings):
    def change(data):
        config = json.loads(data)
        config["model"].update(settings)
        return json.dumps(config).encode()

    return {"config.json": change}


def test_an_archive_needs_neither_its_encoder_nor_a_cache(altered, cli, allennlp, tmp_path):
    path = altered(with_model(encoder={"model_name": "nobody/nothing"}, start_from="gone.tar.gz"))
    offline = {"env": os.environ | {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}}
    line = '{"text": "It is not here."}'
    result = cli("annotate", path, "-", input=line, **offline)
    assert json.loads(result.stdout)["negations"] and not result.stderr
    assert '"text": "not"' in allennlp("predict", path, "-", input=line, **offline).stdout


def test_a_run_folder_loads(archive, model):
    assert load(archive.parent)("It is not here.") == model("It is not here.")


@pytest.mark.parametrize("keep", [0, 10, 5000, -4])
def test_a_truncated_archive(archive, tmp_path, keep):
    path = tmp_path / "cut.tar.gz"
    path.write_bytes(archive.read_bytes()[:keep])
    with pytest.raises(InputError, match="cut.tar.gz: this is not a whole model archive"):
        load(path)


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"bundle/format.json": lambda _: b'{"format_version": 4}'}, "format version 4"),
        ({"weights.th": lambda _: None}, "no weights.th"),
        ({"weights.th": lambda data: data[:100]}, "weights are damaged"),
        ({"config.json": lambda _: None}, "no config.json"),
        ({"config.json": lambda _: b"importstr 'other'"}, "cannot be loaded"),
        ({"bundle/tokenizer.json": lambda _: b"{}"}, "cannot be loaded"),
        (with_model(type="from_archive"), "does not mark negation"),
        (with_model(scorer="some.Class"), "refusing to import 'some.Class'"),
        (with_model(scorer={"type": "some.Class"}), "refusing to import"),
        (with_model(scorer={"_pretrained": {}}), "another archive"),
        (with_model(scorer={"hidden_dim": 3}), "cannot be loaded"),
    ],
)
def test_a_damaged_or_foreign_archive(altered, changes, message):
    with pytest.raises(InputError, match=f"altered.tar.gz: .*{message}"):
        load(altered(changes))


@pytest.mark.parametrize("kind", ["parent", "absolute", "link"])
def test_members_cannot_leave_the_folder(altered, tmp_path, monkeypatch, kind):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    outside = tmp_path / "outside"
    member = tarfile.TarInfo({"parent": "../outside", "absolute": str(outside), "link": "a"}[kind])
    if kind == "link":
        member.type, member.linkname = tarfile.SYMTYPE, str(outside)
    with pytest.raises(InputError, match="refusing the member"):
        load(altered(added=[member]))
    assert not outside.exists()


def test_only_tensors_are_unpickled(altered, tmp_path):
    marker = tmp_path / "ran"

    class Touch:
        def __reduce__(self):
            return pathlib.Path.touch, (marker,)

    weights = io.BytesIO()
    torch.save({"weight": Touch()}, weights)
    with pytest.raises(InputError, match="other than tensors"):
        load(altered({"weights.th": lambda _: weights.getvalue()}))
    assert not marker.exists()


def test_a_missing_archive_or_device(archive, tmp_path):
    with pytest.raises(InputError, match="no such model"):
        load(tmp_path / "none.tar.gz")
    with pytest.raises(InputError, match="the device 'gpu' cannot be used"):
        load(archive, device="gpu")
