import os
import pty
import select
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from support.program import PROGRAM, run


def offered(*words):
    return [line.split()[0] for line in run("__complete", *words).stdout.splitlines()]


def test_commands_options_and_values_come_from_the_declarations():
    assert offered("su") == ["summarize"]
    assert offered("--threads", "2", "models", "") == ["list", "fetch", "remove"]
    assert offered("ask", "v.mp4", "--no-scr") == ["--no-screen-text"]
    assert offered("score", "--pred") == ["--predictions"]
    assert offered("shots", "--format", "c") == ["csv"]
    assert offered("shots", "--threads", "") == []
    assert offered("ask", "--json", "") == offered("index", "a", "b", "") == offered("ask", "--", "-") == [":files"]
    assert offered("ask", "list", "") == []


SHELLS = {
    "bash": (["--norc", "-i"], "source <(vidask completion bash)"),
    "zsh": (["-f", "-i"], "autoload -U compinit; compinit -D -u; source <(vidask completion zsh)"),
    "fish": (["--no-config", "-i"], "vidask completion fish | source"),
}
TYPED = {
    "summ\t": "summarize",
    "models rem\t": "models remove",
    "index --samp\tde\t": "index --sampling dense",
    "index --sampling=de\t": "index --sampling=dense",
    "ask my\t": "ask my film.mp4",
    "ask --captions=my\t": "ask --captions=my film.mp4",
}


@pytest.mark.parametrize("name", SHELLS)
def test_tab_in_a_real_shell(name, tmp_path):
    shell = shutil.which(name) or pytest.skip(f"{name} is not installed")
    options, set_up = SHELLS[name]
    (tmp_path / "my film.mp4").touch()
    log = tmp_path / "log"
    log.touch()
    environment = {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}", "HOME": str(tmp_path), "TERM": "dumb"}
    keyboard, terminal = pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)

    def enter(keys):
        """Completes a line, and returns its words: Ctrl-A and Ctrl-E make them the arguments of echo."""
        before, screen, deadline = log.read_text(), b"", time.monotonic() + 30
        os.write(keyboard, f"{keys}\x01echo \x05 >> log\n".encode())
        while log.read_text() == before:
            assert time.monotonic() < deadline, screen
            if select.select([keyboard], [], [], 0.02)[0]:
                screen += os.read(keyboard, 65536)
        return log.read_text().splitlines()[-1]

    with subprocess.Popen(["setsid", "--ctty", shell, *options], cwd=tmp_path, env=environment, **streams) as process:
        try:
            os.write(keyboard, f"{set_up}\n".encode())
            enter("ready")
            assert {keys: enter(f"vidask {keys}").removeprefix("vidask ") for keys in TYPED} == TYPED
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)
