import contextlib
import copy
import fcntl
import math
import os
import random
import shutil
import sqlite3
import subprocess

import pytest
import timeline_format
from support.program import PROGRAM, json_of, run
from timeline_format import track_of

SETTINGS = ["--threads", 1]


class Store:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, **options):
        return json_of(*arguments, "--store", self.folder, *SETTINGS, **options)

    def take(self, *videos, **options):
        return self("import", timeline_format.write(self.folder.with_suffix(".in"), videos), **options)

    def content(self, *options):
        self("export", "--out", self.folder.with_suffix(".out"), *options)
        return timeline_format.read(self.folder.with_suffix(".out"))


@pytest.fixture(scope="module")
def source(scenes, tmp_path_factory):
    """A store that has indexed and measured a video with subtitles."""
    folder = tmp_path_factory.mktemp("source")
    store = Store(folder / "store")
    store.video = shutil.copy(scenes, folder / "scenes.mp4")
    (folder / "scenes.srt").write_text("1\n00:00:02,000 --> 00:00:03,000\nThe walrus is late.\n")
    store.indexed = store("index", store.video)["videos"][0]
    store.measured = store("complexity", store.video)["videos"][0]
    return store


@pytest.fixture(scope="module")
def exported(source):
    return source.content()[0]


@pytest.fixture
def video(exported):
    return copy.deepcopy(exported)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


def counts(result):
    return result["added"], result["extended"], result["unchanged"]


def unfinished(video, moments):
    video = copy.deepcopy(video)
    plan = track_of(video, "plan")
    plan |= {"finished": False, "until": plan["moments"][moments]["start"], "moments": plan["moments"][:moments]}
    video["tracks"] = [plan]
    return video


def test_a_copy_elsewhere_needs_no_model(source, video, store, tmp_path):
    assert counts(store.take(video)) == (1, 0, 0)
    assert counts(store.take(video)) == (0, 0, 1)
    assert store.content() == [video]

    moved = shutil.copy(source.video, tmp_path / "renamed.mp4")
    shutil.copy(source.video.with_suffix(".srt"), tmp_path / "renamed.srt")
    bare = os.environ | {"HF_HUB_CACHE": tmp_path / "none", "VIDASK_CACHE": tmp_path / "none", "HF_HUB_OFFLINE": "1"}
    indexed = store("index", moved, env=bare)["videos"][0]
    for name in ("status", "captions", "speech_segments", "screen_texts"):
        assert indexed[name] == source.indexed[name]
    assert store("complexity", moved, env=bare)["videos"][0] == source.measured | {"path": str(moved)}


def test_search_finds_imported_videos_as_their_own_store_does(source, video, store):
    store.take(video)
    for query in ("walrus", "a red circle"):
        assert store("search", query)["results"] == source("search", query)["results"] != []


def test_images_travel_only_when_asked(source, video, store):
    assert not any(track["images"] for track in video["tracks"])
    [whole] = source.content("--images")
    assert len(track_of(whole, "images")["images"]) >= source.indexed["captions"]
    store.take(video)
    assert counts(store.take(whole)) == (0, 1, 0)
    assert track_of(store.content("--images")[0], "images") == track_of(whole, "images")


def test_videos_are_chosen_by_content_unless_by_path(source, tmp_path):
    moved = shutil.copy(source.video, tmp_path / "renamed.mp4")
    out = tmp_path / "out.timelines"
    assert source("export", moved, "--out", out, "--by-path", status=1)["videos"] == 0
    assert not out.exists()
    result = source("export", tmp_path, source.video, tmp_path / "absent.mp4", "--out", out, status=3)
    assert (result["videos"], len(result["problems"])) == (1, 1)
    assert "not a file of timelines" in run("export", "--out", moved, "--store", source.folder, status=2).stderr
    assert moved.read_bytes() == source.video.read_bytes()


def test_the_further_track_wins_in_any_order(video, tmp_path):
    versions = [unfinished(video, 1), unfinished(video, 2), video]
    for number, order in enumerate([(0, 1), (1, 0), (0, 2, 1), (2, 0)]):
        store = Store(tmp_path / str(number))
        store.take(*(versions[i] for i in order))
        assert track_of(store.content()[0], "plan") == track_of(versions[max(order)], "plan")


def test_what_is_there_stays_and_search_follows_what_is_added(video, store):
    partly = copy.deepcopy(video)
    track_of(partly, "captions")["captions"][1:] = []
    track_of(partly, "captions")["captions"][0]["text"] = b"An aardvark."
    store.take(partly)
    assert len(store("search", '"aardvark"')["results"]) == 1

    for caption in track_of(video, "captions")["captions"]:
        caption["text"] = b"A zebra."
    # The same subtitles, as another machine read an edited copy of them.
    track_of(video, "speech")["recipe"] += b"elsewhere"
    track_of(video, "speech")["segments"][0]["text"] = b"Edited."
    assert counts(store.take(video)) == (0, 1, 0)
    for word in ("aardvark", "zebra", "walrus"):
        assert store("search", f'"{word}"')["results"]
    assert store("list")["videos"][0]["speech_segments"] == 1


