import doctest
import re
import shlex
import subprocess
import sys


def test_the_examples_run(cli, root, tmp_path, monkeypatch):
    (tmp_path / "fixtures").symlink_to(root / "fixtures")
    monkeypatch.chdir(tmp_path)
    manual = (root / "docs/guide/viewing.md").read_text(encoding="utf-8")
    for language, code in re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL):
        if language == "bash":
            program, *arguments = shlex.split(code)
            assert program == "negation-parsing"
            cli(*arguments)
        elif language == "python":
            subprocess.run([sys.executable, "-c", code], check=True)
        else:
            example = doctest.DocTestParser().get_doctest(code, {}, "viewing.md", None, 0)
            assert not doctest.DocTestRunner().run(example).failed
    assert 'data-kind="missed_cue"' in (tmp_path / "runs/view/errors.html").read_text("utf-8")
    assert (root / "docs/images/view.png").is_file()
