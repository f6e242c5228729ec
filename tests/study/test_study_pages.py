"""A whole study in a browser, in real time."""

import httpx
import pytest
from playwright.sync_api import expect
from support.benchmarks import blind_run, make_project, make_video, question
from support.program import json_of, run
from support.serving import Server, wait_for

MARKUP = "Is <img src=x onerror=alert(1)> in place 1?"
REWIND = """(video) => new Promise((resolve) => {
  video.onseeked = () => resolve(video.currentTime);
  video.currentTime = 0;
})"""


def played(page):
    return page.evaluate("document.querySelector('video').currentTime")


def test_a_study_from_its_link_to_the_report(tmp_path, open_page):
    make_video(tmp_path / "videos/spot.mp4", 9)
    rows = [question(1, "spot.mp4", question=MARKUP, type="finding"), question(2, "spot.mp4", type="summary")]
    project = make_project(tmp_path / "project", tmp_path / "videos", rows)

    with Server("curate", "study", project, "--invite", "Ana") as server:
        [ana] = json_of("curate", "study", project, "--status")["participants"]
        expect(open_page(f"{server.url}/#wrong").get_by_role("heading")).to_have_text("This link does not work")
        page = open_page(f"{server.url}/#{ana['key']}")
        expect(page.get_by_role("button", name="Play the video")).to_be_focused()
        page.route("**/pieces/*/2", lambda route: route.abort("connectionreset"))
        page.keyboard.press("Enter")
        page.wait_for_selector("video")
        wait_for(lambda: played(page) > 2)

        assert page.locator("video").evaluate(REWIND) > 1
        page.reload()
        page.get_by_role("button", name="Continue").click()
        page.wait_for_selector("video")
        assert played(page) > 0.5

        wait_for(lambda: played(page) > 7)
        page.get_by_text("Waiting for the video").wait_for()
        page.unroute("**/pieces/*/2")

        expect(page.get_by_role("heading")).to_have_text(MARKUP, timeout=60_000)
        assert page.locator("video").count() == 0
        for key in ("b", "Enter"):
            page.keyboard.press(key)
        expect(page.get_by_text("Question 2 of 2")).to_be_visible()
        page.reload()
        page.get_by_text("White").click()
        page.get_by_role("button", name="Confirm answer").click()
        expect(page.get_by_role("heading")).to_have_text("Thank you")

    run("curate", "export", project, "--out", tmp_path / "export")
    blind_run(tmp_path / "export", tmp_path / "model")
    [section] = json_of("report", tmp_path / "model", project / "studies/baseline")["sections"]
    rows = {row["run"]: row for row in section["tables"]["leaderboard"]["rows"]}
    assert (set(rows), rows["human"]["accuracy"], rows["human"]["questions"]) == ({"human", "model"}, 50, 2)
    assert section["tables"]["paired"]["rows"][0]["questions"] == 2


def test_the_organisers_pages(tmp_path, open_page):
    make_video(tmp_path / "videos/spot.mp4", 1)
    project = make_project(tmp_path / "project", tmp_path / "videos", [question(1, "spot.mp4", type="finding")])
    serve = ["serve", "--project", project, "--store", tmp_path / "store", "--study-port", 0]
    with Server(*serve) as server:
        page = open_page(f"{server.url}/#/curate/export")
        expect(page.frame_locator("iframe").get_by_role("heading", name="Who wrote what")).to_be_visible(timeout=60_000)
        page.get_by_label("lmms-eval task").check()
        page.get_by_role("button", name="Export").click()
        page.get_by_text("Exported 1 question on 1 video.").wait_for()
        assert (project / "exports/lmms-eval-1/task.yaml").exists()
        assert server.finish(server.post("/api/project/exports", **{"as": "lmms-eval"}))["result"]["questions"] == 1
        assert [each["name"] for each in server.get("/api/project/exports")["exports"]] == [
            "lmms-eval-2",
            "lmms-eval-1",
        ]
        server.post("/api/project/exports", 400, out=str(tmp_path / "elsewhere"))

        page.get_by_role("link", name="Study").click()
        page.get_by_role("button", name="Start the study").click()
        page.get_by_role("button", name="Open to participants").click()
        page.get_by_role("button", name="Close").wait_for()
        page.get_by_label("Participant").fill("Ana")
        page.keyboard.press("Enter")
        link = page.get_by_label("Ana's link").input_value()
        server.post("/api/project/studies", 409, name="baseline")
        server.post("/api/project/studies", 400, name="../outside")
        server.post("/api/project/studies/baseline/open", 400, host="127.0.0.2")
        server.get("/api/project/studies/other", 404)
        page.close()
        server.kill()

    with Server(*serve) as server:
        anas = open_page(link)
        assert anas.request.get(link.split("#")[0] + "api/project/items").status == 404
        anas.get_by_role("button", name="Play the video").click()
        anas.get_by_text("Green").click()
        anas.keyboard.press("Enter")
        anas.get_by_text("Thank you").wait_for()
        anas.context.close()

        study = server.get("/api/project/studies/baseline")
        runs = {each["name"]: each for each in server.get("/api/runs")["runs"]}
        assert set(runs) == {"studies/baseline/human", "studies/baseline/by-participant/Ana"}
        assert (study["run_id"], study["accuracy"]) == (runs["studies/baseline/human"]["id"], 100)
        assert server.post("/api/project/studies/baseline/close")["participants"][0]["link"] is None
        with pytest.raises(httpx.ConnectError):
            httpx.get(link, trust_env=False)
