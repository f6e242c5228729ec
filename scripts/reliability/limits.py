"""Gives the program an input past each stated limit, under a memory cap, and times the refusal."""

import sys
import tempfile
from pathlib import Path

from support.past_limits import refusals


def main() -> int:
    misses = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, seconds, fault in refusals(Path(folder)):
            fault = fault or ("slow" if seconds > 1 else "")
            misses += bool(fault)
            print(f"{name:28} {seconds:5.2f} s  {fault}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
