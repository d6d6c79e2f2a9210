"""What every subcommand shares: signals, closed streams, messages and missing packages."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from negation_parsing.cli import main

COMMAND = Path(sys.executable).with_name("negation-parsing")
SAMPLE = "fixtures/sample/dev.txt"


@pytest.fixture
def shell(root):
    """Runs the command with a shell's redirections."""

    def run(arguments):
        line = ["bash", "-c", f'"$0" {arguments}', COMMAND]
        return subprocess.run(line, cwd=root, capture_output=True, text=True)

    return run


@pytest.fixture
def after(root):
    """Runs the command in a new interpreter, after some code that prepares it."""

    def run(code, *arguments):
        script = f"import sys\n{code}\nfrom negation_parsing.cli import main\nsys.exit(main())"
        line = [sys.executable, "-c", script, *map(str, arguments)]
        return subprocess.run(line, cwd=root, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    "arguments, message",
    [
        (f"stats {SAMPLE} >&-", "standard output: this is closed"),
        (f"convert {SAMPLE} - >&-", "standard output: this is closed"),
        ("--help >&-", "standard output: this is closed"),
        (f"stats {SAMPLE} >/dev/full", "standard output: No space left"),
    ],
)
def test_output_that_cannot_be_written_is_one_message(shell, arguments, message):
    result = shell(arguments)
    assert result.returncode == 1
    assert message in result.stderr and result.stderr.count("\n") == 1


def test_closed_input_is_one_message(shell, export):
    result = shell(f"annotate {export} - <&-")
    assert result.returncode == 1
    assert "standard input: this is closed" in result.stderr and result.stderr.count("\n") == 1


def test_closed_streams_do_not_stop_a_command_that_writes_a_file(shell, tmp_path):
    assert shell(f"convert {SAMPLE} {tmp_path}/closed.jsonl <&- >&- 2>&-").returncode == 0
    shell(f"convert {SAMPLE} {tmp_path}/open.jsonl")
    assert (tmp_path / "closed.jsonl").read_bytes() == (tmp_path / "open.jsonl").read_bytes()


def test_messages_stay_out_of_the_output_when_standard_error_is_closed(shell):
    result = shell("stats missing.txt 2>&-")
    assert (result.returncode, result.stdout) == (1, "")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_no_unfinished_output(export, tmp_path, number):
    with subprocess.Popen(
        [COMMAND, "annotate", export, "-", "--format", "jsonl", "-o", tmp_path / "out.jsonl"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # Under nohup or in the background, the command would inherit an ignored signal.
        preexec_fn=lambda: number == signal.SIGKILL or signal.signal(number, signal.SIG_DFL),
    ) as process:
        # The input never ends, so the command cannot finish.
        for _ in range(600):
            process.stdin.write(b'{"text": "It is not good."}\n' * 50)
            process.stdin.flush()
            # An unfinished output has no name in its folder, but the command holds it open.
            held = map(os.path.realpath, Path(f"/proc/{process.pid}/fd").iterdir())
            if any(name.startswith(str(tmp_path)) for name in held):
                break
            time.sleep(0.05)
        else:
            pytest.fail("the command began no output")
        process.send_signal(number)
        assert process.wait(60) == (-number if number == signal.SIGKILL else 128 + number)
        assert process.stderr.read() == b""
    assert not os.listdir(tmp_path)


# As a compiled library does when its import is interrupted, this turns Ctrl-C into ImportError.
INTERRUPT_AN_IMPORT = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)

class Finder:
    def find_spec(name, *more):
        if name == "negation_parsing.cli.stats":
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError("initialization failed") from None

sys.meta_path.insert(0, Finder)
"""


def test_ctrl_c_in_start_up_is_quiet(after):
    result = after(INTERRUPT_AN_IMPORT, "stats", SAMPLE)
    assert (result.returncode, result.stderr) == (130, "")


def test_a_calling_program_gets_its_signal_handlers_back(root):
    before = signal.getsignal(signal.SIGTERM), signal.getsignal(signal.SIGINT)
    assert main(["stats", str(root / SAMPLE)]) == 0
    assert (signal.getsignal(signal.SIGTERM), signal.getsignal(signal.SIGINT)) == before


@pytest.mark.parametrize("arguments", [["stats"], ["init", "folder"]])
def test_escape_codes_in_a_message_are_spelled_out(cli, arguments):
    message = cli(*arguments, "é\x1b[2J\x9b\r.txt", fails=True).stderr
    assert r"é\x1b[2J\x9b\x0d.txt" in message


@pytest.mark.parametrize("command", ["export", "annotate"])
def test_what_needs_the_training_stack_says_so_in_one_line(after, archive, command):
    result = after("sys.modules['torch'] = None", command, archive, SAMPLE)
    assert result.returncode == 1
    assert result.stderr.endswith("run negation-parsing install-training\n")
    assert result.stderr.count("\n") == 1
