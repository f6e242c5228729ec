"""Stills, clips and pieces. No model is loaded."""

import array
import subprocess

import pytest
from support.serving import Server
from support.videos import H264, ffmpeg


def decoded(reply, folder, *options):
    assert reply.status_code == 200, reply.text
    (folder / "got").write_bytes(reply.content)
    return subprocess.check_output(["ffmpeg", "-v", "error", "-i", folder / "got", *options, "-"])


def colours_at_centre(reply, folder):
    pixels = decoded(reply, folder, "-vf", "crop=8:8,scale=1:1", "-pix_fmt", "rgb24", "-f", "rawvideo")
    return {"".join(name for name, value in zip("rgb", pixels[i:]) if value > 127) for i in range(0, len(pixels), 3)}


def test_stills_and_clips_show_their_moment(server, ids, tmp_path):
    base = f"/api/videos/{ids['tape']}"
    assert colours_at_centre(server.http.get(f"{base}/still?at=3.5"), tmp_path) == {"b"}
    clip = server.http.get(f"{base}/clip?start=3.5&end=7")
    assert colours_at_centre(clip, tmp_path) == {"b"}
    assert clip.headers["Content-Disposition"].endswith("%3Cb%3Etape%20%26%20co%5F3.50%2D7.00.mp4")
    server.get(f"{base}/still", 400, at=99)
    server.get(f"{base}/still", 400, at="soon")
    server.get(f"{base}/clip", 413, start=0, end=1000)
    server.get(f"{base}/pieces/picture/3", 404)


def test_pieces_keep_time_and_hold_a_picture_that_ends_early(tmp_path):
    sources = "color=blue:s=64x64:d=3;aevalsrc='between(t,5,5.001)':s=48000:d=10"
    ffmpeg("-filter_complex", sources, *H264, "-c:a", "flac", tmp_path / "click.mkv")
    with Server("serve", tmp_path / "click.mkv", "--store", tmp_path / "store") as server:
        base = f"/api/videos/{server.get('/api/videos')['videos'][0]['id']}"
        assert server.get(f"{base}/media")["type"] is None
        assert colours_at_centre(server.http.get(f"{base}/pieces/picture/2"), tmp_path) == {"b"}
        sound = server.http.get(f"{base}/pieces/sound/1")
    samples = array.array("f", decoded(sound, tmp_path, "-ac", "1", "-f", "f32le"))
    click = next(place for place, sample in enumerate(samples) if sample > 0.3) / 48000
    assert float(sound.headers["Vidask-Offset"]) + click == pytest.approx(5, abs=0.001)
