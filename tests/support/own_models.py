"""Models of a few lines, which do look at what they are given."""

import vidask

COLOURS = {(1, 0, 0): "red circle", (0, 0, 1): "blue square", (1, 1, 0): "yellow triangle"}
# A caption for each second, and nothing else: no model of ours is loaded but the text encoder.
PICTURE_ONLY = {"sampling": "dense", "speech": "off", "screen_text": False}


def shape_in(frame):
    """For the frames of the fixture `scenes`."""
    height, width, _ = frame.shape
    return COLOURS.get(tuple(frame[height // 2, width // 2] // 128), "blank")


def describe(request):
    return f"A {shape_in(request.frames[0])}."


def choose(request):
    """Finds the shape that is asked about among the captions, and gives the letter of its colour."""
    for letter, seen in zip("ABC", COLOURS.values(), strict=True):
        if f"is the {seen.split()[1]}?" in request.prompt and seen in request.prompt:
            return f"Answer: {letter}"
    return "Some shapes."


CAPTIONER = vidask.Model(describe, identity="describe")
LLM = vidask.Model(choose, identity="choose")
