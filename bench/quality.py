"""How close an approximation's outputs are to full precision."""

from dataclasses import dataclass

import numpy as np
from driver import Chat, Driver, Floats, Pixels

CAPTION_PROMPT = "Describe this picture in detail."
END_OF_UTTERANCE = 49279
MOST_KL = 0.012
LEAST_COSINE = 0.995


@dataclass
class Agreement:
    mean_kl: float
    top_one: float
    tokens: int

    def __str__(self) -> str:
        return f"KL {self.mean_kl:.4f}, top-1 {self.top_one:.1%} over {self.tokens} tokens"


def agreement(reference: Floats, logits: Floats) -> Agreement:
    def log_softmax(rows: Floats) -> Floats:
        shifted = rows - rows.max(axis=1, keepdims=True)
        return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))

    expected, found = log_softmax(reference), log_softmax(logits)
    divergence = (np.exp(expected) * (expected - found)).sum(axis=1)
    return Agreement(float(divergence.mean()), float((reference.argmax(1) == logits.argmax(1)).mean()), len(reference))


def cosines(a: Floats, b: Floats) -> Floats:
    return (a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)


def forced_captions(full: Driver, model: str, pixels: Pixels, length: int = 40) -> list[Chat]:
    """Each frame's caption at full precision, for both sides to be fed token by token."""
    chats: list[Chat] = [{"parts": [i, CAPTION_PROMPT]} for i in range(len(pixels))]
    replies = full.chat(model, pixels, [chat | {"length": length} for chat in chats]).details["replies"]
    return [
        chat | {"forced": reply[: reply.index(END_OF_UTTERANCE) + 1] if END_OF_UTTERANCE in reply else reply}
        for chat, reply in zip(chats, replies, strict=True)
    ]
