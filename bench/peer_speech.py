"""Transcribes a 16 kHz WAV file with faster-whisper. Usage: peer_speech.py MODEL_FOLDER FILE THREADS BATCH"""

import sys
import wave

import numpy as np


def main() -> None:
    # CTranslate2 imports these for its converters if they are installed, which takes seconds that a user need not pay.
    sys.modules.update(dict.fromkeys(["torch", "transformers"]))  # type: ignore[arg-type]
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    folder, file, threads, batch = sys.argv[1:]
    with wave.open(file) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), np.int16).astype(np.float32) / 32768
    model = WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=int(threads))
    segments, _ = BatchedInferencePipeline(model).transcribe(samples, beam_size=1, batch_size=int(batch))
    print(" ".join(segment.text for segment in segments))


if __name__ == "__main__":
    main()
