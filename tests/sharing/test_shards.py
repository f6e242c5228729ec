import json
import shutil
from pathlib import Path

import pytest
import timeline_format
from support.benchmarks import write_questions
from support.program import json_of, run
from support.tiny_models import copy_of_model
from support.videos import SHAPES, make_scenes


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("footage")
    first = make_scenes(folder / "0.mp4", SHAPES, 1).read_bytes()
    for number in range(1, 8):
        # An empty box at the end makes each another content.
        path = folder / f"part {number % 2}" / f"{number}.mp4"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(first + b"\0\0\0\x08free" * number)
    return folder


def test_shards_on_other_mounts_add_up_to_one_store(videos, tmp_path):
    def measure(paths, machine, *options):
        model = copy_of_model("clip", tmp_path / machine / "model")
        store = tmp_path / machine / "store"
        return json_of("complexity", *paths, "--frame-encoder", model, "--store", store, *options)["videos"]

    dealt = []
    for number in range(3):
        mount = shutil.copytree(videos, tmp_path / f"mount {number}")
        paths = mount.rglob("*.mp4") if number == 1 else [mount]
        own = measure(paths, str(number), "--shard", f"{number}/3")
        dealt += [Path(video["path"]).name for video in own]
        store = ["--store", tmp_path / str(number) / "store"]
        assert json_of("export", "--out", tmp_path / f"{number}.timelines", *store)["videos"] == len(own) < 8
    assert sorted(dealt) == [f"{number}.mp4" for number in range(8)]

    store = ["--store", tmp_path / "joined" / "store"]
    assert json_of("import", *tmp_path.glob("*.timelines"), *store)["added"] == 8
    assert measure([videos], "joined") == measure([videos], "alone")
    # Each copy of the model wrote the same track.
    run("export", "--out", tmp_path / "all", *store)
    assert [len(video["tracks"]) for video in timeline_format.read(tmp_path / "all")] == [1] * 8


def test_index_takes_the_same_share_and_reads_no_other_file(tmp_path):
    for number in range(9):
        (tmp_path / f"{number}.mp4").write_text("not a video")

    def dealt(command, shard):
        result = json_of(command, tmp_path, "--shard", shard, "--store", tmp_path / "store", status=1)
        return [Path(video["path"]).stem for video in result["videos"]]

    assert dealt("index", "1/2") == dealt("complexity", "1/2")
    assert sorted(dealt("index", "1/2") + dealt("index", "2/2")) == list("012345678")


@pytest.mark.parametrize("text", ["3/2", "0/0", "1", "-1/2", "a/b", "1/2/3", "1/99999999999"])
def test_a_wrong_shard_is_refused(text, tmp_path):
    assert "--shard takes I/N" in run("index", tmp_path, f"--shard={text}", status=2).stderr


@pytest.fixture
def evaluate(tmp_path):
    rows = [
        {"id": f"q{i}", "video": f"{i % 7}.mp4", "question": f"Is it {i}?", "options": ["a", "b", "c"], "answer": i % 3}
        for i in range(30)
    ]
    write_questions(tmp_path / "questions.jsonl", rows)

    def evaluate(out, *options, status=0):
        place = tmp_path / "machines" / out
        common = ["--strategy", "blind", "--llm", copy_of_model("qwen2", place / "model"), "--store", place / "store"]
        return run("eval", tmp_path / "questions.jsonl", *common, "--out", tmp_path / out, *options, status=status)

    return evaluate


def records_in(folder):
    return [json.loads(line) | {"seconds": 0} for line in (folder / "answers.jsonl").read_text().splitlines()]


def test_merged_shards_equal_the_whole_run(evaluate, tmp_path):
    options = ["--limit", 20, "--shuffle-options", "--seed", "1,2"]
    evaluate("whole", *options)
    # With seven videos, some shards are empty.
    for number in range(8):
        evaluate(f"shards/{number}", *options, "--shard", f"{number}/8")
    for _ in range(2):
        merged = json_of("merge", *(tmp_path / "shards").iterdir(), "--out", tmp_path / "merged")
    for result, name in zip(merged["runs"], ["seed=1", "seed=2"], strict=True):
        assert records_in(tmp_path / "merged" / name) == records_in(tmp_path / "whole" / name)
        assert result["accuracy"] == json_of("score", tmp_path / "whole" / name)["accuracy"]
        assert result["questions"] == 20


def test_merge_names_what_is_wrong_and_writes_nothing(evaluate, tmp_path):
    for number in (1, 2, 3):
        evaluate(f"s{number}", "--shard", f"{number}/3")
    evaluate("seeded", "--shard", "3/3", "--seed", 5)
    evaluate("limited", "--shard", "3/3", "--limit", 25)
    evaluate("halved", "--shard", "1/2")
    shutil.copytree(tmp_path / "s1", tmp_path / "again")
    for names, cause in [
        ("s2", "2 of the 3 shards are missing: 1, 3"),
        ("s1 s2 s3 again", "shard 1/3 is given twice"),
        ("s1 s2 seeded", "--seed was"),
        ("s1 s2 limited", "--limit differs"),
        ("halved s2 s3", "shards 1/2 and 2/3"),
    ]:
        assert cause in run("merge", *names.split(), "--out", "merged", cwd=tmp_path, status=2).stderr
    assert not (tmp_path / "merged").exists()
    assert "--shard was '1/3'" in evaluate("s1", "--shard", "2/3", status=2).stderr

    answers = tmp_path / "s2" / "answers.jsonl"
    first, *rest = answers.read_text().splitlines(keepends=True)
    answers.write_text("".join(rest))
    merging = ["merge", "s1", "s2", "s3", "--out", "merged"]
    assert "does not hold the questions" in run(*merging, cwd=tmp_path, status=1).stderr
    answers.write_text(json.dumps(json.loads(first) | {"outcome": "missing", "choice": None}) + "\n" + "".join(rest))
    assert "s2 have no answer" in run(*merging, cwd=tmp_path, status=3).stderr
