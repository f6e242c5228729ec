"""The file of timelines as docs/scaling.md lays it out, written apart from the program's own code."""

import io
import struct

import xxhash

SPAN = {"start": "d", "end": "d"}
TRACK = {
    "kind": bytes,
    "recipe": bytes,
    "finished": "?",
    "until": "d",
    "cut_short": "?",
    "origin": bytes,
    "language": bytes,
    "damage": [SPAN],
    "segments": [SPAN | {"text": bytes}],
    "moments": [SPAN | {"frames": ["d"], "opens_shot": "?"}],
    "captions": [{"frames": ["d"], "text": bytes}],
    "vectors": [{"key": bytes, "numbers": ["f"]}],
    "images": [{"time": "d", "bytes": bytes}],
}
VIDEO = {
    "hash": bytes,
    "path": bytes,
    "duration": "d",
    "streams": bytes,
    "files": [{"path": bytes, "stamp": bytes}],
    "tracks": [TRACK],
}


def decode(stream, layout):
    if isinstance(layout, dict):
        return {name: decode(stream, member) for name, member in layout.items()}
    if isinstance(layout, str):
        return struct.unpack("<" + layout, stream.read(struct.calcsize(layout)))[0]
    count = decode(stream, "I")
    return stream.read(count) if layout is bytes else [decode(stream, layout[0]) for _ in range(count)]


def encode(value, layout=VIDEO):
    if isinstance(layout, dict):
        return b"".join(encode(value[name], member) for name, member in layout.items())
    if isinstance(layout, str):
        return struct.pack("<" + layout, value)
    return encode(len(value), "I") + (value if layout is bytes else b"".join(encode(v, layout[0]) for v in value))


def read(path):
    stream = io.BytesIO(path.read_bytes())
    assert stream.readline() == b"vidask timelines 1\n"
    videos = []
    while stream.readline().startswith(b"video "):
        videos.append(decode(stream, VIDEO))
    return videos


def write(path, videos):
    """A video may also be given as its bytes."""
    with path.open("wb") as out:
        out.write(b"vidask timelines 1\n")
        count = 0
        for video in videos:
            body = video if isinstance(video, bytes) else encode(video)
            out.write(f"video {len(body)} {xxhash.xxh3_128_hexdigest(body)}\n".encode() + body)
            count += 1
        out.write(f"end {count}\n".encode())
    return path


def track_of(video, kind):
    return next(track for track in video["tracks"] if track["kind"] == kind.encode())
