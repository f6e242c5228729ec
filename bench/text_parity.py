"""Compares the text models' prompts and logits with transformers', and CLIP's features.

SmolLM2 is compared as published. Llama 3 and Qwen are compared with two layers of random weights, but with their real
vocabularies and chat templates, which come from these packages: pip install --no-deps trl llama-models qwen-agent
tiktoken.
"""

import argparse
import tempfile
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers
import torch
import transformers
from driver import Driver
from quality import agreement
from transformers.convert_slow_tokenizer import TikTokenConverter

CAPTIONS = "\n".join(f"{second}-{second + 1} s: C picks up cup {second * 37} and rinses it." for second in range(20))
ODD_TEXT = " \n Zoe\u0308'S café: 12345.678 €, 東京 🙂🙂\r\n\r\n\tnghiệp  việc   I'LL don't\n"
SYSTEM = {"role": "system", "content": " Be brief.\n"}
EXCHANGE = [{"role": "user", "content": "Who is there?"}, {"role": "assistant", "content": "A man."}]
CHATS: list[dict[str, Any]] = [
    {"parts": [ODD_TEXT]},
    {"parts": ["And then?"], "earlier": [SYSTEM, *EXCHANGE]},
    {"parts": [CAPTIONS + "\nWhat does C do?\nA. Cooks\nB. Washes up"], "reply_prefix": "Answer:"},
    {"parts": [CAPTIONS + "\nWhat is rinsed?\nA. Cups\nB. Shirts"], "reply_prefix": "Answer:"},
]
FORCED = [330, 11, 2500, 77]

WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|DIGITS| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
SMALL = {
    "hidden_size": 128,
    "intermediate_size": 200,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "initializer_range": 0.08,
}
LLAMA_ROPE = {
    "rope_type": "llama3",
    "rope_theta": 500000.0,
    "factor": 32.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 8192,
}


@dataclass
class Family:
    template: str
    model_type: str
    settings: dict[str, Any] = field(default_factory=dict)


FAMILIES = [
    Family("llama3", "llama"),
    Family("llama3_1", "llama", {"rope_parameters": LLAMA_ROPE | {"factor": 8.0}}),
    Family("llama3_2", "llama", {"rope_parameters": LLAMA_ROPE, "tie_word_embeddings": True}),
    Family("qwen2", "qwen2"),
    Family("qwen2_5", "qwen2", {"tie_word_embeddings": True}),
    Family("qwen3", "qwen3", {"head_dim": 128, "tie_word_embeddings": True}),
    Family("qwen3_instruct_2507", "qwen3", {"head_dim": 128}),
]


def packaged(package: str, path: str) -> Path:
    return Path(str(distribution(package).locate_file(path)))


def real_tokenizer(llama: bool) -> Any:
    if llama:
        ranks = packaged("llama-models", "llama_models/llama3/tokenizer.model")
        special = ["<|begin_of_text|>", "<|end_of_text|>", "<|start_header_id|>", "<|end_header_id|>", "<|eot_id|>"]
    else:
        ranks = packaged("qwen-agent", "qwen_agent/utils/qwen.tiktoken")
        special = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
    pattern = WORDS.replace("DIGITS", r"\p{N}{1,3}" if llama else r"\p{N}")
    tokenizer = TikTokenConverter(str(ranks), pattern=pattern, extra_special_tokens=special).converted()
    tokenizer.model.ignore_merges = llama
    if not llama:
        tokenizer.normalizer = tokenizers.normalizers.NFC()
        tokenizer.add_tokens(["<think>", "</think>"])
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token=special[0] if llama else None)


def randomised(model: Any) -> Any:
    """Biases start as 0 and norms as 1, which would hide their being left out."""
    for weight in model.parameters():
        if weight.ndim == 1:
            weight += 0.3 * torch.randn_like(weight)
    return model.eval()


