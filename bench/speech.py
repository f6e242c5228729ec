"""`transcribe` against faster-whisper, as whole commands, on ten minutes of synthetic speech with a known text."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import wave
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import av
import jiwer
import numpy as np
from comparison import Comparison, Side, made_once, medians, run_vidask, timed
from huggingface_hub import hf_hub_download

MODEL = "openai/whisper-base"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
RATE = 16000
SECONDS = 600
PEER_BATCHES = [8, 16]
ALLOWED_EXTRA_ERRORS = 0.01

# No word here has a second usual spelling or is written with digits, so every difference in a transcript is an error.
WORDS = {
    "who": "the captain,my sister,a young doctor,the old farmer,our teacher,the driver,his uncle,a tired student,"
    "the manager,her cousin,the engineer,a stranger,the painter,their lawyer,the baker,a police officer",
    "did": "carried,found,painted,repaired,borrowed,dropped,opened,cleaned,bought,measured,described,noticed,examined",
    "what": "a wooden box,the broken window,a yellow bicycle,the heavy basket,an empty bottle,the small table,"
    "a leather jacket,the silver watch,an expensive camera,the kitchen door,a strange machine,the long ladder",
    "where": "near the river,behind the station,in the garden,at the market,beside the church,under the bridge,"
    "outside the library,across the street,inside the factory,at the airport,in the village,next to the hospital",
    "when": "after breakfast,before the storm,last winter,on Monday morning,during the night,early in the spring,"
    "yesterday afternoon,a week later,at the end of the day,after the meeting",
    "why": "nobody else wanted to help,the weather was getting worse,there was still plenty of time,"
    "the children had already left,it seemed like a good idea,the train was late again,the shop was about to close",
}
PATTERNS = [
    "{when}, {who} {did} {what} {where}.",
    "{who} {did} {what} because {why}.",
    "Although {why}, {who} waited {where}.",
    "Do you know why {who} {did} {what} {when}?",
    "I remember that {who} {did} {what} {where}, and that {why}.",
    "{who} was standing {where} {when}.",
]


def sentences(seed: int) -> Iterator[str]:
    chance = random.Random(seed)
    while True:
        words = {slot: chance.choice(options.split(",")) for slot, options in WORDS.items()}
        sentence = chance.choice(PATTERNS).format(**words)
        yield sentence[0].upper() + sentence[1:]


def make_speech(folder: Path) -> None:
    """Writes speech.wav and text.txt."""
    from piper import PiperVoice

    voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", VOICE + end) for end in ("", ".json")))
    resampler = av.AudioResampler("s16", "mono", RATE)
    pauses = random.Random(1)
    said = []
    folder.mkdir(exist_ok=True)
    with wave.open(str(folder / "speech.wav"), "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        for sentence in sentences(0):
            if sound.tell() >= SECONDS * RATE:
                break
            said.append(sentence)
            pause = np.zeros(int(pauses.uniform(0.15, 0.6) * voice.config.sample_rate), np.int16)
            samples = np.concatenate([*(chunk.audio_int16_array for chunk in voice.synthesize(sentence)), pause])
            frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
            frame.sample_rate = voice.config.sample_rate
            for resampled in resampler.resample(frame):
                sound.writeframes(resampled.to_ndarray().tobytes())
    (folder / "text.txt").write_text("\n".join(said))


def convert_model(folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    converter = TransformersConverter(MODEL, copy_files=["tokenizer.json", "preprocessor_config.json"])
    converter.convert(str(folder), quantization="int8", force=True)


def word_error_rate(truth: str, transcript: str) -> float:
    return float(jiwer.wer(*(" ".join(re.findall(r"[\w']+", text.lower())) for text in (truth, transcript))))


def our_transcript(file: Path, threads: int, isa: str | None) -> str:
    with tempfile.TemporaryDirectory() as store:
        output = run_vidask(["transcribe", file], Path(store), threads, isa)
    return " ".join(segment["text"] for segment in json.loads(output)["segments"])


def peer_transcript(model: Path, file: Path, threads: int, isa: str | None, batch: int) -> str:
    caps = ["CT2_FORCE_CPU_ISA", "MKL_ENABLE_INSTRUCTIONS", "ONEDNN_MAX_CPU_ISA"]
    command = [sys.executable, Path(__file__).with_name("peer_speech.py"), model, file, threads, batch]
    environment = os.environ | (dict.fromkeys(caps, isa) if isa else {})
    return subprocess.check_output(list(map(str, command)), env=environment, text=True)


def compare_transcription(work: Path, threads: int, isa: str | None, rounds: int) -> Comparison:
    speech = made_once(work / "speech", make_speech)
    model = made_once(work / "whisper-base-int8", convert_model)
    file = speech / "speech.wav"
    commands: dict[str, Callable[[], str]] = {"vidask": partial(our_transcript, file, threads, isa)}
    for batch in PEER_BATCHES:
        commands[f"faster-whisper int8, batch {batch}"] = partial(peer_transcript, model, file, threads, isa, batch)

    # This run also packs the weights and warms the page cache.
    truth = (speech / "text.txt").read_text()
    errors = {name: word_error_rate(truth, command()) for name, command in commands.items()}
    seconds = medians({name: partial(timed, command) for name, command in commands.items()}, rounds, warm_up=False)
    ours, *peers = (Side(name, seconds[name], f"word error rate {errors[name]:.2%}") for name in commands)
    ours.meets_bar = errors["vidask"] <= min(errors[peer.name] for peer in peers) + ALLOWED_EXTRA_ERRORS
    return Comparison("`transcribe` on 10 minutes of speech, whole command", ours, peers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="keeps the speech and the converted model between runs")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--isa", choices=["AVX2"])
    parser.add_argument("--rounds", type=int, default=3)
    comparison = compare_transcription(**vars(parser.parse_args()))
    for side in (comparison.ours, *comparison.peers):
        print(f"{side.name}: {side.seconds:.2f} s, {side.quality}")


if __name__ == "__main__":
    main()
