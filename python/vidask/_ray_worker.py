"""What runs on each device. Its store is its own, on the node's disk, and holds only the batch in hand."""

import fcntl
import os
import shutil
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from vidask._own_models import ROLES
from vidask._ray_runs import RunFiles, read_runs, write_runs
from vidask._record import Record
from vidask.engine import Engine
from vidask.errors import UsageError, VidaskWarning
from vidask.models import AnyModel

_SCRATCH_PREFIX = "vidask-worker-"


class Setup(NamedTuple):
    folder: str
    """The driver's working folder, from which relative paths start."""
    engine: Mapping[str, Any]
    settings: Mapping[str, Any]
    loaders: Mapping[str, Callable[[], AnyModel]]


class Delivery(NamedTuple):
    value: Any
    warnings: list[str]
    timelines: bytes


class PartEngine(Engine):
    """With the calls that only a scheduler needs."""

    def inputs(self, of_call: str, paths: list[str]) -> list[str]:
        names = self._call(f"inputs_of_{of_call}", Record, {}, paths)["values"]
        return [os.fsdecode(name) for name in names.tobytes().split(b"\0")[:-1]]

    def durations(self, paths: list[str]) -> list[float]:
        return list(map(float, self._call("durations", Record, {}, paths)["values"]))

    def evaluate_part(self, questions: str, videos: list[str], settings: Mapping[str, Any]) -> Record:
        """With no videos, it plans the whole and asks nothing."""
        return self._call("evaluate", Record, settings, questions, videos, not videos)

    def pack(self, paths: list[str], scratch: Path) -> bytes:
        """Empty if nothing is stored about any."""
        with _without_warnings():
            is_any = bool(paths) and self.export_timelines(paths, out=scratch, by_path=True).videos > 0
        return scratch.read_bytes() if is_any else b""

    def unpack(self, timelines: bytes, scratch: Path) -> None:
        if timelines:
            scratch.write_bytes(timelines)
            self.import_timelines(scratch)


@contextmanager
def _without_warnings() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore", category=VidaskWarning):
        yield


def _check_identities(settings: Mapping[str, Any]) -> None:
    for role in ROLES:
        given = settings.get(role)
        for model in given if isinstance(given, list | tuple) else [given]:
            is_name = model is None or isinstance(model, str | os.PathLike)
            if not is_name and getattr(model, "identity", None) is None:
                raise UsageError(f"workers can share {role}'s work only if it is a vidask.Model with an identity")


def _make_scratch() -> Path:
    """A worker that is killed leaves its folder behind, for the next one on the node to delete."""
    for old in Path(tempfile.gettempdir()).glob(f"{_SCRATCH_PREFIX}*/in-use"):
        with suppress(OSError), old.open("r+") as mark:
            fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(old.parent)
    folder = Path(tempfile.mkdtemp(prefix=_SCRATCH_PREFIX))
    # Locked before it has its name, and until the process ends.
    fcntl.flock(os.open(folder / "new", os.O_CREAT | os.O_RDWR, 0o600), fcntl.LOCK_EX)
    (folder / "new").rename(folder / "in-use")
    return folder


class Worker:
    def start(self, setup: Setup, threads: int) -> None:
        with suppress(OSError):
            os.chdir(setup.folder)
        self._settings = {**setup.settings, **{role: load() for role, load in setup.loaders.items()}}
        _check_identities(self._settings)
        self._scratch = _make_scratch()
        self._engine = PartEngine(**{**setup.engine, "store": self._scratch / "store", "threads": threads})

    def stop(self) -> None:
        self._engine.close()
        shutil.rmtree(self._scratch)

    def durations(self, paths: list[str]) -> list[float]:
        return self._engine.durations(paths)

    def index(self, paths: list[str], timelines: bytes) -> Delivery:
        return self._deliver(
            lambda: [dict(v) for v in self._engine.index(paths, **self._settings).videos], paths, timelines
        )

    def complexity(self, paths: list[str], timelines: bytes) -> Delivery:
        """Each video's result comes with its rows of CSV."""

        def measure(path: str) -> tuple[dict[str, Any], str]:
            result = self._engine.complexity(path, **self._settings)
            return dict(result.videos[0]), result.to_csv()

        return self._deliver(lambda: [measure(path) for path in paths], paths, timelines)

    def evaluate(
        self, questions: str, videos: list[str], runs: RunFiles, paths: list[str], timelines: bytes
    ) -> Delivery:
        """Resumes a run that holds only these videos' questions."""

        def answer() -> tuple[dict[str, Any], RunFiles]:
            with tempfile.TemporaryDirectory(dir=self._scratch) as out:
                write_runs(runs, Path(out))
                result = self._engine.evaluate_part(questions, videos, {**self._settings, "out": out})
                return dict(result), read_runs([run["folder"] for run in result["runs"]], Path(out))

        return self._deliver(answer, paths, timelines)

    def _deliver(self, work: Callable[[], Any], paths: list[str], timelines: bytes) -> Delivery:
        """Starts from what the driver's store knows of the videos, so that none of that is computed again."""
        file = self._scratch / "timelines"
        with warnings.catch_warnings(record=True) as told:
            warnings.simplefilter("always", VidaskWarning)
            self._engine.unpack(timelines, file)
            value = work()
        found = self._engine.pack(paths, file)
        if found:
            with _without_warnings():
                self._engine.remove(paths)
        return Delivery(value, [str(warning.message) for warning in told], b"" if found == timelines else found)
