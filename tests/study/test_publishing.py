"""A benchmark's statistics and exports."""

import json
import shutil

import pytest
from support.benchmarks import COLOURS, blind_run, make_project, make_video, question, write_questions
from support.program import json_of, run

ROWS = [
    question(1, "cars/spot.mp4", type="finding", spans=[[0.5, 1.5]], hints=["What is first?", "And then?"]),
    question(2, "food/spot.mp4", type="summary", question='Is it "<b>café</b>", | or #not?'),
    question(3, "food/1.0.mkv", type="finding", options=["B", "A", "D", "C"]),
]
DRAFTS = [question(4, "cars/spot.mp4", type="reasoning")]


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    for name, seconds in [("cars/spot.mp4", 2), ("food/spot.mp4", 3), ("food/1.0.mkv", 13)]:
        make_video(folder / name, seconds, sound=False)
    (folder / "cars/spot.srt").write_text("1\n00:00:00,500 --> 00:00:01,500\nDrive it.\n")
    return folder


@pytest.fixture(scope="module")
def project(tmp_path_factory, videos):
    return make_project(tmp_path_factory.mktemp("work") / "My ads", videos, ROWS, DRAFTS)


def tables_of(*arguments):
    [section] = json_of("curate", "stats", *arguments)["sections"]
    return {name: [row for row in table["rows"] if not row["quoted_from"]] for name, table in section["tables"].items()}


def test_a_projects_statistics(project, tmp_path):
    tables = tables_of(project, "--no-measure", "--out", tmp_path / "page.html")
    columns = ("type", "questions", "question_words", "option_words", "tokens", "duration")
    assert [tuple(row[name] for name in columns) for row in tables["types"]] == [
        ("finding", 2, 6, 4, 11, 7.5),
        ("summary", 1, 5, 4, 20, 3),
        ("reasoning", 1, 6, 4, 11, 2),
        ("Total", 4, 5.75, 4, 13.25, 6),
    ]
    assert [(row["from"], row["to"], row["videos"]) for row in tables["durations"]] == [(0, 4, 2), (10, 14, 1)]
    assert [(row["category"], row["videos"], row["questions"]) for row in tables["categories"]] == [
        ("cars", 1, 2),
        ("food", 2, 2),
    ]
    assert [(row["part"], row["people"], row["model"], row["models"]) for row in tables["authors"]] == [
        ("Questions", 3, 1, "tiny"),
        ("Right options", 3, 1, "tiny"),
        ("Wrong options", 9, 3, "tiny"),
        ("Reasoning steps", 2, 0, None),
    ]
    [row] = tables["datasets"]
    assert (row["videos"], row["clips"], row["questions"], row["annotation"], row["complexity"]) == (
        3,
        3,
        4,
        "A&M",
        None,
    )
    assert (tmp_path / "page.html").read_text().count("<rect") == 3


def test_a_draft_that_a_person_mended_is_still_model_labelled(project, tmp_path):
    project = shutil.copytree(project, tmp_path / "copy")
    run("curate", "edit", project, 4, "--question", "Which colour is fourth?", "--keep-options", "--by", "Annika")
    run("curate", "accept", project, 4)
    tables = tables_of(project, "--no-measure")
    assert [tables["authors"][0][name] for name in ("people", "model_then_people", "model")] == [3, 1, 0]
    assert tables["datasets"][0]["annotation"] == "A&M"


def test_complexity_is_that_of_the_complexity_command(videos, tmp_path):
    store = ["--store", tmp_path / "store", "--threads", 1]
    [measured] = json_of("complexity", videos / "food/spot.mp4", *store)["videos"]
    questions = write_questions(tmp_path / "questions.jsonl", ROWS[1:2])
    project = make_project(tmp_path / "project", videos / "food/spot.mp4", ROWS[1:2])
    run("curate", "filter", project, "--min-duration", 0, "--min-complexity", 0.001, "--max-still", 0, *store)
    for source in [(questions, "--videos", videos), (project, "--no-measure")]:
        [row] = tables_of(*source, "--table", "datasets", *store)["datasets"]
        for name in ("complexity", "complexity_duration"):
            assert row[name] == pytest.approx(measured[name], abs=0.002)


def test_statistics_need_no_videos(tmp_path):
    rows = [question(1, "gone.mp4", duration=29.97), question(2, "unknown.mp4")]
    done = run("curate", "stats", write_questions(tmp_path / "questions.jsonl", rows), "--format", "markdown")
    assert "| 30 | 34 | 1 |" in done.stdout
    assert "The length is known for 1 of 2 videos." in done.stdout
    assert "gone.mp4" in done.stderr