def test_a_track_that_another_process_is_writing_is_waited_for(video, store, tmp_path):
    store.take(unfinished(video, 1))
    (store.folder / "locks").mkdir(exist_ok=True)
    whole = timeline_format.write(tmp_path / "whole", [video])
    with (store.folder / "locks" / "1").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        importing = subprocess.Popen([PROGRAM, "import", whole, "--store", store.folder], stderr=subprocess.PIPE)
        assert b"waiting" in importing.stderr.readline()
        # The holder can still write, and sees none of the import.
        with contextlib.closing(sqlite3.connect(store.folder / "timelines.sqlite", timeout=5)) as database:
            assert database.execute("UPDATE tracks SET until = until").rowcount == 1
    assert importing.wait() == 0
    assert track_of(store.content()[0], "plan") == track_of(video, "plan")


def test_a_video_is_imported_whole_or_not_at_all(video, store):
    first = unfinished(video, 1)
    first["tracks"].append(copy.deepcopy(track_of(video, "text_vectors")))
    store.take(first)
    for vector in track_of(video, "text_vectors")["vectors"]:
        vector["numbers"].pop()
    assert "differ in length" in store.take(video, status=1)["problems"][0]["problem"]
    assert store.content() == [first]


def test_a_damaged_file_gives_what_is_whole_in_it(video, store, tmp_path):
    whole = timeline_format.write(tmp_path / "two", [video, video | {"hash": b"f" * 32, "files": []}]).read_bytes()
    flipped = bytearray(whole)
    flipped[200] ^= 1
    for number, (content, added, cause) in enumerate(
        [
            (b"", 0, "not a file of timelines"),
            (b"\0" * 1000, 0, "not a file of timelines"),
            (whole.replace(b"timelines 1", b"timelines 2"), 0, "newer vidask"),
            (whole[:300], 0, "cut short after 0"),
            (whole[:-300], 1, "cut short after 1"),
            (whole.removesuffix(b"end 2\n"), 2, "cut short after 2"),
            (whole + whole, 2, "past its end"),
            (flipped, 1, "it is damaged"),
            (b"vidask timelines 1\nvideo -1 0\n", 0, "is damaged"),
            (b"vidask timelines 1\nvideo 3999999999 0\n", 0, "cut short"),
        ]
    ):
        (tmp_path / "bad").write_bytes(content)
        result = Store(tmp_path / str(number))("import", tmp_path / "bad", status=3 if added else 1)
        assert result["added"] == added
        assert cause in result["problems"][0]["problem"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda video: video.update(hash=b""),
        lambda video: video.update(path=b"relative"),
        lambda video: video.update(duration=math.nan),
        lambda video: video.update(streams=b"1 1e300 100 0 "),
        lambda video: video["tracks"].append(video["tracks"][0]),
        lambda video: track_of(video, "plan").update(kind=b"unknown"),
        lambda video: track_of(video, "frame_vectors").update(until=math.inf),
        lambda video: track_of(video, "plan")["moments"][0].update(frames=[]),
        lambda video: track_of(video, "shots")["segments"][0].update(end=-5),
        lambda video: track_of(video, "frame_vectors")["vectors"][1].update(numbers=[1]),
        lambda video: track_of(video, "text_vectors")["vectors"][0].update(numbers=[math.nan] * 384),
    ],
)
def test_values_that_indexing_never_writes_are_refused(video, store, spoil):
    spoil(video)
    assert "is left out" in store.take(video, status=1)["problems"][0]["problem"]
    assert store("list")["videos"] == []


def test_random_bytes_under_a_right_checksum_crash_nothing(source, video, store):
    draw = random.Random(1)
    for kind in ("frame_vectors", "text_vectors"):
        for vector in track_of(video, kind)["vectors"]:
            del vector["numbers"][4:]
    whole = timeline_format.encode(video)
    mutants = []
    for number in range(400):
        mutant = bytearray(whole.replace(video["hash"], b"%032x" % number).replace(b"scenes.mp4", b"%06d.mp4" % number))
        mutant[draw.randrange(len(mutant))] = draw.randrange(256)
        mutants.append(bytes(mutant))
    assert 0 < store.take(video, *mutants, status=3)["added"] < len(mutants)
    assert store("search", "walrus")["results"]
    assert store("complexity", source.video)["videos"][0]["frames"] == source.measured["frames"]


def test_sound_but_senseless_values_crash_no_question(source, video, store):
    for track in video["tracks"]:
        for line in track["segments"] + track["moments"]:
            line.update(start=-2e6, end=2e6)
        for caption in track["captions"]:
            caption["text"] = b"\xff\0<image>{{"
        for vector in track["vectors"]:
            vector["numbers"] = [1] * 5000
    store.take(video)
    assert "answer" in store("ask", source.video, "What is last?", "--option", "A triangle", "--option", "A circle")
