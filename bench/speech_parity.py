"""Checks Whisper against transformers, and the voice detector against its makers' ONNX model, on a file's sound."""

import argparse
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
import onnxruntime
import torch
import transformers
from driver import PROGRAMS, Floats
from parity import Check, our_name, report
from quality import MOST_KL, agreement
from speech import RATE

MODELS = ["openai/whisper-base", "openai/whisper-tiny", "openai/whisper-tiny.en"]
CHUNK, CONTEXT = 512, 64


def read_sound(path: Path) -> Floats:
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(str(path)) as file:
        parts = [part.to_ndarray()[0] for frame in file.decode(audio=0) for part in resampler.resample(frame)]
    return np.concatenate(parts)


def run_driver(samples: Floats, *arguments: object) -> Floats:
    with tempfile.NamedTemporaryFile() as file:
        samples.tofile(file.name)
        output = subprocess.check_output([PROGRAMS / "speech_driver", file.name, *map(str, arguments)])
    return np.frombuffer(output, np.float32)


def check_detector(samples: Floats) -> Check:
    with zipfile.ZipFile(next((PROGRAMS.parent / "downloads").glob("silero_vad-*.whl"))) as package:
        session = onnxruntime.InferenceSession(package.read("silero_vad/data/silero_vad.onnx"))
    padded, state, expected = np.pad(samples, (CONTEXT, 0)), np.zeros((2, 1, 128), np.float32), []
    for start in range(0, len(samples) - CHUNK + 1, CHUNK):
        inputs = {"input": padded[None, start : start + CONTEXT + CHUNK], "state": state, "sr": np.array(RATE)}
        chance, state = session.run(None, inputs)
        expected.append(chance.item())
    difference = np.abs(run_driver(samples) - expected).max()
    return "voice detector: largest difference in probability", f"{difference:.1e}", difference <= 1e-3


def check_whisper(model: str, samples: Floats, label: str) -> Iterator[Check]:
    reference = transformers.WhisperForConditionalGeneration.from_pretrained(model, dtype=torch.float32)
    extractor = transformers.WhisperFeatureExtractor.from_pretrained(model)
    features = extractor(samples, sampling_rate=RATE, return_tensors="pt").input_features
    encoded = reference.model.encoder(features)
    tokens = [reference.config.decoder_start_token_id]
    while True:
        expected = reference(encoder_outputs=encoded, decoder_input_ids=torch.tensor([tokens])).logits[0].numpy()
        if len(tokens) == 80 or expected[-1].argmax() == reference.config.eos_token_id:
            break
        tokens.append(int(expected[-1].argmax()))
    full, fast = (run_driver(samples, our_name(model), p, *tokens).reshape(len(tokens), -1) for p in ("full", "fast"))
    difference = np.abs(full - expected).max()
    yield f"{label}: largest difference in logits", f"{difference:.1e}", difference <= 1e-3
    found = agreement(full, fast)
    yield f"{label}: fast against full", str(found), found.mean_kl <= MOST_KL


def save_random_model(folder: str) -> None:
    """A small model with large-v3-turbo's traits: 128 bands, one more language, a shallow decoder, half precision."""
    sizes = {"d_model": 96, "encoder_layers": 2, "decoder_layers": 1, "num_mel_bins": 128, "vocab_size": 51866}
    torch.manual_seed(0)
    transformers.WhisperForConditionalGeneration(transformers.WhisperConfig(**sizes)).half().save_pretrained(folder)
    transformers.WhisperFeatureExtractor(feature_size=128).save_pretrained(folder)


def all_checks(samples: Floats) -> Iterator[Check]:
    yield check_detector(samples)
    for model in MODELS:
        yield from check_whisper(model, samples, model)
    yield from check_whisper(MODELS[0], samples[: 5 * RATE + 77], f"{MODELS[0]}, 5 s")
    with tempfile.TemporaryDirectory() as folder:
        save_random_model(folder)
        yield from check_whisper(folder, samples, "random weights, 128 bands")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="holds speech from its start")
    return report(all_checks(read_sound(parser.parse_args().file)[: 120 * RATE]))


if __name__ == "__main__":
    sys.exit(main())
