"""Takes the README's screenshots, of made-up adverts that it draws first.

    build/test-tools/bin/python scripts/take_screenshots.py build/release/bin/vidask

Needs chromium, ffmpeg and the font Noto Color Emoji. The captions and answers in them are the default model's own.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

IMAGES = Path(__file__).parent.parent / "docs" / "images"
# Each scene: its seconds, two colours, a picture, the words on screen and the words said.
Scene = tuple[float, str, str, str, str, str]
ADVERTS: dict[str, list[Scene]] = {
    "drinks/morning coffee": [
        (3, "#1b1f4b", "#4a3f91", "🌙", "", "Long night?"),
        (2, "#34407a", "#e98a6b", "⏰", "6:00", ""),
        (3, "#f6a25c", "#ffe29a", "🐓", "", "The day will not wait."),
        (4, "#7a4426", "#d99a5b", "☕", "FRESH EVERY MORNING", "We roast our beans before dawn."),
        (2, "#f3c77b", "#fff3d6", "🥐", "", ""),
        (3, "#57b6e8", "#d8f3ff", "🚲", "", "And we bring them to your door."),
        (2, "#62b36b", "#e2f7c9", "🏡", "", ""),
        (3, "#f08a4b", "#ffd9a8", "🐕", "", "Someone is always glad to see us."),
        (4, "#2b160c", "#7a4426", "☕", "FIRST BAG FREE", "Try your first bag for free."),
    ],
    "travel/island": [(4, "#0aa5c9", "#b9f3f0", "🏝️", "GET AWAY", ""), (2, "#3a7bd5", "#cfe8ff", "✈️", "", "")],
    "food/pizza night": [(3, "#c62f2f", "#ffb65c", "🍕", "HOT IN 20", ""), (1, "#222", "#666", "🛵", "", "")],
    "sport/trail shoe": [(2, "#274d3d", "#9ad29a", "⛰️", "", ""), (3, "#5b3cc4", "#e3a6ff", "👟", "RUN FURTHER", "")],
}


def draw_advert(page: Page, scenes: list[Scene], video: Path) -> None:
    video.parent.mkdir(parents=True, exist_ok=True)
    inputs, filters, cues, start = [], "", "WEBVTT\n\n", 0.0
    for i, (seconds, top, bottom, picture, written, said) in enumerate(scenes):
        page.set_content(
            f'<body style="margin:0;height:100vh;padding-bottom:90px;box-sizing:border-box;display:grid;place-content:center;text-align:center;color:white;'
            f'background:linear-gradient({top},{bottom});font:800 64px sans-serif;text-shadow:0 4px 18px #0005">'
            f'<div style="font-size:200px;font-weight:400">{picture}</div>{written}'
        )
        page.screenshot(path=video.with_suffix(f".{i}.png"))
        inputs += ["-i", str(video.with_suffix(f".{i}.png"))]
        filters += f"[{i}]zoompan=z=1+on/900:x=iw/2-iw/zoom/2:y=ih/2-ih/zoom/2:d={seconds * 25}:s=1280x560[s{i}];"
        cues += f"00:{start:06.3f} --> 00:{start + seconds:06.3f}\n{said}\n\n" if said else ""
        start += seconds
    filters += "".join(f"[s{i}]" for i in range(len(scenes))) + f"concat={len(scenes)},format=yuv420p"
    subprocess.run(["ffmpeg", "-v", "error", *inputs, "-filter_complex", filters, str(video)], check=True)
    if "-->" in cues:
        video.with_suffix(".vtt").write_text(cues)


def save(page: Page, name: str) -> None:
    page.wait_for_function(
        "() => [...document.images].every((i) => i.complete || i.getBoundingClientRect().left > innerWidth)"
    )
    page.wait_for_timeout(1500)
    page.screenshot(path=IMAGES / f"{name}.jpg", quality=88)


def ask(page: Page) -> None:
    page.get_by_role("button", name="Index 4 videos").click()
    page.get_by_role("link", name="trail shoe").get_by_text("complexity").wait_for()
    page.get_by_role("link", name="morning coffee").click()
    questions = ["What is being advertised?", "Which animal comes after the house?", "What is offered at the end?"]
    for count, question in enumerate(questions):
        page.get_by_label("Question").fill(question)
        page.keyboard.press("Enter")
        page.get_by_role("list", name="Evidence").nth(count).wait_for(state="attached")
    page.get_by_role("button", name="Shot 4,").click()
    page.evaluate("document.querySelector('.log').scrollTop = 0")
    save(page, "asking")


def annotate(page: Page) -> None:
    page.locator("main input").fill("example")
    page.keyboard.press("Enter")
    written = [
        ("Which animal crows?", "A rooster", "A dog", "Finding", 5, 8),
        ("How does the coffee reach its buyer?", "By bicycle", "The buyer fetches it", "Reasoning", 14, 17),
    ]
    for question, answer, confusing, kind, start, end in written:
        for name, text in [("question", question), ("answer", answer), ("confusing", confusing)]:
            page.locator(f"[name={name}]").fill(text)
        page.get_by_role("radiogroup").get_by_text(kind).click()
        for key, time in [("o", end), ("i", start)]:
            page.evaluate(f"document.querySelector('video').currentTime = {time}; document.activeElement.blur()")
            page.keyboard.press(key)
        if kind == "Finding":
            page.get_by_role("button", name="Add question").click()
            page.get_by_role("heading", name="1 question").wait_for()
    page.locator("[name=steps]").fill("What is shown after the croissant?\nWhat does the voice say then?")
    save(page, "annotating")


def take_all(browser: Browser, program: str, folder: Path) -> None:
    canvas = browser.new_page(viewport={"width": 1280, "height": 560})
    for name, scenes in ADVERTS.items():
        draw_advert(canvas, scenes, folder / "ads" / f"{name}.mp4")
    project, store = str(folder / "adverts"), ["--store", str(folder / "store")]
    subprocess.run([program, "curate", "collect", project, str(folder / "ads" / "drinks"), *store], check=True)
    subprocess.run([program, "curate", "keep", project, "morning coffee.mp4", *store], check=True)

    command = [program, "serve", str(folder / "ads"), "--project", project, "--port", "0", "--json", *store]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            link = json.loads(server.stdout.readline())["link"]
            page = browser.new_page(viewport={"width": 1360, "height": 980})
            page.set_default_timeout(600_000)
            page.goto(link)
            ask(page)
            page.emulate_media(color_scheme="dark")
            page.set_viewport_size({"width": 1360, "height": 870})
            page.goto(f"{link}#/curate/annotate")
            annotate(page)
        finally:
            server.terminate()


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        take_all(playwright.chromium.launch(executable_path=shutil.which("chromium")), sys.argv[1], Path(scratch))
