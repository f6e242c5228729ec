"""Each rule that a study's server enforces. Time passes by setting back the moment that the study last noted."""

import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from support.benchmarks import blind_run, make_video, question, write_questions
from support.participants import Person
from support.program import json_of, run
from support.serving import Server


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secret-videos")
    make_video(folder / "secret-long.mp4", 22)
    for name in "abc":
        make_video(folder / f"secret-{name}.mp4", 1, sound=False)
    return folder


@pytest.fixture
def start(tmp_path, videos):
    """start(rows, ...options) serves a new study in tmp_path/study, and gives Ana."""
    servers = []

    def serve(*arguments):
        servers.append(Server("curate", "study", *arguments, "--invite", "Ana"))
        return Person(servers[-1], tmp_path / "study", "Ana")

    def start_one(rows=None, *options):
        if rows is None:
            return serve(tmp_path / "study")
        shutil.copytree(videos, tmp_path / "secret-videos")
        return serve(write_questions(tmp_path / "secret.jsonl", rows), "--out", tmp_path / "study", *options)

    yield start_one
    for server in servers:
        server.__exit__()


LONG = [question(1, "secret-long.mp4"), question(2, "secret-long.mp4")]
SHORT = [question(number, f"secret-{name}.mp4") for number, name in enumerate("aabbcc")]


def test_pieces_come_in_order_in_time_and_never_once_past(start):
    ana = start(LONG)
    assert ana.piece(0) == 409
    ana.watch()
    assert [ana.piece(1), ana.piece(0), ana.piece(1), ana.piece(3)] == [409, 200, 200, 409]
    assert [ana.piece(1, "sound"), ana.piece(0, "sound")] == [409, 200]
    ana.wait(-100)  # So that a slow machine makes no difference.
    assert ana.piece(2) == 429
    ana.wait(104)
    assert ana.piece(2) == 200
    assert [ana.piece(0), ana.piece(0, "sound"), ana.piece(1)] == [410, 410, 200]
    assert [ana.piece(n) for n in (-1, 6, 2**32 + 1, "1.0", "x")] + [ana.piece(1, "file")] == [400] * 6


def test_waiting_counts_only_for_what_was_handed_out(start):
    ana = start(LONG)
    ana.watch()
    ana.wait(1000)
    assert [ana.piece(number) for number in range(5)] == [200, 200, 200, 200, 429]


def test_questions_come_only_after_the_whole_video_and_end_it(start):
    ana = start(LONG)
    assert "question" not in ana.turn()
    ana.answer(1, 409, choice=0)
    ana.watch()
    ana.wait(1000)
    assert ana.position_after_telling(22) == 0
    ana.answer(1, 409, choice=0)
    ana.call("POST", "/api/skips", 409)
    turn = ana.watch_through()
    assert turn["question"] == {"number": 1, "place": 1, "count": 2} | {
        "text": LONG[0]["question"],
        "options": LONG[0]["options"],
    }
    assert ana.tell(22) == turn
    assert ana.piece(5) == 409
    ana.watch(409)


