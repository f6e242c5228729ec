"""Collecting and filtering."""

import functools
import os
import shutil
import sqlite3
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.curating import ROWS, Project, make_clouds
from support.videos import H264, ffmpeg


def kinds(video):
    return [flag["kind"] for flag in video["flags"]]


def test_a_folder_gives_categories_and_a_bad_file_fails_alone(tmp_path, scenes):
    shutil.copy(scenes, make_clouds(tmp_path / "in/Cars/2024/a.mp4", 1).with_name("b.mp4"))
    shutil.copy(scenes, tmp_path / "in/same as b.mp4")
    (tmp_path / "in/broken.mp4").write_text("no video")
    project = Project(tmp_path / "project")
    result = project("collect", tmp_path / "in", status=3)
    assert (result["done"], result["unchanged"]) == (2, 1)
    assert [os.path.basename(problem["subject"]) for problem in result["problems"]] == ["broken.mp4"]
    assert {name: video["category"] for name, video in project.videos().items()} == {"a.mp4": "Cars", "b.mp4": "Cars"}
    assert project("category", "Food", "2024/a")["videos"][0]["category"] == "Food"
    assert project("collect", tmp_path / "in/Cars")["done"] == 0
    assert project.videos()["a.mp4"]["category"] == "Food"


def test_a_project_finds_its_videos_after_either_has_moved(tmp_path, scenes):
    make_clouds(tmp_path / "old/videos/a.mp4", 1)
    project = Project(tmp_path / "old/project", tmp_path / "old/videos")
    project("collect", scenes, "--copy")
    (tmp_path / "old").rename(tmp_path / "new")
    project = Project(tmp_path / "new/project")
    assert project.videos()["a.mp4"]["path"] == str(tmp_path / "new/videos/a.mp4")
    assert project.videos()["scenes.mp4"]["path"].startswith(str(project.folder))

    (tmp_path / "new/videos/a.mp4").rename(tmp_path / "renamed.mp4")
    [problem] = project("filter", "--min-duration", 0, "--min-complexity", 0, status=3)["problems"]
    assert "is gone" in problem["cause"]
    assert project("collect", tmp_path / "renamed.mp4")["done"] == 0
    assert project.videos()["renamed.mp4"]["id"] == 1


def test_the_filter_gives_each_reason_and_a_person_overrules_it(tmp_path):
    folder = tmp_path / "in"
    original = make_clouds(folder / "original.mp4", 1, seconds=8)
    ffmpeg("-i", original, "-vf", "scale=120:90", *H264, "-crf", 30, folder / "a smaller copy.mp4")
    ffmpeg("-ss", 1.5, "-i", original, *H264, folder / "trimmed.mp4")
    make_clouds(folder / "other.mp4", 2)
    make_clouds(folder / "short.mp4", 3, seconds=2)
    make_clouds(folder / "slides.mp4", 4, seconds=8, rate=0.25)
    project = Project(tmp_path / "project", folder)
    limits = ["--min-duration", 6, "--min-complexity", 0]
    assert project("filter", *limits)["flagged"] == 4
    videos = project.videos()
    assert {name: kinds(video) for name, video in videos.items() if video["state"] == "filtered"} == {
        "a smaller copy.mp4": ["duplicate"],
        "trimmed.mp4": ["duplicate"],
        "short.mp4": ["short"],
        "slides.mp4": ["slideshow"],
    }
    assert videos["trimmed.mp4"]["flags"][0]["other"] == videos["original.mp4"]["id"]

    project("keep", "a smaller copy.mp4", "--by", "Ana")
    project("drop", "other", "--note", "No advert")
    project.add([ROWS[0] | {"video": "short.mp4"}])
    project("filter", *limits)
    states = {name: video["state"] for name, video in project.videos().items()}
    assert [states[f"{name}.mp4"] for name in ("a smaller copy", "short", "other", "original")] == [
        "kept",
        "kept",
        "rejected",
        "filtered",
    ]


def test_complexity_is_the_papers_measure(tmp_path, scenes):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=s=160x90:r=8:d=4", *H264, tmp_path / "plain.mp4")
    project = Project(tmp_path / "project", scenes, tmp_path / "plain.mp4")
    project("filter", "--min-duration", 0, "--max-still", 0, "--min-complexity", 15)
    videos = project.videos()
    assert (kinds(videos["scenes.mp4"]), kinds(videos["plain.mp4"])) == ([], ["low_complexity"])
    assert videos["plain.mp4"]["complexity"] < 15 < videos["scenes.mp4"]["complexity"]


def test_a_playlist_is_downloaded_into_the_project(tmp_path):
    if not shutil.which("yt-dlp"):
        pytest.skip("yt-dlp is not installed")
    site = tmp_path / "site"
    handler = functools.partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        names = [make_clouds(site / f"{seed}.mp4", seed, seconds=1).name for seed in range(3)]
        entries = "".join(f"<item><link>{url}/{name}</link></item>" for name in names)
        (site / "list.xml").write_text(
            f'<?xml version="1.0"?><rss><channel><title>Ads</title>{entries}</channel></rss>'
        )
        project = Project(tmp_path / "project")
        assert project("collect", f"{url}/list.xml", "--results", 2, env=os.environ | {"no_proxy": "*"})["done"] == 2
        server.shutdown()
    assert [video["url"] for video in project.videos().values()] == [f"{url}/0.mp4", f"{url}/1.mp4"]
    assert all(video["path"].startswith(str(project.folder)) for video in project.videos().values())
    assert project("collect", f"{url}/0.mp4")["unchanged"] == 1


def test_a_search_is_one_argument_of_yt_dlp_and_names_the_category(tmp_path, scenes):
    stand_in = tmp_path / "yt-dlp"
    stand_in.write_text(
        f"""#!/bin/bash
        if [[ ${{@: -1}} == 'ytsearch3:--exec cars; $x' ]]; then echo listed https://videos.invalid/1; exit; fi
        for word; do [[ $word == --paths=home:* ]] && folder=${{word#*:}}; done
        mkdir -p "$folder" && cp '{scenes}' "$folder/found.mp4" && echo saved NA"""
    )
    stand_in.chmod(0o755)
    project = Project(tmp_path / "project")
    project(
        "collect", "--search=--exec cars; $x", "--results", 3, env=os.environ | {"PATH": f"{tmp_path}:/usr/bin:/bin"}
    )
    assert project.videos()["found.mp4"]["category"] == "--exec cars; $x"


def test_a_project_that_is_absent_newer_or_damaged_is_refused_and_left_alone(tmp_path, scenes):
    assert Project(tmp_path / "none")("status", status=1)["error"]["code"] == "not_found"
    assert not (tmp_path / "none").exists()
    project = Project(tmp_path / "project", scenes)
    file = project.folder / "project.db"
    database = sqlite3.connect(file)
    database.execute("PRAGMA user_version = 99")
    database.close()
    assert "newer vidask" in project("status", status=1)["error"]["message"]
    file.write_bytes(b"damaged" * 1000)
    message = project("status", status=1)["error"]["message"]
    assert "is damaged" in message and "store" not in message
    assert file.read_bytes() == b"damaged" * 1000
