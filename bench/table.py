"""Times vidask against other engines, and prints the results in Markdown."""

import argparse
import json
import os
import re
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from comparison import Comparison, Figure, Setup, Side
from frames import find_videos

PEERS = Path(__file__).resolve().with_name(".peers")
Row = Comparison | list[Figure]

# The engines read these as they load, so each row's module is imported only when it runs.
AVX2_CAPS = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",  # vidask, PyTorch and OpenVINO
    "OV_CPU_MAX_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "CT2_FORCE_CPU_ISA": "AVX2",
}
ROWS: dict[str, Callable[[Setup], Row]] = {
    "captions": lambda setup: import_module("model_rows").compare_captions(setup),
    "dinov2": lambda setup: import_module("model_rows").compare_embeddings(setup),
    "complexity": lambda setup: import_module("command_rows").compare_complexity(setup),
    "transcribe": lambda setup: import_module("speech").compare_transcription(
        setup.work, setup.threads, setup.isa, setup.rounds
    ),
    "index": lambda setup: import_module("command_rows").compare_index(setup),
    "ask": lambda setup: import_module("command_rows").compare_question(setup),
    "start": lambda setup: import_module("command_rows").measure_start(setup),
    "threads": lambda setup: import_module("model_rows").measure_scaling(setup),
}


def table(*rows: list[str]) -> list[str]:
    return ["| " + " | ".join(row) + " |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])] + [""]


def duration(side: Side) -> str:
    return (
        f"{side.seconds * 1000:.1f} ms" if side.seconds < 0.1 else f"{side.seconds:.{3 if side.seconds < 1 else 2}f} s"
    )


def summary(row: Comparison) -> list[str]:
    rival = row.rival()
    ratio = [rival.name, duration(rival), f"**{rival.seconds / row.ours.seconds:.2f}x**"] if rival else ["none", "", ""]
    return [row.work, duration(row.ours), *ratio, row.ours.quality + ("" if row.ours.meets_bar else " (**too low**)")]


def markdown(rows: list[Row]) -> str:
    comparisons = [row for row in rows if isinstance(row, Comparison)]
    figures = [[figure.name, figure.value] for row in rows if isinstance(row, list) for figure in row]
    lines = []
    if comparisons:
        lines += table(
            ["Work", "vidask", "Fastest peer", "Its time", "Ratio", "Our quality"], *map(summary, comparisons)
        )
    if figures:
        lines += table(["Measure", "vidask"], *figures)
    for row in comparisons:
        peers = [[peer.name, duration(peer), peer.quality, "yes" if peer.meets_bar else "no"] for peer in row.peers]
        lines += [f"### {row.work}", "", *table(["Peer", "Time", "Quality", "Counts"], *peers)]
        lines += [*(f"- {note}" for note in row.notes), ""]
    return "\n".join(lines)


def parse_arguments() -> argparse.Namespace:
    cores = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser("bench/run", description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path, metavar="VIDEO_OR_FOLDER")
    parser.add_argument("--isa", choices=["AVX2"], help="cap every side to this instruction set")
    parser.add_argument("--threads", type=int, default=cores, help="cores for every side (default: %(default)s)")
    parser.add_argument("--only", type=lambda text: text.split(","), default=list(ROWS), help=",".join(ROWS))
    parser.add_argument("--rounds", type=int, default=2, help="timed runs of each side (default: %(default)s)")
    parser.add_argument("--batch", type=int, default=32, help="captions at a time (default: %(default)s)")
    arguments = parser.parse_args()
    if missing := [path for path in arguments.videos if not path.exists()]:
        parser.error(f"{missing[0]} does not exist")
    arguments.videos = [video.absolute() for video in find_videos(arguments.videos)]
    if not arguments.videos:
        parser.error("no videos were found")
    if unknown := set(arguments.only) - set(ROWS):
        parser.error(f"there is no row {unknown.pop()!r}; the rows are {', '.join(ROWS)}")
    if min(arguments.rounds, arguments.batch) < 1 or not 1 <= arguments.threads <= cores:
        parser.error(f"--rounds and --batch must be at least 1, and --threads from 1 to {cores}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    isa, threads = arguments.isa, arguments.threads
    for name in AVX2_CAPS:
        os.environ.pop(name, None)
    os.environ.update((AVX2_CAPS if isa else {}) | {"OMP_NUM_THREADS": str(threads)})
    # No side gets more cores by decoding on extra threads.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    results = PEERS / "results" / f"{isa or 'native'}-{threads}"
    results.mkdir(parents=True, exist_ok=True)

    rows, failed = [], []
    for name in arguments.only:
        start = time.monotonic()
        with tempfile.TemporaryDirectory(dir=PEERS) as scratch:
            setup = Setup(
                arguments.videos, threads, isa, arguments.rounds, arguments.batch, PEERS / "work", Path(scratch)
            )
            try:
                rows.append(ROWS[name](setup))
            except Exception:  # noqa: BLE001 - The other rows are still worth having.
                traceback.print_exc()
                failed.append(name)
                continue
        saved = json.dumps(rows[-1], default=asdict)
        (results / f"{name}.json").write_text(saved + "\n")
        print(f"{name} took {time.monotonic() - start:.0f} s: {saved}", file=sys.stderr)

    cpu = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [os.uname().machine]
    print(f"{cpu[0]}, {isa or 'all its'} instructions; threads: {threads}; rounds: {arguments.rounds}\n")
    print(markdown(rows))
    print(f"The rows are saved in {results}." + (f" Failed: {', '.join(failed)}." if failed else ""), file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
