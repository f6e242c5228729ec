"""SmolVLM and DINOv2 in transformers."""

import os
from pathlib import Path

import numpy as np
import torch
from driver import Floats, Pixels
from quality import END_OF_UTTERANCE
from transformers import AutoModel, AutoModelForImageTextToText, AutoTokenizer

IMAGE = f"<fake_token_around_image><global-img>{'<image>' * 64}<fake_token_around_image>"


def fastest_type() -> torch.dtype:
    """Without instructions of its own, bf16 is emulated and slower than f32."""
    features = set(Path("/proc/cpuinfo").read_text().split())
    has_bf16 = features & {"avx512_bf16", "bf16"} and os.environ.get("ONEDNN_MAX_CPU_ISA") != "AVX2"
    return torch.bfloat16 if has_bf16 else torch.float32


def type_name() -> str:
    return "bf16" if fastest_type() == torch.bfloat16 else "f32"


class SmolVlm:
    def __init__(self, folder: Path) -> None:
        self.name = f"transformers {type_name()}"
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._model = AutoModelForImageTextToText.from_pretrained(folder, dtype=fastest_type())

    def prompt(self, text: str) -> list[int]:
        chat = f"<|im_start|>User:{text}<end_of_utterance>\nAssistant:"
        return self._tokenizer.encode(chat, add_special_tokens=False)

    @torch.inference_mode()
    def reply(self, prompt: list[int], pixels: Pixels, length: int, may_end: bool = False) -> list[list[int]]:
        """One batch, with as many copies of the prompt as the frames fill."""
        # A few frames at a time keep the vision tower's activations small.
        features = torch.cat([self._encode(frames) for frames in torch.from_numpy(pixels).split(4)])
        image_token = self._model.config.image_token_id
        tokens = torch.tensor([prompt] * (len(features) // prompt.count(image_token)))
        rows = self._model.get_input_embeddings()(tokens)
        rows[tokens == image_token] = features
        return self._model.generate(
            inputs_embeds=rows,
            attention_mask=torch.ones_like(tokens),
            max_new_tokens=length,
            do_sample=False,
            eos_token_id=END_OF_UTTERANCE if may_end else None,
            pad_token_id=END_OF_UTTERANCE,
        ).tolist()

    def _encode(self, frames: torch.Tensor) -> torch.Tensor:
        values = frames.permute(0, 3, 1, 2) / 127.5 - 1
        return self._model.get_image_features(values[None], return_dict=True).pooler_output[0]


def imagenet_normalised(pixels: Pixels) -> Floats:
    mean, deviation = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)[..., None, None] * 255
    return (np.ascontiguousarray(pixels.transpose(0, 3, 1, 2)) - mean) / deviation


class Dinov2(torch.nn.Module):
    def __init__(self, folder: Path, dtype: torch.dtype) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(folder)
        # Otherwise the position table is resized for every batch.
        embeddings = self.model.embeddings
        positions = embeddings.interpolate_pos_encoding(torch.empty(1, 257, self.model.config.hidden_size), 224, 224)
        fixed = positions.detach().to(dtype)
        embeddings.interpolate_pos_encoding = lambda *_: fixed
        self.to(dtype).eval()

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return self.model(values.to(self.model.dtype)).pooler_output.float()

    @torch.inference_mode()
    def embed(self, pixels: Pixels, batch: int = 8) -> Floats:
        return torch.cat([self(part) for part in torch.from_numpy(imagenet_normalised(pixels)).split(batch)]).numpy()
