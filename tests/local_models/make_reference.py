"""Writes reference.json: what transformers computes for the inputs of local_models_test.cpp."""

import json
from pathlib import Path

import numpy as np
import torch
import transformers

CHAT = "HuggingFaceTB/SmolVLM-256M-Instruct"
TEXT = "sentence-transformers/all-MiniLM-L6-v2"


def red_disc(side):
    y, x = np.mgrid[:side, :side]
    picture = np.stack([x * 64 // side, 96 + y * 64 // side, 255 - (x ^ y) % 16], axis=2).astype(np.uint8)
    picture[(x - side // 2) ** 2 + (y - side // 2) ** 2 < side * side // 16] = (220, 20, 20)
    return picture


def rounded(values):
    return [round(float(value), 5) for value in values]


def chat_reference():
    processor = transformers.AutoProcessor.from_pretrained(CHAT, do_image_splitting=False)
    model = transformers.AutoModelForImageTextToText.from_pretrained(CHAT, dtype=torch.float32)
    content = [
        {"type": "text", "text": "Frame from 01:20:"},
        {"type": "image"},
        {"type": "text", "text": "\n\nWhat colour is Zoë's circle?"},
    ]
    text = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
    inputs = processor(text=text, images=[[red_disc(512)]], do_resize=False, return_tensors="pt")
    return {"tokens": inputs.input_ids[0].tolist(), "every_250th_logit": rounded(model(**inputs).logits[0, -1, ::250])}


def frame_reference():
    processor = transformers.AutoImageProcessor.from_pretrained("facebook/dinov2-small")
    model = transformers.AutoModel.from_pretrained("facebook/dinov2-small")
    return rounded(model(**processor(red_disc(224), do_resize=False, return_tensors="pt")).pooler_output[0])


def text_reference():
    inputs = transformers.AutoTokenizer.from_pretrained(TEXT)("Zoë crosses a desert at sunset.", return_tensors="pt")
    return rounded(transformers.AutoModel.from_pretrained(TEXT)(**inputs).last_hidden_state[0].mean(0))


with torch.no_grad():
    reference = chat_reference() | {"frame": frame_reference(), "text": text_reference()}
Path(__file__).with_name("reference.json").write_text(json.dumps(reference) + "\n")
