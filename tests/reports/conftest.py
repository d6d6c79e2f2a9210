import json
import os
import shutil

import pytest


@pytest.fixture(scope="session")
def record():
    """Makes a JSON Lines record. An instance is the strings of its parts, the target last."""

    def make(text, negations=None, speculations=None, confidence=None, **fields):
        def spans(strings):
            return [{"start": text.index(s), "end": text.index(s) + len(s)} for s in strings]

        for key, instances in ("negations", negations), ("speculations", speculations):
            if instances is not None:
                fields[key] = [
                    dict(zip(("cue", "scope", "event", "target"), map(spans, parts), strict=False))
                    | {"confidence": confidence}
                    for parts in instances
                ]
        # Given tokens spare each command the import of the tokeniser.
        return {"text": text, "tokens": text.replace(".", " .").split(), **fields}

    return make


@pytest.fixture(scope="session")
def flagged(record):
    """A note as a model with targets and `annotate --entities` leave it."""
    text = "She denies fever. Her mother had gout. The cough is mild."

    def instances(cue, target):
        return record(text, [([cue], [target], [], [target])])["negations"]

    def entity(word, **flags):
        return {"start": text.index(word), "end": text.index(word) + len(word), **flags}

    return {
        "text": text,
        "negations": record(text, [(["denies"], ["She", "fever"], [], ["fever"])])["negations"],
        "other_phenomena": {
            "other_person": instances("mother", "gout"),
            "historical": instances("had", "gout"),
            "text": instances("is", "mild"),
        },
        "findings": [
            entity("cough", negated=False, uncertain=None),
            entity(" gout", negated=False, historical=True, other_person=True, label="<b>"),
            entity("fever", negated=True, cues={"negated": [{"text": "denies"}]}),
            entity("mother"),
            {"start": 0, "end": 999, "negated": True},
        ],
    }


@pytest.fixture
def jsonl(tmp_path):
    def write(*records, name="input.jsonl"):
        path = tmp_path / name
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="module")
def browser():
    names = "chromium", "chromium-browser", "google-chrome"
    executable = next(filter(None, map(shutil.which, names)), None)
    if not executable:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        # Chromium cannot start its sandbox as root.
        chromium = playwright.chromium.launch(
            executable_path=executable,
            chromium_sandbox=not is_root,
            args=["--disable-gpu", "--disable-quic", "--disable-background-networking"],
        )
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens a file, which must raise no error or dialog and ask for nothing but itself."""
    pages, problems = [], []

    def open_page(path, **options):
        page = browser.new_page(offline=True, **options)
        pages.append(page)
        page.on("pageerror", problems.append)
        page.on("console", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog), dialog.dismiss()))
        page.on(
            "request",
            lambda sent: sent.url.partition("#")[0] == path.as_uri() or problems.append(sent),
        )
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems


@pytest.fixture
def view(cli, visit, tmp_path):
    """Runs `view`, and opens its page."""

    def run(*arguments, env=None, **options):
        cli("view", *arguments, "-o", tmp_path / "page.html", env=env)
        return visit(tmp_path / "page.html", **options)

    return run