@pytest.mark.parametrize("layout", ["questions", "videoads", "lmms-eval"])
def test_eval_reads_the_same_questions(project, videos, tmp_path, layout):
    exported = json_of("curate", "export", project, "--as", layout, "--out", tmp_path / "a", "--store", tmp_path / "s")
    assert (exported["name"], exported["questions"], exported["videos"], exported["problems"]) == ("my_ads", 4, 3, [])
    out = (tmp_path / "a").rename(tmp_path / "moved")
    records = blind_run(out, tmp_path / "run")
    for record, row in zip(records, ROWS + DRAFTS, strict=True):
        assert (record["question"], record["options"], record["truth"]) == (
            row["question"],
            row["options"],
            row["answer"],
        )
        assert [name.lower() for name in record["types"]] == [row["type"]]
        assert [[span["start"], span["end"]] for span in record["true_spans"]] == row.get("spans", [])
        [file] = out.glob(f"**/{record['video']}")
        assert not file.is_symlink()
        assert file.read_bytes() == (videos / row["video"]).read_bytes()

    card = (out / "README.md").read_text()
    assert "| Questions that people wrote, with their right answers | 3 |" in card
    assert "| Wrong options | 9 | 0 | 0 | 3 | tiny |" in card
    texts = "".join(file.read_text() for file in out.iterdir() if file.is_file())
    assert "annika" not in texts.lower()
    assert str(videos.parent) not in texts


def test_the_videoads_layout(project, tmp_path):
    run("curate", "export", project, "--as", "videoads", "--link", "--out", tmp_path / "a", "--store", tmp_path / "s")
    rows = [json.loads(line) for line in (tmp_path / "a/test.jsonl").read_text().splitlines()]
    assert rows[0] == rows[0] | {
        "options": ["A. Red", "B. Green", "C. Blue", "D. White"],
        "answer": "B",
        "type": "Finding",
        "hints": "What is first?\nAnd then?",
        "model_labelled": False,
    }
    assert (rows[3]["model_labelled"], rows[3]["authors"]["question"]["by"]) == (True, "tiny")
    assert json.loads((tmp_path / "a/cot.jsonl").read_text()) == rows[0]
    assert (tmp_path / "a/youtube_videos" / rows[0]["video_name"]).is_symlink()
    transcripts = [(tmp_path / f"a/auto_subtitle/{row['videoID']}.txt").read_text() for row in rows[:2]]
    assert [text.strip() for text in transcripts] == ["1\n00:00:00,500 --> 00:00:01,500\nDrive it.", ""]

    assert json_of("curate", "export", tmp_path / "a", "--out", tmp_path / "b")["transcripts"] == 3


def test_what_a_layout_cannot_hold_is_told(videos, tmp_path):
    rows = [
        ROWS[0],
        {"id": "words", "video": "cars/spot.mp4", "question": "What?", "answer": ["A car", "Cars"]},
        question(5, "food/1.0.mkv", id="part", start=2, end=5),
        question(6, "gone.mp4", id="gone"),
        question(7, "cars/spot.mp4", id="five", options=[*COLOURS, "Black"]),
    ]
    source = [write_questions(tmp_path / "questions.jsonl", rows), "--videos", videos, "--speech", "off"]
    for layout, left_out in [
        ("questions", "gone"),
        ("lmms-eval", "words part gone"),
        ("videoads", "words part gone five"),
    ]:
        exported = json_of("curate", "export", *source, "--as", layout, "--out", tmp_path / layout, status=3)
        assert [problem.split()[1] for problem in exported["problems"]] == left_out.split()
    kept = [json.loads(line) for line in (tmp_path / "questions/questions.jsonl").read_text().splitlines()]
    assert (kept[1]["answer"], kept[2]["start"], kept[2]["end"]) == (["A car", "Cars"], 2, 5)
    assert "does not say who or what wrote them" in (tmp_path / "questions/README.md").read_text()


def test_an_export_replaces_nothing_and_leaves_nothing_when_it_fails(project, videos, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    for out in (tmp_path, tmp_path / "README.md", project):
        assert "not empty" in run("curate", "export", project, "--out", out, status=2).stderr
    misread = question(1, "cars/spot.mp4", options=["A. A. Lincoln", "B. B. Obama"])
    questions = write_questions(tmp_path / "questions.jsonl", [misread])
    done = run("curate", "export", questions, "--videos", videos, "--out", tmp_path / "out", status=1)
    assert "read back differently" in done.stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == ["README.md", "questions.jsonl"]
    assert (tmp_path / "README.md").read_text() == "mine"


def test_what_a_killed_export_left_is_thrown_away(project, tmp_path):
    (tmp_path / ".unfinished-export/files/videos").mkdir(parents=True)
    (tmp_path / ".unfinished-export/files/videos/spot.mp4").write_text("half")
    run("curate", "export", project, "--out", tmp_path)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["README.md", "questions.jsonl", "videos"]
    assert (tmp_path / "videos/spot.mp4").stat().st_size > 1000


def test_a_video_that_was_replaced_is_not_exported(videos, tmp_path):
    project = make_project(tmp_path / "project", shutil.copytree(videos, tmp_path / "videos"), ROWS)
    shutil.copy(videos / "food/spot.mp4", tmp_path / "videos/cars/spot.mp4")
    [problem] = json_of("curate", "export", project, "--out", tmp_path / "out", status=3)["problems"]
    assert "no longer the video that was collected" in problem
