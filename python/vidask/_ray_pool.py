"""Keeps one actor on each device of a cluster, and deals batches of videos to them."""

import logging
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from vidask._ray_worker import Setup, Worker
from vidask.errors import Error, UsageError, warn

# Past this many deaths in a row, the video or the device is taken to be the cause.
MOST_DEATHS = 3
_SECONDS_BETWEEN_LOOKS = 2
_SECONDS_OF_PATIENCE = 60
_SECONDS_TO_STOP = 10

Batch = list[str]


class Device(NamedTuple):
    node: str
    place: int
    cpus: int
    gpus: int


def devices_of(nodes: Iterable[Mapping[str, Any]], gpus: int, threads: int) -> Iterator[Device]:
    """`nodes` are as ray.nodes() gives them. `gpus` and `threads` are for each worker; 0 threads shares the CPUs out."""
    for node in nodes:
        node_cpus, node_gpus = (int(node["Resources"].get(name, 0)) for name in ("CPU", "GPU"))
        if not node["Alive"] or not node_cpus:
            continue
        count = node_gpus // gpus if gpus else node_cpus if threads else 1
        count = min(count, max(node_cpus // (threads or 1), 1))
        for place in range(count):
            yield Device(node["NodeID"], place, min(threads or node_cpus, node_cpus // count), gpus)


def longest_first(seconds: Mapping[str, float], workers: int, most_seconds: float) -> list[Batch]:
    """Short videos share a batch, which keeps a model busy, as far as each worker still gets several batches."""
    lengths = {video: max(length, 1) for video, length in seconds.items()}
    limit = min(most_seconds, sum(lengths.values()) / (4 * workers))
    batches: list[Batch] = []
    room = 0.0
    for video in sorted(lengths, key=lengths.__getitem__, reverse=True):
        if lengths[video] > room:
            batches.append([])
            room = limit
        batches[-1].append(video)
        room -= lengths[video]
    return batches


@dataclass
class _Hand:
    actor: Any
    is_ready: bool = False
    batch: Batch = field(default_factory=list)


class Pool:
    """Ray's own restarts and retries are off: the dealing must know of each death, to find a video that causes them."""

    def __init__(self, setup: Setup, gpus: int, threads: int) -> None:
        self._setup = ray.put(setup)
        self._shape = gpus, threads
        self._hands: dict[Device, _Hand] = {}
        self._calls: dict[Any, Device] = {}
        self._idle: deque[Device] = deque()
        self._failed_starts: Counter[Device] = Counter()
        self._looked_at = self._worked_at = time.monotonic()
        self._hire()
        if not self._hands:
            raise UsageError(f"no node of the Ray cluster has {f'a CPU and {gpus} GPU' if gpus else 'a CPU'} to offer")

    def __len__(self) -> int:
        return max(len(self._hands), 1)

    def close(self) -> None:
        """Idle workers get a moment to delete their scratch folders."""
        if stops := [self._hands[device].actor.stop.remote() for device in self._idle]:
            ray.wait(stops, num_returns=len(stops), timeout=_SECONDS_TO_STOP)
        for hand in self._hands.values():
            ray.kill(hand.actor)

    def deal(self, batches: Iterable[Batch], send: Callable[[Any, Batch], Any]) -> Iterator[tuple[Batch, Any]]:
        """Gives each video once, in a batch with its reply. The reply is None for one that keeps killing its worker.

        `send` calls a method of the actor that it is given.
        """
        waiting = deque(batches)
        deaths: Counter[tuple[str, ...]] = Counter()
        done: list[tuple[Batch, Any]] = []
        while True:
            # First, so that no worker waits while the caller stores a reply.
            while waiting and self._idle:
                device = self._idle.popleft()
                hand = self._hands[device]
                hand.batch = waiting.popleft()
                self._calls[send(hand.actor, hand.batch)] = device
            while done:
                yield done.pop()
            if not waiting and not any(hand.batch for hand in self._hands.values()):
                return
            batch, reply = self._next_reply()
            if not batch:
                continue
            if reply is None:
                deaths[tuple(batch)] += 1
            if reply is not None or deaths[tuple(batch)] == MOST_DEATHS:
                done.append((batch, reply))
            else:
                waiting.extendleft([video] for video in reversed(batch))

    def _next_reply(self) -> tuple[Batch, Any]:
        """The batch is empty if none has ended, and the reply is None if its worker died."""
        self._look_around()
        if not self._calls:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            return [], None
        ended, _ = ray.wait(list(self._calls), timeout=_SECONDS_BETWEEN_LOOKS)
        if not ended:
            return [], None
        device = self._calls.pop(ended[0])
        hand = self._hands[device]
        batch, hand.batch = hand.batch, []
        try:
            reply = ray.get(ended[0])
        except RayTaskError as failure:
            if isinstance(failure.cause, Error):
                raise failure.cause from None
            raise
        except RayError as death:
            self._dismiss(device, death)
            return batch, None
        hand.is_ready = True
        self._failed_starts.pop(device, None)
        self._idle.append(device)
        return batch, reply

    def _dismiss(self, device: Device, death: RayError) -> None:
        hand = self._hands.pop(device)
        # One that could not be reached may still be alive.
        ray.kill(hand.actor)
        self._failed_starts[device] += not hand.is_ready
        is_retired = self._failed_starts[device] == MOST_DEATHS
        what = "cannot start, and is given up" if is_retired else "died, and its work is dealt again"
        warn(f"a worker on node {device.node[:8]} {what}: {' '.join(str(death).split())}")
        self._hire()
        if is_retired and not self._hands:
            raise Error("no worker can start; each node needs the same vidask, and memory for the models")

    def _look_around(self) -> None:
        """Nodes may join while the work goes on."""
        now = time.monotonic()
        if now - self._looked_at > _SECONDS_BETWEEN_LOOKS:
            self._looked_at = now
            self._hire()
        if any(hand.is_ready for hand in self._hands.values()):
            self._worked_at = now
        elif now - self._worked_at > _SECONDS_OF_PATIENCE:
            self._worked_at = now
            logging.getLogger("vidask").warning("vidask: waiting for a node that is free and has loaded its models")

    def _hire(self) -> None:
        for device in devices_of(ray.nodes(), *self._shape):
            if device in self._hands or self._failed_starts[device] >= MOST_DEATHS:
                continue
            place = NodeAffinitySchedulingStrategy(device.node, soft=False)
            actor = _RemoteWorker.options(
                num_cpus=device.cpus, num_gpus=device.gpus, scheduling_strategy=place
            ).remote()
            self._hands[device] = _Hand(actor)
            self._calls[actor.start.remote(self._setup, device.cpus)] = device


_RemoteWorker: Any = ray.remote(Worker)
