import os

import pytest
from support.program import json_of, run


@pytest.fixture
def home(tmp_path):
    (tmp_path / ".config/vidask").mkdir(parents=True)
    return tmp_path


def user(home, **variables):
    """What run() needs to start the program as the user of this home, in it."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "VIDASK_"))}
    return {"env": inherited | {"HOME": str(home)} | variables, "cwd": home}


def write(home, text, encoding="utf-8"):
    path = home / ".config/vidask/config.toml"
    path.write_bytes(text.encode(encoding))
    return path


def test_doctor_shows_the_file_and_the_command_line_wins(home):
    assert json_of("doctor", **user(home))["config"] is None
    assert f"{home}/.config/vidask/config.toml (none)" in run("doctor", **user(home)).stdout

    path = write(home, "threads = 3\nstore = '~/kept'\n[doctor]\nthreads = 5\n")
    diagnosis = json_of("doctor", **user(home))
    assert (diagnosis["config"], diagnosis["threads"], diagnosis["store"]) == (str(path), 5, f"{home}/kept")
    assert json_of("--threads", 2, "doctor", **user(home))["threads"] == 2
    assert json_of("doctor", "--config", "/dev/null", **user(home))["config"] is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_windows_gives_a_path_from_its_own_folder(home, encoding):
    path = write(home, '# Mine\r\n\r\n[Doctor]\r\nSTORE="vidéos, 2"  # Here\r\n--threads = 3', encoding)
    diagnosis = json_of("doctor", **user(home))
    assert (diagnosis["threads"], diagnosis["store"]) == (3, f"{path.parent}/vidéos, 2")


def test_lines_may_end_in_carriage_returns(home):
    write(home, "# Mine\rthreads = 3\r")
    assert json_of("doctor", **user(home))["threads"] == 3


def test_nothing_is_read_from_the_current_folder(home):
    (home / "vidask").mkdir()
    for name in ["config.toml", "vidask.toml", ".vidask.toml", "vidask/config.toml"]:
        (home / name).write_text("threads = 77\n")
    assert json_of("doctor", **user(home, XDG_CONFIG_HOME="."))["config"] is None
    assert "absolute" in run("doctor", status=2, **user(home, VIDASK_CONFIG="config.toml")).stderr

    assert json_of("doctor", "--config", "config.toml", **user(home))["threads"] == 77
    assert json_of("doctor", **user(home, VIDASK_CONFIG=f"{home}/config.toml"))["threads"] == 77
    assert json_of("doctor", **user(home, XDG_CONFIG_HOME=str(home)))["threads"] == 77
    assert "absent.toml" in run("doctor", "--config", "absent.toml", status=1, **user(home)).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("thraeds = 2", "no command has a setting 'thraeds'"),
        ("threads: 2", "NAME = VALUE"),
        ("[aks]\nthreads = 2", "no command 'aks'"),
        ("[ask]\nwindow = 2", "'ask' does not have a setting 'window'"),
        ("threads = many", "whole number"),
        ("threads = 2\nthreads = 3", "set 'threads' once"),
        ("max-gap = 2\nmax_gap = 3", "set twice"),
        ("store = my videos", "quotes"),
        ("store =", "empty"),
        ('store = "C:\\videos"', "backslash"),
        ("format = 'csv'", "on the command line"),
    ],
)
def test_a_mistake_is_named_with_its_file(home, text, message):
    path = write(home, text)
    said = run("list", status=2, **user(home)).stderr
    assert str(path) in said
    assert message in said
    run("list", "--help", **user(home))
