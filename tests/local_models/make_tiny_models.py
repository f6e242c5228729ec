"""Writes tiny/: a model of each family with random weights, and what transformers computes with it.

The chat templates are the shortest that write each family's layout. bench/text_parity.py uses the published ones.
"""

import json
import shutil
import string
from pathlib import Path

import numpy as np
import tokenizers
import torch
import transformers

FOLDER = Path(__file__).with_name("tiny")
MARKERS = ["<|begin|>", "<|start_header_id|>", "<|end_header_id|>", "<|eot_id|>", "<|im_start|>", "<|im_end|>"]
CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n"
)
LLAMA = (
    "{{ bos_token }}<|start_header_id|>system<|end_header_id|>\n\n"
    "Cutting Knowledge Date: December 2023\nToday Date: 26 Jul 2024\n\n<|eot_id|>{% for m in messages %}"
    "<|start_header_id|>{{ m.role }}<|end_header_id|>\n\n{{ m.content | trim }}<|eot_id|>{% endfor %}"
    "<|start_header_id|>assistant<|end_header_id|>\n\n"
)
SLOWED = {
    "rope_type": "llama3",
    "rope_theta": 500.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
FAMILIES = {
    "llama": (LLAMA, {"rope_parameters": SLOWED}),
    "qwen2": ("<|im_start|>system\nBe kind.<|im_end|>\n" + CHATML, {"tie_word_embeddings": True}),
    "qwen3": (
        CHATML + "{% if not enable_thinking %}<think>\n\n</think>\n\n{% endif %}",
        {"head_dim": 16, "tie_word_embeddings": True},
    ),
}
SMALL = {
    "hidden_size": 16,
    "intermediate_size": 20,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "initializer_range": 0.3,
}
MESSAGES = [
    {"role": role, "content": content}
    for role, content in [("user", " Who is Zoë?\n"), ("assistant", "A girl."), ("user", "A or B?")]
]


def make_tokenizer():
    merges = [("Ġ", letter) for letter in string.ascii_uppercase]
    spellings = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet()) + ["".join(pair) for pair in merges]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE({text: i for i, text in enumerate(spellings)}, merges))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = tokenizers.decoders.ByteLevel()
    tokenizer.add_special_tokens(MARKERS)
    tokenizer.add_tokens(["<think>", "</think>"])
    (FOLDER / "tokenizer.json").write_text(tokenizer.to_str() + "\n")
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token=MARKERS[0])


def save(model, name):
    for weight in model.parameters():
        if weight.ndim == 1:
            weight += 0.3 * torch.randn_like(weight)
    model.to(torch.bfloat16).save_pretrained(FOLDER / name)
    (FOLDER / name / "generation_config.json").unlink(missing_ok=True)
    return type(model).from_pretrained(FOLDER / name, dtype=torch.float32)


def rounded(values):
    return [round(float(value), 4) for value in values]


def chat_reference(name, template, settings, tokenizer):
    sizes = {"vocab_size": len(tokenizer), "num_key_value_heads": 1, "max_position_embeddings": 131072}
    config = transformers.AutoConfig.for_model(name, bos_token_id=tokenizer.bos_token_id, **SMALL | sizes | settings)
    model = save(transformers.AutoModelForCausalLM.from_config(config), name)
    (FOLDER / name / "tokenizer_config.json").write_text(json.dumps({"chat_template": template}) + "\n")
    # Jinja drops a template's last line break.
    text = tokenizer.apply_chat_template(MESSAGES, chat_template=template + "\n", tokenize=False)
    ids = tokenizer.encode(text + "Answer:", add_special_tokens=False)
    letters = [tokenizer.encode(" " + letter)[0] for letter in string.ascii_uppercase]
    return {"tokens": ids, "letters": rounded(model(torch.tensor([ids])).logits[0, -1, letters].log_softmax(0))}


def clip_reference():
    config = transformers.CLIPVisionConfig(**SMALL, image_size=16, patch_size=4, projection_dim=12)
    model = save(transformers.CLIPVisionModelWithProjection(config), "clip")
    # As the first published checkpoints spell the sizes.
    settings = {"size": 16, "crop_size": 16, "image_mean": [0.48, 0.46, 0.41], "image_std": [0.27, 0.26, 0.28]}
    (FOLDER / "clip/preprocessor_config.json").write_text(json.dumps(settings) + "\n")
    picture = (np.arange(16 * 16 * 3) * 7 % 256).astype(np.uint8).reshape(16, 16, 3)
    return rounded(model(**transformers.CLIPImageProcessor(**settings)(picture, return_tensors="pt")).image_embeds[0])


shutil.rmtree(FOLDER, ignore_errors=True)
FOLDER.mkdir()
torch.manual_seed(0)
with torch.no_grad():
    shared_tokenizer = make_tokenizer()
    expected = {name: chat_reference(name, *family, shared_tokenizer) for name, family in FAMILIES.items()}
    (FOLDER / "expected.json").write_text(json.dumps(expected | {"clip": clip_reference()}) + "\n")
