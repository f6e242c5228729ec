"""One call on a cluster, as the driver sees it. What a worker delivers is stored before anything else is done."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from vidask._ray_pool import MOST_DEATHS, Batch, Pool, longest_first
from vidask._ray_runs import OpenRuns, write_runs
from vidask._ray_worker import Delivery, PartEngine
from vidask._runner import Progress
from vidask.engine import merge
from vidask.errors import Error, UsageError, warn
from vidask.scores import EvalResult

# Seconds of video. A batch is what a death can lose. One of evaluate is longer, since each reads the questions again.
_BATCH_SECONDS = 120
_EVALUATE_BATCH_SECONDS = 600
_HEADERS_IN_BATCH = 200


def crash_text(video: str) -> str:
    return f"{MOST_DEATHS} workers in turn died while working on {video}"


def total_usage(usages: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    by_model: dict[str, list[Mapping[str, Any]]] = {}
    for usage in usages:
        for entry in usage["models"]:
            by_model.setdefault(entry["model"], []).append(entry)
    models = [
        _sum_of(entries) | {"model": name, "adjustments": sorted({note for e in entries for note in e["adjustments"]})}
        for name, entries in sorted(by_model.items())
    ]
    return _sum_of(models) | {"models": models}


def _sum_of(entries: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    total: dict[str, Any] = {
        name: sum(e[name] for e in entries) for name in ("requests", "cached", "failed", "unknown")
    }
    for name in ("prompt_tokens", "reply_tokens"):
        total[name] = sum(entry[name] or 0 for entry in entries) or (None if total["unknown"] else 0)
    return total


class Driver:
    def __init__(
        self, pool: Pool, engine: PartEngine, scratch: Path, on_progress: Callable[[Progress], object]
    ) -> None:
        self._pool = pool
        self._engine = engine
        self._scratch = scratch
        self._file = scratch / "timelines"
        self._on_progress = on_progress
        self._told: set[str] = set()

    def each_video(self, call: str, paths: list[str]) -> dict[str, Any]:
        """Each input's result, in the order that one machine would give. None for one that kills its workers."""
        if url := next((path for path in paths if re.match("https?://", path, re.IGNORECASE)), None):
            raise UsageError(f"a cluster takes files that every node can read, and not a URL: {url}")
        results: dict[str, Any] = dict.fromkeys(self._engine.inputs(call, paths))

        def send(worker: Any, batch: Batch) -> Any:
            return getattr(worker, call).remote(batch, self._engine.pack(batch, self._file))

        task = "Indexing" if call == "index" else "Measuring"
        for batch, values in self._deliveries(task, self._durations(list(results)), _BATCH_SECONDS, send):
            if values is not None:
                results.update(zip(batch, values, strict=True))
        return results

    def evaluate(self, questions: str, out: Path) -> EvalResult:
        plan, folders = self._plan(questions, out)
        usages: list[list[Any]] = [[] for _ in folders]
        with OpenRuns(folders, out) as runs:

            def send(worker: Any, videos: Batch) -> Any:
                paths = runs.paths_of(videos)
                timelines = self._engine.pack(paths, self._file)
                return worker.evaluate.remote(questions, videos, runs.part(videos), paths, timelines)

            for videos, value in self._deliveries("Answering", runs.seconds_left, _EVALUATE_BATCH_SECONDS, send):
                runs.add(runs.failed_part(videos, crash_text(videos[0])) if value is None else value[1])
                for usage, run in zip(usages, value[0]["runs"] if value else [], strict=False):
                    usage.append(run["usage"])

        # This leaves one line for each question, and scores them.
        result = dict(merge(folders, out=out))
        for run, kept, usage in zip(result["runs"], runs.kept.values(), usages, strict=True):
            run.update(kept=kept, usage=total_usage(usage))
        if len(folders) == 1:
            result |= result["runs"][0]
        usage_of_all = total_usage(run["usage"] for run in result["runs"])
        return EvalResult.from_json(result | {"usage": usage_of_all, "bad_rows": plan["bad_rows"]})

    def _plan(self, questions: str, out: Path) -> tuple[dict[str, Any], list[str]]:
        """A worker plans, since only workers have the models. Merging its plan into `out` keeps the answers there."""

        def send(worker: Any, _: Batch) -> Any:
            return worker.evaluate.remote(questions, [], {}, [], b"")

        [(_, delivery)] = self._pool.deal([[questions]], send)
        if delivery is None:
            raise Error(crash_text(questions))
        plan, runs = self._take(delivery)
        write_runs(runs, self._scratch / "plan")
        merge([self._scratch / "plan" / name for name in runs], out=out)
        return plan, [str(out / name) for name in runs]

    def _durations(self, paths: list[str]) -> dict[str, float]:
        batches = (paths[start : start + _HEADERS_IN_BATCH] for start in range(0, len(paths), _HEADERS_IN_BATCH))
        seconds: dict[str, float] = dict.fromkeys(paths, 0)
        done = 0
        for batch, found in self._pool.deal(batches, lambda worker, batch: worker.durations.remote(batch)):
            seconds.update(zip(batch, found or [], strict=False))
            done += len(batch)
            self._on_progress(Progress("Reading lengths", done, len(paths), "items"))
        return seconds

    def _deliveries(
        self, task: str, seconds: Mapping[str, float], batch_seconds: float, send: Callable[[Any, Batch], Any]
    ) -> Iterator[tuple[Batch, Any]]:
        done = 0
        for batch, delivery in self._pool.deal(longest_first(seconds, len(self._pool), batch_seconds), send):
            if delivery is None:
                warn(crash_text(batch[0]))
            yield batch, None if delivery is None else self._take(delivery)
            done += len(batch)
            self._on_progress(Progress(task, done, len(seconds), "items"))

    def _take(self, delivery: Delivery) -> Any:
        self._engine.unpack(delivery.timelines, self._file)
        for message in delivery.warnings:
            if message not in self._told:
                self._told.add(message)
                warn(message)
        return delivery.value