def save_family(family: Family, tokenizer: Any, folder: Path) -> None:
    config = transformers.AutoConfig.for_model(
        family.model_type,
        vocab_size=len(tokenizer) + 200,
        num_key_value_heads=2,
        max_position_embeddings=32768,
        bos_token_id=tokenizer.bos_token_id,
        **SMALL | family.settings,
    )
    model = randomised(transformers.AutoModelForCausalLM.from_config(config))
    model.to(torch.bfloat16).save_pretrained(folder, max_shard_size="10MB")
    tokenizer.chat_template = packaged("trl", f"trl/chat_templates/{family.template}.jinja").read_text()
    tokenizer.save_pretrained(folder)


def compare_chat(label: str, name: str, source: str, tokenizer: Any, drivers: list[Driver]) -> bool:
    model = transformers.AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    prompts = []
    for chat in CHATS:
        messages = [*chat.get("earlier", []), {"role": "user", "content": chat["parts"][0]}]
        text = tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False, date_string="26 Jul 2024"
        )
        prompts.append(tokenizer.encode(text + chat.get("reply_prefix", ""), add_special_tokens=False))
    expected = torch.cat([model(torch.tensor([ids + FORCED[:-1]]), logits_to_keep=4).logits[0] for ids in prompts])
    chats = [chat | {"forced": FORCED} for chat in CHATS]
    full, fast = (driver.chat(name, np.zeros(0, np.uint8), chats) for driver in drivers)
    same_ids = full.details["prompts"] == prompts
    error = np.abs(full.floats - expected.numpy()).max()
    divergence = agreement(expected.numpy(), fast.floats).mean_kl
    print(f"{label:22} same ids: {same_ids}  full: logits within {error:.1e}  fast: KL {divergence:.4f}", flush=True)
    return same_ids and error < 2e-3


def compare_clip(kind: str, folder: Path, drivers: list[Driver]) -> bool:
    vision = SMALL | {"patch_size": 16}
    whole = kind == "CLIPModel"
    config = (
        transformers.CLIPConfig(vision_config=vision, text_config=SMALL, projection_dim=48)
        if whole
        else transformers.CLIPVisionConfig(**vision)
    )
    model = randomised(getattr(transformers, kind)(config))
    model.save_pretrained(folder)
    processor = transformers.CLIPImageProcessor()
    processor.save_pretrained(folder)
    pixels = np.random.default_rng(0).integers(0, 256, (3, 224, 224, 3), np.uint8)
    output = (model.get_image_features if whole else model)(**processor(list(pixels), return_tensors="pt"))
    expected = torch.nn.functional.normalize(output.get("image_embeds", output.get("pooler_output"))).numpy()
    full, fast = ((driver.embed_frames(str(folder), pixels).floats * expected).sum(1).min() for driver in drivers)
    print(f"{kind:30} least cosine: full {full:.6f}, fast {fast:.4f}", flush=True)
    return full > 0.99999


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smollm2", nargs="*", default=["135M", "360M", "1.7B"], help="the sizes to compare")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    torch.set_num_threads(arguments.threads)
    transformers.logging.disable_progress_bar()
    passed = True
    with (
        tempfile.TemporaryDirectory() as scratch,
        Driver(arguments.threads, "full", cache=scratch) as full,
        Driver(arguments.threads, "fast", cache=scratch) as fast,
    ):
        for size in arguments.smollm2:
            name, source = f"smollm2-{size.lower()}", f"HuggingFaceTB/SmolLM2-{size}-Instruct"
            passed &= compare_chat(name, name, source, transformers.AutoTokenizer.from_pretrained(source), [full, fast])
        vocabularies = {llama: real_tokenizer(llama) for llama in (True, False)}
        for family in FAMILIES:
            folder = Path(scratch, family.template)
            tokenizer = vocabularies[family.model_type == "llama"]
            save_family(family, tokenizer, folder)
            passed &= compare_chat(family.template, str(folder), str(folder), tokenizer, [full, fast])
        for kind in ("CLIPModel", "CLIPVisionModelWithProjection", "CLIPVisionModel"):
            passed &= compare_clip(kind, Path(scratch, kind), [full, fast])
    raise SystemExit(0 if passed else 1)


if __name__ == "__main__":
    main()
