"""Runs the examples of the README and docs/ as they are written, on made-up files and against a loopback server."""

import argparse
import json
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from support.benchmarks import make_project, question, write_questions
from support.participants import Person
from support.program import PROGRAM, run
from support.serving import Server
from support.stand_ins import Answer, Services, environment, make_downloads
from support.videos import H264, SHAPES, ffmpeg, make_scenes

ROOT = Path(__file__).parents[2]
# These pages and blocks build, install or measure, or need Ray, PyTorch or lmms-eval, and are left out.
OTHER_PAGES = {"installing", "papers", "performance"}
OTHER_BLOCKS = re.compile(r"run-tests|^bench/|vidask.ray|Cluster|ray-cluster|torch|^lmms-eval", re.MULTILINE)
SERVES = re.compile(r"vidask serve |--invite ")
EGOSCHEMA_ID = "0074f737-11cb-497d-8d07-77c3a8127391"
TYPED = "What colour is the circle?\n"  # For a conversation.
BLIND = "vidask eval q.jsonl --strategy blind --model smolvlm-256m"
# What a page takes its reader to have done already.
EARLIER = {
    "evaluation": "vidask eval subset_anno.json --captions lavila_subset.json --strategy summary --llm openai:x --out RUN",
    "reports": f"{BLIND} --out runs/blind; {BLIND} --with-and-without shuffle-options --out runs/frame-sweep",
    "scoring": f"{BLIND} --out runs/frames32",
    "server": f"{BLIND} --out runs/blind",
    "studies": f"{BLIND} --out runs/blind",
}


class Web(Services):
    def __init__(self, video: Path) -> None:
        self.video = video

    def answer(self, request: BaseHTTPRequestHandler, body: bytes) -> Answer:
        if request.path.endswith(".mp4"):
            return 200, {"Content-Type": "video/mp4"}, self.video.read_bytes()
        return super().answer(request, body)


def copy_file(source: Path, copy: Path) -> None:
    copy.parent.mkdir(exist_ok=True)
    shutil.copy(source, copy)


def make_videos(folder: Path) -> None:
    make_scenes(folder / "ad.mp4")
    make_scenes(folder / "film.mp4", seconds_each=32)
    make_scenes(folder / "lecture.mp4", [("white", "black", "ONE"), ("white", "black", "TWO")])
    speech = ROOT / "tests/speech/train.opus"
    ffmpeg("-i", folder / "ad.mp4", "-i", speech, "-map", "0:v", "-map", "1", *H264, folder / "talk.mp4")
    for copy in ("extra.mp4", "jingle.mp4", "footage/shapes.mp4", "ads/ad.mp4", "gifs/ad.mp4"):
        copy_file(folder / "ad.mp4", folder / copy)
    shutil.rmtree(folder / "videos")
    make_scenes(folder / "videos/spot.mp4", SHAPES * 2, seconds_each=5)


