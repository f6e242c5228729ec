"""Building a benchmark in headless Chromium."""

import shutil

from playwright.sync_api import expect
from support.curating import ROWS, Project, make_clouds
from support.loopback import ScriptedModel
from support.program import json_of
from support.serving import Server

expect.set_options(timeout=120_000)
MARKUP = "<img src=x onerror=alert(1)> is <b>what</b>?"


def start(open_page, server, step, name):
    page = open_page(f"{server.url}/#/curate/{step}")
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    return page


def go_to(page, step):
    page.get_by_role("navigation", name="Steps").get_by_role("link", name=step).click()


def press_on(page, heading, key):
    """A key acts on the record that is shown."""
    expect(page.locator(".queue-detail:not([aria-busy]) h2")).to_contain_text(heading)
    page.keyboard.press(key)


def write(page, question, answer, confusing, kind):
    page.get_by_role("textbox", name="Question", exact=True).fill(question)
    page.get_by_label("Right answer").fill(answer)
    page.get_by_label("Confusing answer").fill(confusing)
    page.get_by_role("radio", name=kind).check()


def seek(page, time):
    page.wait_for_function("() => document.querySelector('video').readyState > 0")
    page.locator("video").evaluate("(video, time) => { video.currentTime = time }", time)


def test_from_a_folder_to_a_benchmark_that_eval_reads(tmp_path, scenes, open_page):
    folder = tmp_path / "videos"
    make_clouds(folder / "Art/clouds.mp4", 1)
    make_clouds(folder / "Art/short.mp4", 2, seconds=1)
    shutil.copy(scenes, folder)
    project = Project(tmp_path / "project")
    with (
        ScriptedModel() as model,
        Server("serve", folder, "--project", project.folder, "--store", project.store, *model.options()) as server,
    ):
        page = start(open_page, server, "filter", "Ana")
        page.get_by_role("link", name="Collect some first").click()
        page.get_by_label("All", exact=True).check()
        page.get_by_role("button", name="Add to the project").click()
        expect(page.get_by_role("row", name="Art")).to_contain_text("2")

        page.get_by_role("link", name="Filter 3 videos").click()
        page.get_by_text("Limits").click()
        for label, value in [("Shortest", "5"), ("Least complexity", "0"), ("Most that is still", "0")]:
            page.get_by_label(label).fill(value)
        page.get_by_role("button", name="Run the filter").click()
        expect(page.get_by_text("Checked 3 videos · 1 flagged")).to_be_visible()
        press_on(page, "clouds.mp4", "a")
        press_on(page, "scenes.mp4", "u")
        press_on(page, "clouds.mp4", "r")
        press_on(page, "scenes.mp4", "a")
        expect(page.get_by_role("link", name="To decide 0")).to_be_visible()
        page.get_by_role("link", name="Filtered out 1").click()
        expect(page.get_by_text("Lasts 1.0 s, under 5 s")).to_be_visible()

        go_to(page, "Annotate")
        expect(page.get_by_role("heading", name="New question")).to_be_visible()
        seek(page, 2)
        page.keyboard.press("i")
        write(page, "What colour is the square?", "Blue", "Green", "Finding")
        page.get_by_label("Reasoning steps").fill("Which shape is second?")
        seek(page, 4)
        page.keyboard.press("Alt+o")
        expect(page.get_by_text("Draft saved")).to_be_visible()
        page.reload()
        expect(page.get_by_label("Span end")).to_have_value("4")
        page.get_by_label("Right answer").press("Control+Enter")
        for count, question in enumerate([MARKUP, "Which shape comes last?"], 1):
            expect(page.get_by_role("heading", name=f"{count} question")).to_be_visible()
            expect(page.get_by_role("textbox", name="Question", exact=True)).to_be_empty()
            write(page, question, "A triangle", "A circle", "Summary")
            page.get_by_role("button", name="Add question").click()
        expect(page.get_by_role("heading", name="3 questions")).to_be_visible()
        assert server.get("/api/project/drafts", by="Ana")["drafts"] == []

        go_to(page, "Options")
        page.get_by_role("button", name="Write options for 3 questions").click()
        page.get_by_role("link", name="Go on to review").click()
        page.get_by_role("button", name="Run the checks").click()
        expect(page.get_by_text("Checked 3 questions")).to_be_visible()
        press_on(page, "What colour is the square?", "a")
        press_on(page, MARKUP, "r")
        press_on(page, "Which shape comes last?", "e")
        page.get_by_role("textbox", name="Question", exact=True).fill("Which shape ends the video?")
        page.keyboard.press("Control+Enter")
        press_on(page, "Which shape ends the video?", "a")
        expect(page.get_by_role("link", name="Accepted 2")).to_be_visible()
        expect(page.get_by_role("group", name="Balance")).to_contain_text("Summary1 accepted · 0 open")

        square, _ = project.items("--state", "accepted")
        assert (square["span"], square["steps"][0]["text"]) == ({"start": 2, "end": 4}, "Which shape is second?")
        project("export", "--out", tmp_path / "export")
        result = json_of(
            "eval",
            tmp_path / "export",
            "--strategy",
            "frames",
            "--pick",
            "middles",
            "--frames",
            1,
            "--evidence",
            0,
            *model.options(),
            "--store",
            project.store,
            "--out",
            tmp_path / "run",
        )
        assert result["questions"] == 2


def test_two_annotators_see_a_conflict_and_typing_survives_the_servers_death(tmp_path, scenes, open_page):
    project = Project(tmp_path / "project", scenes)
    project.add(ROWS[:1])
    arguments = ["serve", "--project", project.folder, "--store", project.store]
    with Server(*arguments) as server:
        ana, bo = pages = [start(open_page, server, "annotate", name) for name in ("Ana", "Bo")]
        for page, text in zip(pages, ["Ana's version?", "Bo's version?"], strict=True):
            page.get_by_role("button", name="Edit").click()
            expect(page.get_by_role("heading", name="Question #1")).to_be_visible()
            page.get_by_role("textbox", name="Question", exact=True).fill(text)
        ana.get_by_role("button", name="Save changes").click()
        expect(ana.get_by_role("heading", name="New question")).to_be_visible()
        bo.get_by_role("button", name="Save changes").click()
        expect(bo.get_by_role("alert")).to_contain_text("Ana's version?")
        expect(bo.get_by_role("textbox", name="Question", exact=True)).to_have_value("Bo's version?")
        bo.get_by_role("button", name="Save mine instead").click()
        expect(bo.get_by_role("heading", name="New question")).to_be_visible()
        history = project("show", 1, "--history")["history"]
        assert [change["annotation"]["question"] for change in history if change["action"] == "edited"] == [
            "Ana's version?",
            "Bo's version?",
        ]

        ana.get_by_role("textbox", name="Question", exact=True).press_sequentially("Half a thou")
        expect(ana.get_by_text("Draft saved")).to_be_visible()
        server.kill()
        bo.get_by_role("textbox", name="Question", exact=True).fill("Typed too late")
        expect(bo.get_by_text("Not saved. The server cannot be reached.")).to_be_visible()
    with Server(*arguments) as server:
        expect(
            start(open_page, server, "annotate", "Ana").get_by_role("textbox", name="Question", exact=True)
        ).to_have_value("Half a thou")
