"""Small jobs of index, eval and curate, and what each leaves behind, for comparing a disturbed run with a quiet one."""

import contextlib
import json
import shutil
import sqlite3
import subprocess
import tempfile
from pathlib import Path

from support.benchmarks import write_questions
from support.curating import make_clouds
from support.program import PROGRAM

# The columns that tell one piece of finished work from another.
WORK = {
    "moments": "track, start",
    "captions": "track, frames",
    "segments": "track, start, end, text",
    "vectors": "track, key",
    "replies": "key",
}
QUICK = ["--sampling", "dense", "--speech", "off", "--no-screen-text", "--image-size", 96]


def attempt(command, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    done = subprocess.run([PROGRAM, *map(str, command)], text=True, check=False, **options)
    assert done.returncode >= 0, f"{command} was ended by signal {-done.returncode}: {done.stderr}"
    return done


def make_footage(folder, count=3, seconds=4):
    """Videos that change each second, and questions.jsonl with four questions about each, taken in turn."""
    videos = [make_clouds(folder / f"{i}.mp4", i + 1, seconds, rate=1) for i in range(count)]
    row = {"options": ["Red", "Blue", "Green", "Grey"], "answer": "B"}
    rows = [
        row | {"id": f"q{i}", "video": videos[i % count].name, "question": f"What colour is thing {i}?"}
        for i in range(4 * count)
    ]
    write_questions(folder / "questions.jsonl", rows)
    return folder


def index_steps(footage, store, options):
    return [["index", footage, "--store", store, "--threads", 1, *options]]


def eval_steps(footage, store, run, options):
    common = ["--store", store, "--threads", 1, *QUICK, *options]
    return [["eval", footage / "questions.jsonl", "--strategy", "standard", "--out", run, *common]]


def curate_steps(footage, store, project, options, concurrency=8):
    # With several requests at once, the questions' numbers follow the order of the replies.
    steps = [
        ["collect", footage, "--copy"],
        ["filter", "--min-duration", 0, "--min-complexity", 0, "--max-still", 0],
        ["draft", "--per-video", 3, "--frames", 2, *options, "--concurrency", 1],
        ["options", "--frames", 2, *options, "--concurrency", concurrency],
        ["review", "--frames", 2, *options, "--concurrency", concurrency],
        ["accept", "--all", "--by", "Ana"],
    ]
    return [["curate", name, project, *rest, "--store", store, "--threads", 1] for name, *rest in steps]


@contextlib.contextmanager
def checked_copy(file):
    """Opening the file itself would do the recovery that is the program's to do."""
    with tempfile.TemporaryDirectory() as folder:
        for part in file.parent.glob(file.name + "*"):
            shutil.copy(part, folder)
        with contextlib.closing(sqlite3.connect(Path(folder, file.name))) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert database.execute("PRAGMA foreign_key_check").fetchall() == []
            yield database if database.execute("PRAGMA user_version").fetchone()[0] else None


def stored_work(store):
    """Every finished piece of work, with tracks named by what they hold. Checks the file's integrity."""
    with checked_copy(store / "timelines.sqlite") as database:
        if not database:
            return set()
        named = database.execute("SELECT tracks.id, hash, kind, recipe FROM tracks JOIN videos ON video = videos.id")
        tracks = {number: tuple(name) for number, *name in named}
        return {
            (table, None if table == "replies" else tracks[first], *rest)
            for table in WORK
            for first, *rest in database.execute(f"SELECT * FROM {table}")
        }


def watch_for_repeats(store):
    """From now on the store notes each attempt to save work that it holds already."""
    with contextlib.closing(sqlite3.connect(store / "timelines.sqlite")) as database:
        database.setconfig(sqlite3.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE)
        database.execute("CREATE TABLE repeats (name TEXT)")
        for table, key in WORK.items():
            database.execute(
                f"CREATE TRIGGER repeated_{table} BEFORE INSERT ON {table} "
                f"WHEN EXISTS (SELECT 1 FROM {table} WHERE ({key}) = (new.{key.replace(', ', ', new.')})) "
                f"BEGIN INSERT INTO repeats VALUES ('{table}'); END"
            )


def repeats_in(store):
    with checked_copy(store / "timelines.sqlite") as database:
        return [table for (table,) in database.execute("SELECT name FROM repeats")]


def answers(run):
    """The settled lines of a run. The last may have been cut short."""
    file = run / "answers.jsonl"
    lines = file.read_text().split("\n")[:-1] if file.exists() else []
    return {line for line in lines if json.loads(line)["outcome"] not in ("missing", "failed")}


def untimed(lines):
    return {json.dumps(json.loads(line) | {"seconds": None}) for line in lines}


def project_work(project):
    """Each change that a project has recorded, with its text. Checks the file's integrity."""
    with checked_copy(project / "project.db") as database:
        if not database:
            return set()
        changes = "SELECT kind, record, body, row_number() OVER (PARTITION BY kind, record ORDER BY id) FROM history"
        return set(database.execute(changes))


def project_state(project):
    with checked_copy(project / "project.db") as database:
        queries = "SELECT id, hash, relative_path, body FROM videos", "SELECT * FROM items"
        return {row for query in queries for row in database.execute(query)}


def files_in(folder):
    """But for SQLite's own, which come and go."""
    found = (str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file())
    return {name for name in found if not name.endswith(("-wal", "-shm"))}