def make_tables(folder: Path) -> None:
    for name in ("q.jsonl", "questions.jsonl"):
        write_questions(folder / name, [question(i, "spot.mp4") for i in range(2)])
    for copy, source in {
        "subset_anno.json": "egoschema/subset_anno.json",
        "val.csv": "nextqa/val.csv",
        "NExT-QA/val.csv": "nextqa/val.csv",
        "test.csv": "nextgqa/test.csv",
        "gsub_test.json": "nextgqa/gsub_test.json",
        "nextqa_allcaps_1fps": "nextqa/llava1.5_fps1.json",
        **{f"{name}/val.csv": "nextgqa/test.csv" for name in ("NExT-GQA", "nextgqa")},
        **{f"{name}/gsub_val.json": "nextgqa/gsub_test.json" for name in ("NExT-GQA", "nextgqa")},
    }.items():
        copy_file(folder / "data" / source, folder / copy)
    captions = json.loads((folder / "data/egoschema/lavila_subset.json").read_text())
    ids = [f"{video}_{number}" for video in (101, 102) for number in range(3)]
    files = {
        "lavila_subset.json": captions | {EGOSCHEMA_ID: captions["clip-0"]},
        "predictions.json": dict.fromkeys(ids, 1),
        "qa.json": dict.fromkeys(ids, 1),
        "spans.json": dict.fromkeys(ids, (1, 3)),
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    write_questions(folder / "samples_videomme.jsonl", [{"id": f"q{i}", "response": "A"} for i in range(6)])
    (folder / "questions.txt").write_text(TYPED)
    (folder / "questions.csv").write_text("name,question\ncircle,What colour is the circle?\n")


def examples_of(page: Path, url: str) -> Iterator[tuple[str, str]]:
    """Each block with its language. Only other machines' names and paths are changed."""
    text = page.read_text().replace("http://gpu-box:8000", url).replace("https://example.org", url)
    text = text.replace("/data/videos", "videos").replace("0.0.0.0", "127.0.0.1")
    for language, block in re.findall(r"^```(sh|python)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if not OTHER_BLOCKS.search(block):
            yield language, block


def start_server(line: str, folder: Path, variables: dict[str, str], servers: ExitStack) -> None:
    """It serves until the next one starts, or the page ends."""
    servers.close()
    server = servers.enter_context(
        subprocess.Popen(["bash", "-c", f"exec {line}"], cwd=folder, env=variables, stdout=subprocess.PIPE, text=True)
    )
    servers.callback(server.send_signal, signal.SIGINT)
    assert server.stdout
    assert any("http://" in printed for printed in server.stdout), f"no link from {line}"


def hold_study(folder: Path) -> None:
    project = make_project(folder / "ads", folder / "videos", [question(1, "spot.mp4", type="finding")])
    with Server("curate", "study", project) as server:
        Person(server, project / "studies/baseline", "p01").do_video()


def run_page(page: Path, folder: Path, variables: dict[str, str], url: str) -> int:
    def execute(*command: str) -> None:
        subprocess.run(command, cwd=folder, env=variables, input=TYPED, text=True, check=True)

    examples = list(examples_of(page, url))
    execute("bash", "-ec", EARLIER.get(page.stem, ""))
    if page.stem == "studies":
        hold_study(folder)
    functions, python = "", "import vidask\n"
    with ExitStack() as servers:
        for language, block in examples:
            if language == "python":
                python += block
                continue
            if SERVES.search(block):
                line, _, block = block.partition("\n")
                start_server(line, folder, variables, servers)
            block = re.sub(r"^vidask .*\$I.*", r"for I in {1..8}; do \g<0>; done", block, flags=re.MULTILINE)
            functions += "".join(re.findall(r"^\w+\(\) \{.*\n", block, re.MULTILINE))
            execute("bash", "-evo", "pipefail", "-c", functions + block)
        execute(sys.executable, "-c", python)
    return len(examples)


def main() -> None:
    pages = {page.stem: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", choices=pages, metavar="PAGE", help="such as README or library")
    names = parser.parse_args().pages or [name for name in pages if name not in OTHER_PAGES]
    run("models", "fetch", "smolvlm-256m", "smollm2-135m", "smollm2-1.7b", "whisper-small")
    failed, count = [], 0
    with tempfile.TemporaryDirectory() as name, Web(Path(name) / "files/talk.mp4") as web:
        files = Path(name) / "files"
        make_downloads(files)
        make_videos(files)
        make_tables(files)
        (files / "vidask").symlink_to(PROGRAM)
        (files / "scripts").symlink_to(ROOT / "scripts")
        variables = environment(Path(name), web.url) | {
            "PYTHONPATH": str(Path(PROGRAM).parents[1] / "python"),
            "SCRATCH": "scratch",
        }
        for page in names:
            print(f"== {page}", flush=True)
            folder = shutil.copytree(files, Path(name) / page, symlinks=True)
            if page in ("curation", "studies"):
                shutil.rmtree(folder / "ads")  # There it names a project.
            try:
                count += run_page(pages[page], folder, variables, web.url)
            except (subprocess.CalledProcessError, AssertionError):
                traceback.print_exc()
                failed.append(page)
    print(f"{count} examples ran")
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
