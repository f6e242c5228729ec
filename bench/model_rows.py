"""The rows that time one model on frames that are already in memory."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeAlias
from zlib import crc32

import numpy as np
import peer_graphs
import peer_llama
import peer_torch
from checkpoints import DINOV2, SMOLVLM, TOKENIZER_FILES
from comparison import Comparison, Contender, Figure, Setup, Side, made_once, medians, timed
from driver import Chat, Driver, Pixels, Result
from frames import centre_cropped, spread_frames, stretched
from quality import CAPTION_PROMPT, LEAST_COSINE, MOST_KL, Agreement, agreement, cosines, forced_captions

CAPTION_TOKENS = 24

Captioner: TypeAlias = peer_torch.SmolVlm | peer_llama.SmolVlm


def caption(driver: Driver, pixels: Pixels) -> Result:
    chats = [{"parts": [i, CAPTION_PROMPT], "length": CAPTION_TOKENS} for i in range(len(pixels))]
    return driver.chat(SMOLVLM.preset, pixels, chats)


def caption_quality(setup: Setup, fast: Driver, pixels: Pixels) -> tuple[Agreement, list[Chat]]:
    def save_reference(path: Path) -> None:
        with Driver(setup.threads, "full") as full:
            chats = forced_captions(full, SMOLVLM.preset, pixels)
            np.savez(path, chats=np.array(chats), logits=full.chat(SMOLVLM.preset, pixels, chats).floats)

    name = f"captions-{crc32(pixels.tobytes() + CAPTION_PROMPT.encode()):08x}.npz"
    reference = np.load(made_once(setup.work / name, save_reference), allow_pickle=True)
    chats = reference["chats"].tolist()
    return agreement(reference["logits"], fast.chat(SMOLVLM.preset, pixels, chats).floats), chats


def likeness(replies: list[list[int]], reference: list[Chat]) -> str:
    """Shows that a peer computes the same thing."""
    pairs = zip(replies, reference, strict=False)
    same = np.mean([len(os.path.commonprefix([reply, chat["forced"]])) for reply, chat in pairs])
    return f"follows full precision for {same:.0f} of {CAPTION_TOKENS} tokens on average"


def compare_captions(setup: Setup) -> Comparison:
    pixels = stretched(spread_frames(setup.videos, setup.batch))
    sample = pixels[: max(setup.batch // 4, 1)]
    transformers = peer_torch.SmolVlm(SMOLVLM.folder(*TOKENIZER_FILES))
    prompt = transformers.prompt(peer_torch.IMAGE + CAPTION_PROMPT)
    kinds = ["f16", "q8_0", "bf16"] if peer_torch.type_name() == "bf16" else ["f16", "q8_0"]
    llamas: list[Captioner] = [peer_llama.SmolVlm(setup, kind) for kind in kinds]
    engines = [transformers, *llamas]
    replies: dict[str, list[list[int]]] = {}

    def per_frame(engine: Captioner, frames: Pixels) -> float:
        return timed(lambda: replies.update({engine.name: engine.reply(prompt, frames, CAPTION_TOKENS)})) / len(frames)

    with Driver(setup.threads, isa=setup.isa) as fast:
        quality, reference = caption_quality(setup, fast, pixels)
        if caption(fast, pixels[:1]).details["prompts"] != [prompt]:
            raise RuntimeError("the peers' prompt differs from vidask's")
        for engine in engines:
            engine.reply(prompt, pixels[:1], 2)
        seconds = {engine.name: per_frame(engine, sample) for engine in engines}
        notes = [f"On one batch of {len(sample)}: " + ", ".join(f"{k} {v:.2f} s" for k, v in seconds.items())]
        finalists: dict[str, Contender] = {"vidask": lambda: caption(fast, pixels).seconds / len(pixels)}
        for engine in (transformers, min(llamas, key=lambda engine: seconds[engine.name])):
            if seconds[engine.name] <= 1.25 * min(seconds.values()):
                finalists[engine.name] = partial(per_frame, engine, pixels)
        seconds |= medians(finalists, setup.rounds, warm_up=False)

    meets_bar = quality.mean_kl <= MOST_KL and quality.top_one >= (0.93 if setup.isa else 0.94)
    return Comparison(
        f"A caption of {CAPTION_TOKENS} tokens, in a batch of {len(pixels)}",
        Side("vidask", seconds["vidask"], str(quality), meets_bar),
        [Side(name, seconds[name], likeness(replies[name], reference)) for name in replies],
        [*notes, f"Timed on the full batch: {', '.join(finalists)}."],
    )


def dinov2_peers(setup: Setup) -> dict[str, peer_graphs.Embedder]:
    graph, threads, type_name = peer_graphs.exported(setup.work), setup.threads, peer_torch.type_name()
    peers = {
        f"PyTorch {type_name}": peer_torch.Dinov2(DINOV2.folder(), peer_torch.fastest_type()).embed,
        "ONNX Runtime f32": peer_graphs.in_onnx_runtime(graph, threads),
        "ONNX Runtime int8": peer_graphs.in_onnx_runtime(peer_graphs.quantised_for_onnx_runtime(setup.work), threads),
        f"OpenVINO {type_name}": peer_graphs.in_openvino(graph, threads, type_name),
    }
    # Without VNNI, OpenVINO keeps activations in floats, and 8-bit weights only slow it down.
    for group in () if setup.isa else (64, 128):
        weights = peer_graphs.quantised_for_openvino(setup.work)
        peers[f"OpenVINO int8, groups of {group}"] = peer_graphs.in_openvino(weights, threads, type_name, group)
    return peers


def compare_embeddings(setup: Setup) -> Comparison:
    pixels = centre_cropped(spread_frames(setup.videos, 2 * setup.batch))
    with Driver(setup.threads, "full") as full:
        reference = full.embed_frames(DINOV2.preset, pixels).floats

    peers = dinov2_peers(setup)
    with Driver(setup.threads, isa=setup.isa) as fast:
        vectors = {"vidask": fast.embed_frames(DINOV2.preset, pixels).floats}
        vectors |= {name: embed(pixels) for name, embed in peers.items()}
        contenders: dict[str, Contender] = {"vidask": lambda: fast.embed_frames(DINOV2.preset, pixels).seconds}
        contenders |= {name: partial(timed, partial(embed, pixels)) for name, embed in peers.items()}
        seconds = medians(contenders, setup.rounds, warm_up=False)

    def side(name: str) -> Side:
        found = cosines(reference, vectors[name])
        quality = f"cosine least {found.min():.4f}, mean {found.mean():.4f}"
        if setup.isa and name.startswith("ONNX Runtime"):
            return Side(name, seconds[name] / len(pixels), f"{quality}; cannot be capped to {setup.isa}", False)
        return Side(name, seconds[name] / len(pixels), quality, bool(found.min() >= LEAST_COSINE))

    notes = ["OpenVINO gives a quarter of its arithmetic to MLAS, which may ignore the cap."] if setup.isa else []
    return Comparison(f"A DINOv2 frame, among {len(pixels)}", side("vidask"), [side(name) for name in peers], notes)


def measure_scaling(setup: Setup) -> list[Figure]:
    frames = spread_frames(setup.videos, 2 * setup.batch)
    large, small = stretched(frames[: max(setup.batch // 2, 1)]), centre_cropped(frames)

    def speed_up(name: str, run: Callable[[Driver, Pixels], Result], pixels: Pixels) -> Figure:
        with Driver(1, isa=setup.isa) as one, Driver(setup.threads, isa=setup.isa) as many:
            for driver in (one, many):
                run(driver, pixels[:2])
            sides = {"one": lambda: run(one, pixels).seconds, "many": lambda: run(many, pixels).seconds}
            seconds = medians(sides, setup.rounds, warm_up=False)
        return Figure(f"{setup.threads} threads against 1, {name}", f"{seconds['one'] / seconds['many']:.2f}x")

    return [
        speed_up(f"{len(large)} captions", caption, large),
        speed_up(f"{len(small)} DINOv2 frames", lambda driver, part: driver.embed_frames(DINOV2.preset, part), small),
    ]
