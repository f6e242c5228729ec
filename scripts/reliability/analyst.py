"""Makes one spreadsheet of an untidy folder of adverts: in one go, a second time, and through a Ctrl-C and a kill."""

import argparse
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from support.adverts import AdvertModel, as_shown, make_adverts, rows_of, table_command


def measured_table(name: str, ads: Path, store: Path, model: AdvertModel) -> bytes:
    asked = len(model.requests)
    with subprocess.Popen(table_command(ads, store, model), stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        table = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 3
    cost = f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB"
    print(f"{name}: {len(rows_of(table))} rows, {len(model.requests) - asked} requests, {cost}", flush=True)
    return table


def stop_after(requests: int, signal_number: int, command: list[str], model: AdvertModel) -> None:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while len(model.requests) < requests:
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal_number)
    assert process.returncode == -signal_number


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--videos", type=int, default=500)
    parser.add_argument("--out", type=Path, help="Keep the spreadsheet in this file")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, AdvertModel() as model:
        folder = Path(name)
        make_adverts(folder / "tenth", arguments.videos // 10)
        measured_table("a tenth", folder / "tenth", folder / "tenth-store", model)

        ads = folder / "ads"
        due = sorted((as_shown(path), status) for path, status in make_adverts(ads, arguments.videos).items())
        model.requests.clear()
        table = measured_table("all", ads, folder / "store", model)
        assert sorted((row["path"], row["status"]) for row in rows_of(table)) == due
        if arguments.out:
            arguments.out.write_bytes(table)
        needed = len(model.requests)
        assert measured_table("again", ads, folder / "store", model) == table and len(model.requests) == needed

        model.requests.clear()
        for share, signal_number in (0.4, signal.SIGINT), (0.8, signal.SIGKILL):
            stop_after(int(share * needed), signal_number, table_command(ads, folder / "stopped", model), model)
        assert measured_table("after Ctrl-C at 40% and a kill at 80%", ads, folder / "stopped", model) == table
        print(f"the same spreadsheet; {len(model.requests) - needed} requests were sent again")


if __name__ == "__main__":
    main()
