"""The command vidask-ray. Its options are those of the program, from the same tables."""

import argparse
import json
import os
import pkgutil
import signal
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

from vidask import _native
from vidask._keywords import keyword_of
from vidask._runner import Progress
from vidask.errors import Error, UsageError

_CALLS = {"index": "index", "complexity": "complexity", "eval": "evaluate"}
_SECONDS_BETWEEN_LINES = 10


def _add_options(parser: argparse.ArgumentParser, table: str) -> None:
    for name, about, kind, is_list, _, default in _native.tables[table]:
        if name in ("shard", "dry-run"):
            continue
        action: Any = argparse.BooleanOptionalAction if kind == "flag" else "append" if is_list else "store"
        about += f" (default: {default})" if default and kind != "flag" else ""
        parser.add_argument(f"--{name}", dest=keyword_of(name), action=action, help=about.replace("%", "%%"))


def _parser() -> argparse.ArgumentParser:
    program = argparse.ArgumentParser(
        "vidask-ray",
        description="Runs a command of vidask over a Ray cluster. The same command resumes it.",
        epilog="example: vidask-ray index /data/videos --store corpus",
    )
    commands = program.add_subparsers(dest="command", required=True)
    for command, call in _CALLS.items():
        parser = commands.add_parser(command, help=f"As vidask {command}", allow_abbrev=False)
        if command == "eval":
            parser.add_argument("source", metavar="QUESTIONS", help="A benchmark's file or folder, or hf:OWNER/NAME")
        else:
            parser.add_argument("source", metavar="PATH", nargs="+", help="Files, and folders to search")
        parser.add_argument("--address", default="auto", help="Ray's address (default: $RAY_ADDRESS, or this node's)")
        parser.add_argument("--gpus", type=int, default=0, help="GPUs for each worker")
        parser.add_argument(
            "--load",
            action="append",
            default=[],
            metavar="ROLE=MODULE:FUNCTION",
            help="A function that gives each worker its model, as in captioner=my_models:load",
        )
        parser.add_argument("--json", action="store_true", help="Print the whole result")
        _add_options(parser, "engine")
        _add_options(parser, call)
    return program


def _loader(text: str) -> tuple[str, Callable[[], Any]]:
    role, _, name = text.partition("=")
    if ":" not in name:
        raise UsageError(f"--load takes ROLE=MODULE:FUNCTION, not {text!r}")

    def load() -> Any:
        """Imports on the worker alone, which is in the driver's working folder."""
        sys.path.append(os.getcwd())
        try:
            function = pkgutil.resolve_name(name)
        except (ImportError, AttributeError, ValueError) as absent:
            raise UsageError(f"a worker cannot load {name}: {absent}") from None
        return function()

    return role, load


def _say(message: object) -> None:
    """A file's name must not steer the terminal."""
    text = "".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in str(message))
    print(f"vidask: {text}", file=sys.stderr, flush=True)


def _progress_lines() -> Callable[[Progress], None]:
    last = 0.0

    def tell(progress: Progress) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_LINES or progress.done == progress.total:
            last = time.monotonic()
            _say(f"{progress.task}: {progress.done:.0f} of {progress.total:.0f} videos")

    return tell


def _summary(command: str, result: Any) -> tuple[str, int]:
    """With the program's exit status."""
    if command == "eval":
        lines = [f"{run.folder}: {run.questions} questions, {run.unanswered} with no answer\n" for run in result.runs]
        has_failed = all(run.unanswered == run.questions for run in result.runs)
        has_gaps = result.bad_rows or any(run.unanswered for run in result.runs)
        return "".join(lines), 1 if has_failed else 3 if has_gaps else 0
    ok, partial, failed = (sum(v.status == status for v in result.videos) for status in ("ok", "partial", "failed"))
    text = result.to_csv() if command == "complexity" else f"Videos ok: {ok}, partial: {partial}, failed: {failed}\n"
    return text, 1 if not ok + partial else 3 if partial + failed else 0


def _run(given: dict[str, Any]) -> int:
    from vidask.ray import Cluster

    # Ray prints its notices, and whatever the workers print, among the results.
    results, sys.stdout = sys.stdout, sys.stderr
    command, source, as_json = given.pop("command"), given.pop("source"), given.pop("json")
    own = {keyword_of(entry[0]): given.pop(keyword_of(entry[0])) for entry in _native.tables["engine"]}
    cluster = Cluster(given.pop("address"), gpus=given.pop("gpus"), load=dict(map(_loader, given.pop("load"))), **own)
    result = getattr(cluster, _CALLS[command])(source, on_progress=_progress_lines(), **given)
    text, status = _summary(command, result)
    print(json.dumps(result, indent=2) + "\n" if as_json else text, end="", file=results, flush=True)
    return status


def main() -> None:
    given = vars(_parser().parse_args())
    warnings.showwarning = lambda message, *_: _say(message)
    try:
        sys.exit(_run(given))
    except KeyboardInterrupt:
        _say("cancelled; finished work is kept")
        sys.exit(128 + signal.SIGINT)
    except (Error, ConnectionError, ModuleNotFoundError) as failure:
        _say(failure)
        sys.exit(2 if isinstance(failure, UsageError) else 1)


if __name__ == "__main__":
    main()
