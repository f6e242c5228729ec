"""The library's pages in Chromium, with the default models."""

import json
import subprocess

import pytest
from playwright.sync_api import expect
from support.program import run
from support.serving import Server
from support.videos import ffmpeg

expect.set_options(timeout=120_000)

# Of the picture's centre: which of red, green and blue are bright.
CENTRE = """() => {
  const context = new OffscreenCanvas(9, 9).getContext("2d");
  context.drawImage(document.querySelector("video"), 0, 0, 9, 9);
  return [...context.getImageData(4, 4, 1, 1).data].slice(0, 3).map((value) => Number(value > 127)).join("");
}"""


def wait_for_video(page, condition):
    page.wait_for_function(f"() => {{ const video = document.querySelector('video'); return {condition}; }}")


def test_a_video_is_indexed_searched_and_asked_about(server, open_page):
    page = open_page(server.url)
    page.get_by_role("link", name="scenes.mp4").click()
    page.get_by_role("button", name="Index", exact=True).click()
    expect(page.get_by_role("group", name="Shots").get_by_role("button")).to_have_count(3)

    page.keyboard.press("/")
    page.keyboard.type("What colour is the rectangle?\n")
    evidence = page.get_by_role("list", name="Evidence").get_by_role("listitem").first
    evidence.get_by_text("0:02–0:04").click()
    expect(page.locator(".answer")).to_contain_text("blue", ignore_case=True)
    wait_for_video(page, "video.paused && video.currentTime > 3.5")
    page.keyboard.press("j")
    page.keyboard.press("]")
    expect(page.locator(".shots [aria-current]")).to_have_accessible_name("Shot 2, at 0:02")
    expect(page.get_by_label("Speech").locator("[aria-current]")).to_contain_text("walrus & co")
    expect(page.get_by_label("Captions").locator("[aria-current]")).to_contain_text("blue")

    with page.expect_download() as download:
        evidence.get_by_text("Save clip").click()
    assert download.value.suggested_filename == "scenes_2.00-4.00.mp4"
    probe = ["ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", download.value.path()]
    assert float(subprocess.check_output(probe)) == pytest.approx(2, abs=0.05)
    page.reload()
    expect(page.locator(".answer")).to_contain_text("blue", ignore_case=True)

    page.get_by_role("link", name="Library").click()
    expect(page.get_by_role("link", name="scenes.mp4")).to_contain_text("2.0 s a shot")
    page.keyboard.press("/")
    page.keyboard.type("walrus\n")
    page.get_by_label("Results").get_by_role("link", name="walrus").click()
    wait_for_video(page, "Math.round(video?.currentTime) === 2")


def test_a_codec_that_browsers_lack_seeks_and_plays_to_its_end(server, ids, open_page):
    page = open_page(f"{server.url}/#/videos/{ids['tape']}?t=8")
    expect(page.get_by_role("heading", level=1)).to_have_text("old tapes/<b>tape & co.avi")
    wait_for_video(page, "video.readyState >= 2 && !video.seeking")
    page.keyboard.press("k")
    page.wait_for_function(f"() => ({CENTRE})() === '110'")
    page.keyboard.press("j")
    page.wait_for_function(f"() => ({CENTRE})() !== '110'")
    page.evaluate("document.querySelector('video').playbackRate = 4")
    wait_for_video(page, "video.ended")
    state = "(v => [v.src.slice(0, 5), v.buffered.length, v.webkitAudioDecodedByteCount > 0, Math.floor(v.duration)])"
    assert page.evaluate(f"{state}(document.querySelector('video'))") == ["blob:", 1, True, 10]


def test_a_table_is_made_and_downloaded(server, open_page):
    page = open_page(f"{server.url}/#/tables")
    page.get_by_role("button", name="Make the table").click()
    expect(page.get_by_role("alert")).to_contain_text("No video was chosen")
    page.get_by_role("checkbox", name="scenes.mp4").check()
    page.get_by_role("checkbox", name="secret.mp4").check()
    page.get_by_label("Question", exact=True).fill("What colour is the rectangle?")
    page.get_by_label("Column name").fill("<i>colour")
    page.get_by_label("Kind of answer").select_option("choice")
    page.get_by_label("Options").fill("green | blue")
    page.get_by_role("button", name="Make the table").click()
    expect(page.get_by_role("cell", name="blue 0:02")).to_be_visible()
    expect(page.get_by_role("columnheader", name="<i>colour")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    _, filled, broken = download.value.path().read_text().splitlines()
    assert ',"blue",2,' in filled
    assert broken.startswith('"secret.mp4","failed"') and ',"secret.mp4 cannot be read' in broken


def test_signing_in_uploading_and_losing_the_server(tmp_path, scenes, open_page):
    token = "a-token-for-the-tests"
    with Server("serve", "--store", tmp_path / "store", token=token) as server:
        linked = open_page(f"{server.url}/#token={token}")
        expect(linked.get_by_role("heading", name="No videos yet")).to_be_visible()
        assert token not in linked.url

        page = open_page(server.url)
        page.get_by_label("Token").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not this server's token")
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")

        (tmp_path / "notes.mp4").write_text("no video")
        ffmpeg("-i", scenes, "-vn", tmp_path / "tone.mp3")
        page.locator("input[type=file]").set_input_files([tmp_path / "notes.mp4", tmp_path / "tone.mp3"])
        expect(page.get_by_role("alert")).to_contain_text("notes.mp4")
        expect(page.get_by_role("link", name="tone.mp3")).to_contain_text("Sound only")
        page.get_by_role("link", name="tone.mp3").click()
        wait_for_video(page, "video?.readyState >= 2")
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Delete").click()
        expect(page.get_by_role("heading", name="No videos yet")).to_be_visible()
        server.kill()
        expect(page.get_by_role("button", name="No connection")).to_be_visible()


def test_runs_are_compared_and_every_page_fits_a_phone(tmp_path, footage, ids, open_page):
    question = {"id": "<q>", "video": "scenes.mp4", "question": "Sky?", "options": ["Blue", "Red"], "answer": 0}
    (tmp_path / "questions.jsonl").write_text(json.dumps(question))
    options = ["--store", tmp_path / "store", "--strategy", "blind", "--seed", "1,2", "--videos", footage]
    run("eval", tmp_path / "questions.jsonl", "--out", tmp_path / "runs", *options)
    with Server("serve", footage, "--runs", tmp_path / "runs", "--store", tmp_path / "store") as server:
        assert [found["name"] for found in server.get("/api/runs")["runs"]] == ["seed=1", "seed=2"]
        page = open_page(f"{server.url}/#/runs", viewport={"width": 360, "height": 700}, color_scheme="dark")
        for seed in (1, 2):
            page.get_by_label(f"Compare seed={seed}").check()
        page.get_by_role("button", name="Compare").click()
        expect(page.frame_locator("iframe").get_by_role("cell", name="seed=2").first).to_be_visible()

        for place, title in [
            ("", "Library"),
            ("tables", "Tables"),
            ("runs", "Runs"),
            (f"videos/{ids['tape']}", "tape"),
        ]:
            page.goto(f"{server.url}/#/{place}")
            expect(page.get_by_role("heading", level=1)).to_contain_text(title)
            assert page.evaluate("document.documentElement.scrollWidth") == 360
        expect(page.locator("body")).to_have_css("background-color", "rgb(19, 21, 24)")
        page.get_by_label("Switch between light and dark").click()
        expect(page.locator("body")).to_have_css("background-color", "rgb(247, 247, 245)")
