"""`index`, `complexity` and `evaluate` over a Ray cluster. Needs the extra: pip install "vidask[ray]".

>>> from vidask.ray import Cluster
>>> Cluster(store="corpus").index("/data/videos")
"""

import csv
import io
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Unpack

try:
    import ray
except ModuleNotFoundError as absent:
    raise ModuleNotFoundError('vidask.ray needs Ray: pip install "vidask[ray]"', name="ray") from absent

from vidask import options as keywords
from vidask._keywords import texts_of, whole_text
from vidask._own_models import ROLES
from vidask._ray_driver import Driver, crash_text, total_usage
from vidask._ray_pool import Pool
from vidask._ray_worker import PartEngine, Setup
from vidask.engine import Paths, _paths
from vidask.errors import UsageError
from vidask.models import AnyModel
from vidask.options import StrPath
from vidask.results import ComplexityResult, IndexResult
from vidask.scores import EvalResult

__all__ = ["Cluster"]

_BYTE_ORDER_MARK = "\ufeff"


class Cluster:
    """Deals the videos to one worker on each node, longest first, and keeps their results in the store here.

    Every node must see the videos at the same paths. A call that was stopped resumes when it is made again.

    `address` is Ray's, and is used unless ray.init() has been called. With `gpus`, each worker gets that many, and a
    node runs as many workers as its GPUs allow. `threads` likewise splits a node's CPUs. `load` maps a keyword such as
    "captioner" to a function that each worker calls once for its model.
    """

    def __init__(
        self,
        address: str = "auto",
        *,
        gpus: int = 0,
        load: Mapping[str, Callable[[], AnyModel]] | None = None,
        **settings: Unpack[keywords.EngineOptions],
    ) -> None:
        self._address = address
        self._gpus = gpus
        self._loaders = dict(load or {})
        self._options = settings
        if not isinstance(gpus, int) or gpus < 0:
            raise UsageError(f"gpus takes a whole number from 0, not {gpus!r}")
        if unknown := self._loaders.keys() - set(ROLES):
            raise UsageError(f"load takes {', '.join(ROLES)}, not {min(unknown)!r}")

    def index(self, paths: Paths, **settings: Unpack[keywords.IndexOptions]) -> IndexResult:
        """As Engine.index."""
        with self._driver("index", settings) as driver:
            found = driver.each_video("index", _paths(paths))
        nothing: dict[str, Any] = {
            "duration": 0,
            "captions": 0,
            "speech_segments": 0,
            "screen_texts": 0,
            "unseen": None,
        }
        nothing |= {"usage": total_usage([]), "timings": {}}
        videos = [video or _crashed(path) | nothing for path, video in found.items()]
        usage = total_usage(video["usage"] for video in videos)
        return IndexResult.from_json({"videos": videos, "usage": usage, "dry_run": False})

    def complexity(self, paths: Paths, **settings: Unpack[keywords.ComplexityOptions]) -> ComplexityResult:
        """As Engine.complexity."""
        with self._driver("complexity", settings) as driver:
            found = driver.each_video("complexity", _paths(paths))
        nothing: dict[str, Any] = {
            "frames": 0,
            "window": None,
            "complexity_duration": None,
            "complexity": None,
            "windows": [],
        }
        videos = [measured[0] if measured else _crashed(path) | nothing for path, measured in found.items()]
        result = ComplexityResult.from_json({"videos": videos})
        tables = [measured[1].partition("\n") if measured else _crashed_rows(path) for path, measured in found.items()]
        header = next((names + end for names, end, _ in tables if names), "")
        text = header.removeprefix(_BYTE_ORDER_MARK) + "".join(rows for _, _, rows in tables)
        result._forms = {"csv": text if text.isascii() else _BYTE_ORDER_MARK + text}
        return result

    def evaluate(self, questions: StrPath, **settings: Unpack[keywords.EvaluateOptions]) -> EvalResult:
        """As Engine.evaluate. Answers reach `out` as they come, and the videos' timelines reach the store."""
        if not (out := settings.get("out")):
            raise UsageError("`out` is needed: the folder to keep the run in")
        with self._driver("evaluate", settings) as driver:
            return driver.evaluate(whole_text(questions), Path(whole_text(out)))

    @contextmanager
    def _driver(self, call: str, given: Mapping[str, Any]) -> Iterator[Driver]:
        settings = dict(given)
        on_progress = settings.pop("on_progress", None) or (lambda _: None)
        for name in ("shard", "dry_run"):
            if settings.get(name):
                raise UsageError(f"`{name}` is for one machine, and not for a cluster")
        if both := [role for role in self._loaders if settings.get(role) is not None]:
            raise UsageError(f"`{both[0]}` is given both as a keyword and in `load`")
        # A mistyped keyword is told before any worker starts.
        texts_of(call, {**settings, **dict.fromkeys([*self._loaders, *(settings.keys() & set(ROLES))])})
        setup = Setup(os.getcwd(), self._options, settings, self._loaders)
        with PartEngine(**self._options) as engine, tempfile.TemporaryDirectory(prefix="vidask-") as scratch:
            if not ray.is_initialized():
                ray.init(self._address)
            with closing(Pool(setup, self._gpus, int(self._options.get("threads") or 0))) as pool:
                yield Driver(pool, engine, Path(scratch), on_progress)


def _crashed(path: str) -> dict[str, Any]:
    return {"path": path, "status": "failed", "problem": crash_text(path), "missing": []}


def _crashed_rows(path: str) -> tuple[str, str, str]:
    """No spreadsheet takes an absolute path for a formula."""
    row = io.StringIO()
    csv.writer(row).writerow([os.path.abspath(path), "failed", "", "", "", ""])
    return "", "", row.getvalue()
