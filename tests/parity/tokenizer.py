"""Compares vidask's token ids and decoded text with those of the tokenizers package.

    cmake --build --preset release --target tokenizer_driver
    python tests/parity/tokenizer.py

Needs tokenizers and huggingface_hub.
"""

import json
import random
import subprocess
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

DRIVER = Path(__file__).parents[2] / "build/release/bin/tokenizer_driver"
MODELS = [
    "HuggingFaceTB/SmolVLM2-500M-Video-Instruct",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "sentence-transformers/all-MiniLM-L6-v2",
    "openai/whisper-base",
]
PHRASES = [
    "What's shown at 01:23:45, and why didn't they'll've SAID SO?",
    "naïve café Ångström İstanbul straße ΟΔΥΣΣΕΥΣ ǅ ﬁ",
    "Что происходит? ماذا يحدث؟ מה קורה क्या हो रहा है เกิดอะไรขึ้น",
    "这段视频里有什么？ビデオを見て。무슨 일이야",
    "👩‍👩‍👧 🇳🇱 ❤️ ½ ² ٣٤ Ⅷ 3.14159 1,000,000",
    "e\u0301\u0323 a\u0323\u0301 \u1112\u1161\u11ab",
    "def f(x):\n\treturn x  # __init__ $5 a_b\r\n\r\n",
    "<|im_end|> <image> <|0.00|> [CLS] [UNK] <end_of_utterance>",
    " \t\n\x00\x04\x0b\x1c\x7f\x85\xa0\xad\u180e\u200b\u2028\u3000\ufeff\ufffd   ",
    "a" * 100 + " " + "b" * 101,
]


def varied_texts(rng):
    for _ in range(20_000):
        parts = []
        for phrase in rng.choices(PHRASES, k=rng.randint(1, 6)):
            start = rng.randrange(len(phrase))
            parts.append(phrase[start : start + rng.randint(1, 15)])
        yield "".join(parts)


def each_character():
    """Every code point in the parts of Unicode that are in use, beside a letter, a digit and a space."""
    for character in map(chr, [*range(0xD800), *range(0xE000, 0x33480), *range(0xE0000, 0xE0200)]):
        yield f"a{character}b 1{character} {character}{character}"


def reference_for(path):
    """The tokenizer without its added tokens, since vidask never looks for those in text."""
    declared = json.loads(Path(path).read_text())
    return Tokenizer.from_str(json.dumps(declared | {"added_tokens": [], "padding": None, "truncation": None}))


def differences(path, requests, expected):
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    output = subprocess.run([DRIVER, path], input=lines.encode(), stdout=subprocess.PIPE, check=True).stdout
    replies = [json.loads(line) for line in output.splitlines()]
    return [row for row in zip(requests, replies, expected, strict=True) if row[1] != row[2]]


def check(model):
    rng = random.Random(1)
    path = hf_hub_download(model, "tokenizer.json")
    reference, whole = reference_for(path), Tokenizer.from_file(path)

    def encoding(texts):
        return texts, [result.ids for result in reference.encode_batch(texts, add_special_tokens=False)]

    id_lists = [rng.choices(range(whole.get_vocab_size()), k=rng.randint(0, 12)) for _ in range(20_000)]
    cases = {
        "texts": encoding(["", *PHRASES, *varied_texts(rng)]),
        "characters": encoding(list(each_character())),
        "id lists": (id_lists, whole.decode_batch(id_lists)),
    }
    is_exact = True
    for kind, (requests, expected) in cases.items():
        wrong = differences(path, requests, expected)
        print(f"{model}: {len(wrong)} of {len(requests)} {kind} differ")
        for request, ours, theirs in wrong[:3]:
            print(f"  {request!a}: {ours!a}, not {theirs!a}")
        is_exact &= not wrong
    return is_exact


if __name__ == "__main__":
    results = [check(model) for model in MODELS]
    sys.exit(0 if all(results) else 1)