def test_any_requests_keep_to_the_clock(start):
    ana, dice = start(LONG), random.Random(7)
    ana.watch()
    position, handed_out = 0, set()
    for _ in range(120):
        # Real time is taken back, so that only these seconds count.
        waited = dice.choice([0, 1, 3, 5])
        ana.wait(-1000)
        ana.tell(0)
        ana.wait(waited)
        number = int(position // 4) + dice.randint(-1, 2)
        if dice.random() < 0.4:
            ana.tell(min(position + dice.uniform(-2, 6), 21))
        elif ana.piece(number) == 200:
            assert position < 4 * number + 4
            assert number <= len(handed_out)
            handed_out.add(number)
        before, position = position, ana.turn()["watch"]["position"]
        assert before <= position <= min(before + waited + 2, 4 * len(handed_out))
        assert 4 * (len(handed_out) - 1) <= position + 4
    assert len(handed_out) == 6


def test_answers_are_final_and_in_order(start):
    ana = start([*SHORT[:1], {"id": "words", "video": "secret-a.mp4", "question": "What?", "answer": "A secret"}])
    ana.watch_through()
    for bad in [{}, {"choice": 4}, {"choice": -1}, {"choice": 2**32}, {"text": "Red"}, {"choice": "0"}]:
        ana.answer(1, 400, **bad)
    ana.answer(2, 409, text="early")
    with ThreadPoolExecutor(4) as pool:
        send = partial(ana.server.http.post, "/api/answers", headers=ana.headers)
        statuses = list(pool.map(lambda choice: send(json={"number": 1, "choice": choice}).status_code, range(4)))
    assert sorted(statuses) == [200, 409, 409, 409]
    assert ana.answer(1, choice=statuses.index(200))["question"]["number"] == 2
    for bad in [{"choice": 0}, {"text": " "}, {"text": "x" * 2001}]:
        ana.answer(2, 400, **bad)
    assert ana.answer(2, text="secret!")["stage"] == "done"
    ana.answer(2, 409, text="other")
    ana.watch(409)
    assert json_of("score", ana.study / "human")["correct"] == 1 + (statuses[0] == 200)


def test_a_kill_a_reload_and_a_long_drop_resume_in_place(start):
    ana = start(LONG)
    ana.watch()
    assert [ana.piece(0), ana.piece(1)] == [200, 200]
    ana.wait(5)
    assert ana.position_after_telling(5) == 5
    ana.server.kill()
    ana.wait(3600)

    ana = start()
    assert ana.watch()["watch"]["position"] == 5
    assert [ana.piece(0), ana.piece(1), ana.piece(1, viewing=1)] == [410, 200, 409]
    assert ana.position_after_telling(1) == 5
    ana.watch_through()
    ana.answer(1, choice=1)
    ana.server.kill()

    ana = start()
    assert ana.turn()["question"]["number"] == 2
    ana.watch(409)
    [person] = json_of("curate", "study", ana.study, "--status")["participants"]
    assert (person["answered"], person["correct"], person["resumed"]) == (1, 1, 2)
    assert json_of("score", ana.study / "human")["count"] == 1


def test_a_participant_reaches_nothing_else(start):
    ana = start(SHORT)
    http = ana.server.http
    assert "Video study" in http.get("/").text
    for path in ["/index.html", "/app.js", "/pages/runs.js", "/api/videos", "/api/runs", "/api/about", "/study.db"]:
        assert http.get(path, headers=ana.headers).status_code == 404
    assert len(ana.server.openapi["paths"]) == 6
    for key in ["", "0" * 32, "%", "' OR 1 --"]:
        ana.server.call("GET", "/api/turn", 401, headers={"Authorization": f"Bearer {key}".strip()})
    ana.server.call("POST", "/api/viewings", 403, headers=ana.headers | {"Origin": "http://elsewhere.test"})
    ana.server.call("GET", "/api/turn", headers=ana.headers | {"Host": "study.test"})
    ben = ana.other("Ben")
    ana.watch()
    assert ben.piece(0) == 409


def test_a_lost_video_is_not_named_and_may_be_skipped(start, tmp_path):
    ana = start(SHORT[:2])
    ana.watch()
    (tmp_path / "secret-videos/secret-a.mp4").write_bytes(b"other")
    assert ana.piece(0) == 503
    assert ana.turn()["watch"]["may_skip"]
    assert ana.call("POST", "/api/skips")["stage"] == "done"
    assert json_of("curate", "study", ana.study, "--status")["covered"] == 0


def test_only_the_part_that_a_question_is_about_is_shown(start):
    ana = start([LONG[0] | {"start": 9, "end": 15}])
    watch = ana.watch()["watch"]
    assert (watch["start"], watch["position"], watch["end"]) == (9, 9, 15)
    assert [ana.piece(1), ana.piece(2), ana.piece(4)] == [410, 200, 400]
    assert ana.watch_through()["stage"] == "answer"


def test_questions_are_frozen_and_move_with_their_videos(start, tmp_path):
    ana = start(SHORT[:1])
    ana.server.kill()
    write_questions(tmp_path / "secret.jsonl", [SHORT[0] | {"question": "Changed?"}])
    assert "another --limit" in run("curate", "study", ana.study, "--limit", 3, status=2).stderr
    moved = tmp_path / "moved"
    moved.mkdir()
    for name in ("study", "secret-videos", "secret.jsonl"):
        (tmp_path / name).rename(moved / name)
    with Server("curate", "study", moved / "secret.jsonl", "--out", moved / "study") as server:
        assert Person(server, moved / "study", "Ana").watch_through()["question"]["text"] == SHORT[0]["question"]

    with closing(sqlite3.connect(moved / "study/study.db")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "newer vidask" in run("curate", "study", moved / "study", "--status", status=1).stderr


def test_a_study_of_the_first_format_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "study.db")) as database:
        database.executescript(Path(__file__).with_name("study_format_1.sql").read_text())
    [ana] = json_of("curate", "study", tmp_path, "--status")["participants"]
    assert (ana["name"], ana["key"], ana["videos"], ana["answered"], ana["correct"]) == ("Ana", "0" * 32, 1, 2, 1)
    assert json_of("score", tmp_path / "human")["accuracy"] == 50


