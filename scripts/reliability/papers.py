"""Runs every command of docs/papers.md as it is written, on small made-up data and against loopback servers."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from support.stand_ins import Services, environment, make_downloads

PAGE = Path(__file__).parents[2] / "docs/papers.md"


def commands_of(page: str) -> Iterator[str]:
    """Each shell block, and each command in a table's cell."""
    for block, in_cell in re.findall(r"```sh\n(.*?)```|`((?:ego|ads|vidask) [^`]*)`", page, re.DOTALL):
        yield block or in_cell


def main() -> None:
    with tempfile.TemporaryDirectory() as name, Services() as services:
        folder = Path(name)
        make_downloads(folder)
        commands = list(commands_of(PAGE.read_text().replace("NAME@URL", f"NAME@{services.url}")))
        script = "\n".join(["set -ev", *commands])
        subprocess.run(["bash", "-c", script], cwd=folder, env=environment(folder, services.url), check=True)
        print(f"{len(list(folder.rglob('answers.jsonl')))} runs; every command ended with status 0")


if __name__ == "__main__":
    main()
