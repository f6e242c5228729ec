"""Run folders as they travel between the driver and its workers, and as the driver adds to them."""

import fcntl
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple, Self

from vidask.errors import DiskError, UsageError

_MANIFEST = "manifest.json"
_ANSWERS = "answers.jsonl"


class Run(NamedTuple):
    manifest: dict[str, Any]
    lines: list[bytes]


# By folder, from that of the sweep: "." for a run alone.
RunFiles = dict[str, Run]


def read_runs(folders: Iterable[str], out: Path) -> RunFiles:
    return {
        str(folder.relative_to(out)): Run(
            json.loads((folder / _MANIFEST).read_bytes()), (folder / _ANSWERS).read_bytes().splitlines(keepends=True)
        )
        for folder in map(Path, folders)
    }


def write_runs(runs: RunFiles, out: Path) -> None:
    for name, run in runs.items():
        (out / name).mkdir(parents=True, exist_ok=True)
        (out / name / _ANSWERS).write_bytes(b"".join(run.lines))
        _write_manifest(run.manifest, out / name)


def _write_manifest(manifest: Mapping[str, Any], folder: Path) -> None:
    draft = folder / f"{_MANIFEST}.tmp"
    draft.write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    draft.replace(folder / _MANIFEST)


class OpenRuns(ExitStack):
    """The driver's runs, which no other process may write meanwhile. A later line stands in for an earlier one."""

    def __init__(self, folders: Iterable[str], out: Path) -> None:
        super().__init__()
        self._folders = list(folders)
        self._out = out
        self._lines: dict[str, dict[str, list[bytes]]] = defaultdict(lambda: defaultdict(list))  # By video and run.
        self._paths: dict[str, set[str]] = defaultdict(set)
        self.seconds_left: dict[str, float] = {}
        """The length of each video that has questions to ask or to judge."""
        self.kept: dict[str, int] = defaultdict(int)

    def __enter__(self) -> Self:
        with ExitStack() as locks:
            for folder in self._folders:
                try:
                    fcntl.flock(locks.enter_context(Path(folder, ".lock").open("a")), fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise DiskError(f"another vidask is writing the run in {folder}") from None
            runs = read_runs(self._folders, self._out)
            self._manifests = {name: run.manifest for name, run in runs.items()}
            for name, run in runs.items():
                for line in run.lines:
                    self._note(name, line)
            self.push(locks.pop_all())
        return self

    def _note(self, name: str, line: bytes) -> None:
        record = json.loads(line)
        video = record["video"]
        self._lines[video][name].append(line)
        self._paths[video].update([record["video_path"]] if record["video_path"] else [])
        self.kept[name] += record["outcome"] not in ("failed", "missing")
        is_unasked = record["outcome"] == "missing" and not record["problem"]
        is_unjudged = "judge" in self._manifests[name]["models"] and not record["options"] and not record["judge_reply"]
        if is_unasked or is_unjudged:
            self.seconds_left[video] = record["duration"]

    def paths_of(self, videos: Iterable[str]) -> list[str]:
        return sorted({path for video in videos for path in self._paths[video]})

    def part(self, videos: list[str]) -> RunFiles:
        return {
            name: Run(manifest | {"seconds": 0}, [line for video in videos for line in self._lines[video][name]])
            for name, manifest in self._manifests.items()
        }

    def failed_part(self, videos: list[str], problem: str) -> RunFiles:
        runs = self.part(videos)
        for run in runs.values():
            unasked = [record for record in map(json.loads, run.lines) if record["outcome"] == "missing"]
            failure = {"outcome": "failed", "problem": problem}
            run.lines[:] = [json.dumps(record | failure).encode() + b"\n" for record in unasked]
        return runs

    def add(self, runs: RunFiles) -> None:
        for name, (made, lines) in runs.items():
            manifest = self._manifests[name]
            for member in ("data", "models", "prompts", "examples"):
                if made[member] != manifest[member]:
                    raise UsageError(
                        f"the workers' {member} differ; each node needs the same files and the same vidask"
                    )
            with (self._out / name / _ANSWERS).open("ab") as answers:
                answers.writelines(lines)
            manifest["seconds"] += made["seconds"]
            changes = manifest["parameter_changes"] + made["parameter_changes"]
            manifest["parameter_changes"] = list(dict.fromkeys(changes))
            _write_manifest(manifest, self._out / name)
