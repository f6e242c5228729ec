"""Models that note each request in the folder $NOTES, and that wait or die as the files there tell them."""

import os
import signal
import time
from pathlib import Path

import vidask


def note(name: str, line: object) -> None:
    with Path(os.environ["NOTES"], name).open("a") as notes:
        notes.write(f"{line}\n")


def obey(subject: str) -> None:
    folder = Path(os.environ["NOTES"])
    if (folder / f"die at {subject}").exists():
        os.kill(os.getpid(), signal.SIGKILL)
    if (order := folder / f"wait at {subject}").exists():
        order.unlink()
        note("waiting", f"{os.getpid()} {os.environ['NODE']}")
        time.sleep(600)
    note("requests", subject)
    # Long enough for both workers to get a share.
    time.sleep(0.2)


def caption(request: vidask.Request) -> str:
    shade = round(request.frames[0][0, 0, 0] / 20)
    obey(str(shade))
    return f"A wall of shade {shade}."


def choose(request: vidask.Request) -> str:
    shade = int(request.prompt.partition("Is wall ")[2].split()[0])
    obey(f"question {shade}")
    return "A" if f"shade {shade}." in request.prompt and shade % 3 else "B"


def captioner() -> vidask.Model:
    note("loads", f"{os.environ.get('NODE')} {os.environ.get('CUDA_VISIBLE_DEVICES')}")
    return vidask.Model(caption, identity="shades")


def llm() -> vidask.Model:
    return vidask.Model(choose, identity="chooser")
