import shutil

import pytest
from support.serving import Server
from support.videos import make_scenes


@pytest.fixture(scope="module")
def footage(tmp_path_factory, scenes):
    """A video that browsers play, one that they do not, and a file that only has a video's name."""
    folder = tmp_path_factory.mktemp("footage")
    shutil.copy(scenes, folder / "scenes.mp4")
    make_scenes(folder / "old tapes" / "<b>tape & co.avi", seconds_each=3.5, codecs=["-c:v", "mpeg4", "-c:a", "ac3"])
    (folder / "secret.mp4").write_text("not a video, and not to be served")
    (folder / "scenes.srt").write_text("1\n00:00:02,000 --> 00:00:04,000\nThe <password> is walrus & co\n")
    return folder


@pytest.fixture(scope="module")
def server(tmp_path_factory, footage):
    with Server("serve", footage, "--store", tmp_path_factory.mktemp("store"), "--max-upload-mb", 1) as started:
        yield started


@pytest.fixture(scope="module")
def ids(server):
    by_name = {video["name"]: video["id"] for video in server.get("/api/videos")["videos"]}
    return {
        "scenes": by_name["scenes.mp4"],
        "tape": by_name["old tapes/<b>tape & co.avi"],
        "secret": by_name["secret.mp4"],
    }


@pytest.fixture(scope="module")
def indexed(server, ids):
    """The address of scenes.mp4, once it is indexed."""
    assert server.finish(server.post("/api/index", videos=[ids["scenes"]]))["state"] == "done"
    return f"/api/videos/{ids['scenes']}"
