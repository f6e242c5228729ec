"""vidask as a model of lmms-eval: `lmms-eval --model vidask --model_args model=smolvlm2-500m --tasks ...`."""

from typing import Any, NoReturn

from lmms_eval.api.model import lmms
from tqdm import tqdm

from vidask._lmms_task import read_messages, split_prompt
from vidask.engine import Engine
from vidask.errors import UnsupportedError
from vidask.options import EngineOptions


class Vidask(lmms):
    """Its arguments are the keywords of `Engine` and of `Engine.ask`."""

    is_simple = False

    def __init__(
        self, batch_size: object = None, max_batch_size: object = None, device: object = None, **keywords: Any
    ):
        """lmms-eval gives the first three to every model. They have no meaning here."""
        super().__init__()
        self._engine = Engine(
            **{name: keywords.pop(name) for name in EngineOptions.__annotations__ if name in keywords}
        )
        # As in `vidask eval`, so that a score does not depend on what the store held.
        self._keywords: dict[str, Any] = {"full_index": True} | keywords
        self.device = "cpu"

    def generate_until(self, requests: list[Any]) -> list[str]:
        return [self._answer(*request.args[1:]) for request in tqdm(requests, "Model Responding")]

    def _answer(self, messages_of: Any, generation: dict[str, Any], place: int, task: str, split: str) -> str:
        video, prompt, keywords = read_messages(messages_of(self.task_dict[task][split][place]))
        question, options = split_prompt(prompt)
        if not options:
            keywords["max_tokens"] = generation.get("max_new_tokens")
        result = self._engine.ask(video, question, options, **keywords | self._keywords)
        return result.answer if result.choice is None else chr(ord("A") + result.choice)

    def loglikelihood(self, requests: list[Any]) -> NoReturn:
        raise UnsupportedError("vidask gives answers, not likelihoods; use a task whose output_type is generate_until")

    def generate_until_multi_round(self, requests: list[Any]) -> NoReturn:
        raise UnsupportedError("vidask does not run tasks of several rounds")

    def clean(self) -> None:
        self._engine.close()