def test_bad_names_and_folders_are_refused(start, tmp_path):
    ana = start(SHORT)
    for name in ["../x", "a/b", ".", " a", "a\n", "x" * 81]:
        run("curate", "study", ana.study, "--status", "--invite", name, status=2)
    assert len(json_of("curate", "study", ana.study, "--status", "--invite", "ANA")["participants"]) == 1
    assert "not empty" in run("curate", "study", tmp_path / "secret.jsonl", "--out", tmp_path, status=2).stderr
    assert "--out" in run("curate", "study", tmp_path / "secret.jsonl", status=2).stderr


def test_a_report_on_a_study_with_no_answers_says_so(start):
    ana = start(SHORT)
    assert "has no results yet" in run("report", ana.study, status=1).stderr
    ana.do_video()
    assert len(json_of("report", ana.study)["sections"]) == 1


def test_people_share_the_videos_and_stand_beside_a_model(start, tmp_path):
    ana = start(SHORT, "--videos-each", 2)
    ben, _ = ana.other("Ben"), ana.other("Never came")
    ana.do_video()
    assert ana.do_video()["stage"] == "done"
    ben.do_video(rightly=False)
    assert json_of("curate", "study", ana.study, "--status")["covered"] == 6

    # The model's run is of another file with the same questions.
    run("curate", "export", tmp_path / "secret.jsonl", "--as", "videoads", "--speech", "off", "--out", tmp_path / "out")
    blind_run(tmp_path / "out", tmp_path / "model")
    [section] = json_of("report", tmp_path / "model", ana.study, ana.study / "by-participant")["sections"]
    rows = {row["run"]: row for row in section["tables"]["leaderboard"]["rows"] if not row["quoted_from"]}
    assert {name: (row["questions"], round(row["accuracy"])) for name, row in rows.items() if name != "model"} == {
        "human": (6, 67),
        "Ana": (4, 100),
        "Ben": (2, 0),
    }
    assert rows["human"]["model"] == "2 people"
    pairs = {frozenset((row["run"], row["against"])): row["questions"] for row in section["tables"]["paired"]["rows"]}
    assert (pairs[frozenset(("human", "model"))], pairs[frozenset(("Ben", "model"))]) == (6, 2)
    assert "sweep" not in section["tables"]

    blind_run(write_questions(tmp_path / "edited.jsonl", [SHORT[0] | {"answer": 3}]), tmp_path / "other")
    assert len(json_of("report", tmp_path / "other", ana.study)["sections"]) == 2
