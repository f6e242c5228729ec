"""The weights that both sides run: vidask's default models, at the revisions of its presets."""

from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import snapshot_download


@dataclass
class Checkpoint:
    preset: str
    repository: str
    revision: str

    def folder(self, *files: str) -> Path:
        patterns = ["config.json", "preprocessor_config.json", "model.safetensors", *files]
        return Path(snapshot_download(self.repository, revision=self.revision, allow_patterns=patterns))


SMOLVLM = Checkpoint(
    "smolvlm2-500m", "HuggingFaceTB/SmolVLM2-500M-Video-Instruct", "4cde9d208e19519c36917aa170fffc7e381aa0ad"
)
DINOV2 = Checkpoint("dinov2-small", "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056")
TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")
