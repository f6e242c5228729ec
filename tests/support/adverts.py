"""A folder of adverts as an analyst is handed it: nested, oddly named and partly broken."""

import csv
import io
import os
import shutil
import subprocess
import unicodedata

from support.loopback import CountingModel
from support.program import PROGRAM
from support.videos import H264, ffmpeg

ODD_NAMES = [
    "=SUM(1,1).mp4",
    '-30% "off", today; it\'s [new].MP4',
    "two\nlines.Mov",
    "Café 東京 🎬.mp4",
    unicodedata.normalize("NFD", "Café 東京 🎬.mp4"),
    os.fsdecode(b"Caf\xe9 in Latin-1.mp4"),
    os.fsdecode(b"Caf\xe8 in Latin-1.mp4"),
    "long " * 50 + "x.mp4",
]


class AdvertModel(CountingModel):
    @staticmethod
    def reply(prompt, number):
        if "Answer: the letter" in prompt:
            return "Moments: 1\nAnswer: A"
        if "Moments:" in prompt:
            return f'Moments: 1\nAnswer: =Crème "{number}", brûlée'
        return CountingModel.reply(prompt, number)


def make_adverts(folder, count):
    """`count` distinct videos of two shots, and what comes with them. Gives the status of each row that is due."""
    folder.mkdir(parents=True)
    pattern = f"color=gray:s=16x10:r=1:d={2 * count},noise=c0s=100:c0f=t+u,scale=160:100,fps=8"
    cutting = ["-g", 16, "-sc_threshold", 0, "-f", "segment", "-segment_time", 2, "-reset_timestamps", 1]
    ffmpeg("-filter_complex", pattern, *H264, "-bf", 0, *cutting, folder / "%05d.mp4")
    statuses = {}
    for i, video in enumerate(sorted(folder.iterdir())):
        place = folder / ODD_NAMES[i] if i < len(ODD_NAMES) else folder / f"Brand {i % 7}/Q{i % 4}, final/{video.name}"
        place.parent.mkdir(parents=True, exist_ok=True)
        statuses[video.rename(place)] = "ok"
    first = folder / ODD_NAMES[0]
    statuses[shutil.copy(first, folder / "copy.mp4")] = "ok"
    statuses |= _make_broken(folder / "broken", first)
    _make_clutter(folder, first)
    return statuses


def _make_broken(folder, video):
    folder.mkdir()
    (folder / "empty.mp4").touch()
    (folder / "text.mp4").write_text("<html>Please sign in</html>\n")
    (folder / "no index.mp4").write_bytes(video.read_bytes()[:2000])
    (folder / "gone.mp4").symlink_to("nowhere.mp4")
    (folder / "itself.mp4").symlink_to("itself.mp4")
    shutil.copy(video, folder / "forbidden.mp4").chmod(0)
    (folder / "locked").mkdir(0)
    ffmpeg("-f", "lavfi", "-i", "anullsrc=d=1", folder / "radio.mp4")
    statuses = dict.fromkeys(folder.iterdir(), "failed")
    ffmpeg("-i", video, "-c", "copy", "-movflags", "faststart", cut := folder / "cut.mp4")
    os.truncate(cut, cut.stat().st_size * 3 // 4)
    return statuses | {cut: "partial"}


def _make_clutter(folder, video):
    for name in ("._copy.mp4", ".DS_Store", "brief.pdf", "logo.PNG", "banner.png", "jingle.mp3", "README"):
        (folder / name).write_bytes(b"\0\5\26\7")
    (folder / "copy.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nBuy it.\n")
    (folder / "broken/up").symlink_to("..")
    (folder / "A shortcut").symlink_to("broken")
    (folder / "A shortcut.mp4").symlink_to("copy.mp4")


def table_command(folder, store, model):
    # Without these, root would read the forbidden files.
    unprivileged = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    arguments = ["table", folder, "--questions", "ads", "--store", store, "--threads", 1, *model.options()]
    return [*unprivileged, PROGRAM, *map(str, arguments)]


def make_table(folder, store, model):
    done = subprocess.run(table_command(folder, store, model), capture_output=True, check=False)
    assert done.returncode == 3, done.stderr
    return done


def rows_of(table):
    """Read as Excel does on a Western Windows: as UTF-8 only after a byte order mark."""
    text = table.decode("utf-8-sig" if table.startswith(b"\xef\xbb\xbf") else "cp1252")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def as_shown(path):
    return os.fsencode(path).decode(errors="backslashreplace")
