"""Checks full precision against transformers, then fast precision against full, on frames of the given videos."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from driver import Chat, Driver, Pixels
from frames import centre_cropped, find_videos, spread_frames, stretched
from quality import LEAST_COSINE, MOST_KL, agreement, cosines, forced_captions

CHAT_MODELS = ["HuggingFaceTB/SmolVLM2-500M-Video-Instruct", "HuggingFaceTB/SmolVLM-256M-Instruct"]
FRAME_MODELS = ["facebook/dinov2-small", "facebook/dinov2-base"]
TEXT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["A desert at sunset.", "", "Zoë pays 1,250 € in 東京", "A long line of cars waits at the lights. " * 12]

Check = tuple[str, str, bool]  # What, the figure, and whether it meets its bound.


def our_name(model: str) -> str:
    return model if Path(model).is_dir() else f"hf:{model}"


def check_chat(full: Driver, model: str, pixels: Pixels, label: str) -> Iterator[Check]:
    processor = transformers.AutoProcessor.from_pretrained(model, do_image_splitting=False)
    reference = transformers.AutoModelForImageTextToText.from_pretrained(model, dtype=torch.float32)
    forced = processor.tokenizer.encode(" The picture shows 3 things, one by one.")
    chats: list[Chat] = [
        {"parts": [0, "Describe this."], "forced": forced},
        {"parts": ["Frame from 00:01:", 0, "\nFrame from 01:20:", 1, "\n\nWhat is Zoë's €12 for?"], "forced": forced},
    ]
    ours = full.chat(our_name(model), pixels[:2], chats)
    prompts, logits = [], []
    for chat in chats:
        content = [{"type": "text", "text": p} if isinstance(p, str) else {"type": "image"} for p in chat["parts"]]
        text = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
        images = [pixels[part] for part in chat["parts"] if not isinstance(part, str)]
        inputs = processor(text=text, images=[images], do_resize=False, return_tensors="pt")
        prompts.append(inputs.input_ids[0].tolist())
        tokens = torch.tensor([prompts[-1] + forced[:-1]])
        logits.append(reference(input_ids=tokens, pixel_values=inputs.pixel_values).logits[0, -len(forced) :].numpy())
    same = prompts == ours.details["prompts"]
    yield f"{label}: token ids", "equal" if same else "differ", same
    difference = np.abs(np.concatenate(logits) - ours.floats).max()
    yield f"{label}: largest difference in logits", f"{difference:.1e}", difference <= 1e-3


def check_frames(full: Driver, model: str, pixels: Pixels) -> Iterator[Check]:
    processor = transformers.AutoImageProcessor.from_pretrained(model)
    inputs = processor(list(pixels), do_resize=False, return_tensors="pt")
    features = transformers.AutoModel.from_pretrained(model)(**inputs).pooler_output.numpy()
    least = cosines(features, full.embed_frames(our_name(model), pixels).floats).min()
    yield f"{model}: least cosine", f"{least:.6f}", least >= 0.9999


def check_texts(full: Driver) -> Iterator[Check]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(TEXT_MODEL)
    model = transformers.AutoModel.from_pretrained(TEXT_MODEL)
    means = [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0).numpy() for text in TEXTS]
    least = cosines(np.stack(means), full.embed_texts(our_name(TEXT_MODEL), TEXTS).floats).min()
    yield f"{TEXT_MODEL}: least cosine", f"{least:.6f}", least >= 0.9999


def save_random_model(folder: str) -> None:
    """A small model with SmolVLM2-2.2B's proportions (heads of 72, patches of 14, a shuffle by 3), in bf16 shards."""
    config = transformers.AutoConfig.from_pretrained(CHAT_MODELS[0]).to_dict()
    small: dict[str, Any] = {"num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.1}
    config["vision_config"] |= small | {
        "hidden_size": 144,
        "intermediate_size": 269,
        "image_size": 384,
        "patch_size": 14,
    }
    config["text_config"] |= small | {"hidden_size": 100, "intermediate_size": 150, "num_key_value_heads": 2}
    torch.manual_seed(0)
    model = transformers.SmolVLMForConditionalGeneration(transformers.SmolVLMConfig(**config | {"scale_factor": 3}))
    model.to(torch.bfloat16).save_pretrained(folder, max_shard_size="5MB")
    processor = transformers.AutoProcessor.from_pretrained(CHAT_MODELS[0], image_seq_len=81)
    processor.image_processor.max_image_size = {"longest_edge": 384}
    processor.image_processor.save_pretrained(folder)
    processor.save_pretrained(folder)


def check_fast(full: Driver, threads: int, large: Pixels, small: Pixels) -> Iterator[Check]:
    chat_model, frame_model = our_name(CHAT_MODELS[0]), our_name(FRAME_MODELS[0])
    chats = forced_captions(full, chat_model, large)
    logits = full.chat(chat_model, large, chats).floats
    features = full.embed_frames(frame_model, small).floats
    for isa, least_top_one in [(None, 0.94), ("AVX2", 0.93)]:
        with Driver(threads, "fast", isa) as fast:
            label = f"fast, {isa or 'this CPU'}"
            found = agreement(logits, fast.chat(chat_model, large, chats).floats)
            good = found.mean_kl <= MOST_KL and found.top_one >= least_top_one and found.tokens >= 1000
            yield f"{label}: captions", str(found), good
            cosine = cosines(features, fast.embed_frames(frame_model, small).floats)
            yield (
                f"{label}: DINOv2",
                f"cosine {cosine.mean():.4f}, least {cosine.min():.4f}",
                cosine.min() >= LEAST_COSINE,
            )


def all_checks(videos: list[Path], threads: int, scratch: str) -> Iterator[Check]:
    frames = spread_frames(videos, 140)
    large, small = stretched(frames[:: len(frames) // 32][:32]), centre_cropped(frames)
    folder = f"{scratch}/random-model"
    with Driver(threads, "full") as full:
        for model in CHAT_MODELS:
            yield from check_chat(full, model, large, model)
        save_random_model(folder)
        yield from check_chat(full, folder, stretched(frames[:2], 384), "random weights, sharded bf16")
        for model in FRAME_MODELS:
            yield from check_frames(full, model, small[:8])
        yield from check_texts(full)
        yield from check_fast(full, threads, large, small)


def report(checks: Iterator[Check]) -> int:
    """Runs them, and gives the exit status."""
    torch.set_grad_enabled(False)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    failures = 0
    for what, figure, good in checks:
        print(f"{'ok' if good else 'FAILED':6} {what}: {figure}", flush=True)
        failures += not good
    return 1 if failures else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    videos = find_videos(parser.parse_args().videos)
    with tempfile.TemporaryDirectory() as scratch:
        # Weights packed at full precision take gigabytes, and are of no use afterwards.
        os.environ["VIDASK_CACHE"] = scratch
        return report(all_checks(videos, len(os.sched_getaffinity(0)), scratch))


if __name__ == "__main__":
    sys.exit(main())
