import subprocess

SHAPES = [("white", "red", "●"), ("white", "blue", "■"), ("black", "yellow", "▲")]
H264 = ["-c:v", "libx264", "-preset", "veryfast", "-pix_fmt", "yuv420p"]


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)


def make_scenes(path, scenes=SHAPES, seconds_each=2, codecs=H264):
    """Each scene is a ground, a colour and some characters. The sound is a tone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    sources = [
        f"color={ground}:s=320x180:r=10:d={seconds_each},drawtext=font=DejaVu Sans:fontcolor={colour}:text={text}:"
        f"fontsize=160:x=(w-tw)/2:y=(h-th)/2[s{i}];"
        for i, (ground, colour, text) in enumerate(scenes)
    ]
    joined = "".join(f"[s{i}]" for i in range(len(scenes))) + f"concat=n={len(scenes)}"
    tone = f"sine=440:d={seconds_each * len(scenes)}"
    ffmpeg("-filter_complex", f"{''.join(sources)}{joined};{tone}", *codecs, f"file:{path}")
    return path
