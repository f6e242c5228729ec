"""Times 48 questions about one long text, and gives the peak memory.

The model is SmolLM2-135M with its context widened, which spoils its replies but not their cost.
"""

import argparse
import json
import resource
import shutil
import tempfile
from pathlib import Path

import numpy as np
from driver import Driver
from huggingface_hub import snapshot_download


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, nargs="*", default=[3000, 10000, 30000], help="in rising order")
    parser.add_argument("--layers", type=int, default=30, help="fewer are quicker, and in proportion")
    parser.add_argument("--reply", type=int, default=1, help="the tokens of each reply")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    files = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
    source = snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=files)
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(shutil.copytree(source, Path(scratch, "model")))
        changes = {"max_position_embeddings": 32768, "num_hidden_layers": arguments.layers}
        (model / "config.json").write_text(json.dumps(json.loads((model / "config.json").read_text()) | changes))
        with Driver(arguments.threads, cache=scratch) as packing:
            packing.chat(str(model), np.zeros(0, np.uint8), [])
        for tokens, questions in [(tokens, questions) for tokens in arguments.tokens for questions in (1, 48)]:
            text = "The man opens the door and walks into the room. " * (tokens // 11)
            chats = [{"parts": [f"{text}What is number {i}?"], "length": arguments.reply} for i in range(questions)]
            before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
            with Driver(arguments.threads, cache=scratch) as driver:
                seconds = driver.chat(str(model), np.zeros(0, np.uint8), chats).seconds
                peak = driver.peak_megabytes()
            cpu = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
            print(f"{tokens} tokens, {questions} questions: {seconds:.1f} s, {cpu:.1f} CPU s, {peak} MB", flush=True)


if __name__ == "__main__":
    main()
