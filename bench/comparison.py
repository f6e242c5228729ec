"""One row of the table, and how its sides are timed."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from driver import PROGRAMS

# Does its work once, and returns the seconds that count.
Contender = Callable[[], float]


@dataclass
class Setup:
    videos: list[Path]
    threads: int
    isa: str | None
    rounds: int
    batch: int
    work: Path  # Kept between runs.
    scratch: Path  # Empty at the start of a run.


@dataclass
class Side:
    name: str
    seconds: float
    quality: str = ""
    meets_bar: bool = True


@dataclass
class Comparison:
    work: str
    ours: Side
    peers: list[Side]
    notes: list[str] = field(default_factory=list)

    def rival(self) -> Side | None:
        """The fastest peer that meets the quality bar."""
        return min((peer for peer in self.peers if peer.meets_bar), key=lambda peer: peer.seconds, default=None)


@dataclass
class Figure:
    """A measure of vidask alone."""

    name: str
    value: str


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(contenders: Mapping[str, Contender], rounds: int, warm_up: bool = True) -> dict[str, float]:
    """The contenders take turns, so that a slow spell of the machine falls on all of them."""
    if warm_up:
        for contender in contenders.values():
            contender()
    results = [{name: contender() for name, contender in contenders.items()} for _ in range(rounds)]
    return {name: statistics.median(result[name] for result in results) for name in contenders}


def run_vidask(
    arguments: Sequence[object], store: Path, threads: int, isa: str | None, wrapper: Sequence[object] = ()
) -> str:
    """Runs a command of the built program with --json, and returns what it printed."""
    command = [*wrapper, PROGRAMS / "vidask", *arguments, "--json", "--store", store, "--threads", threads]
    environment = os.environ | ({"ONEDNN_MAX_CPU_ISA": isa} if isa else {})
    result = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise RuntimeError(f"vidask {arguments[0]} failed: {result.stderr}")
    return result.stdout


def made_once(path: Path, make: Callable[[Path], object]) -> Path:
    """An interrupted `make` leaves nothing at `path`."""
    if not path.exists():
        unfinished = path.with_name(f"unfinished-{path.name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        make(unfinished)
        unfinished.rename(path)
    return path
