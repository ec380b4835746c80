"""A GGUF model as a judge. It writes nothing: the chances of its first token are its answer."""

import os
from typing import Any

import llama_cpp
import numpy as np
from llama_cpp import Llama
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from bridge.engines.models.choice import ModelChoice
from bridge.engines.models.store import is_local, locate_weights
from bridge.errors import EngineError, ModelError
from bridge.harness.report.dossier import Choice, Judgement, Scores
from bridge.harness.report.questions import questions

_USUAL_CONTEXT = 2048
_LEAST_SENSE = 0.5  # the chance that the reply is either letter
_TIE_MARGIN = 0.05  # around an even split between the letters


class LocalJudge:
    def __init__(self, name: str, models: ModelChoice) -> None:
        self._name = name
        self._models = ModelChoice(folder=models.folder, llm=name)
        self._llm: Llama | None = None

    def blank_judgement(self) -> Judgement:
        return Judgement(judge=self._name, kind="local model", model=self._models.llm)

    def check(self) -> None:
        self._load().close()

    def score(self, calls: str) -> Scores:
        asked = questions()
        return {
            quality: self._choose(f"{calls}\n\n{asked.one_question.format(question=question)}")
            for quality, question in asked.qualities.items()
        }

    def close(self) -> None:
        if self._llm:
            self._llm.close()
            self._llm = None

    def _choose(self, request: str) -> Choice | None:
        llm = self._llm = self._llm or self._load()
        tokens = _prompt(llm, request)
        if len(tokens) > llama_cpp.llama_model_n_ctx_train(llm.model):
            return None
        if len(tokens) > len(llm.input_ids):
            self.close()
            llm = self._llm = self._load(context=len(tokens) + _USUAL_CONTEXT // 2)
        # The calls come before the question, so they are read once for all the questions.
        held = llm.input_ids[: llm.n_tokens].tolist()
        llm.n_tokens = llm.longest_token_prefix(held, tokens[:-1])
        llm.eval(tokens[llm.n_tokens :])
        pointer = llama_cpp.llama_get_logits_ith(llm.ctx, -1)
        logits = np.ctypeslib.as_array(pointer, (llm.n_vocab(),)).astype(np.float64)
        chances = np.exp(logits - np.logaddexp.reduce(logits))
        x, y = (chances[llm.tokenize(letter, add_bos=False)[-1]] for letter in (b" X", b" Y"))
        return choice_from(x, y)

    def _load(self, context: int = _USUAL_CONTEXT) -> Llama:
        try:
            weights = locate_weights(self._models, "llm")
        except ModelError as error:
            cause = str(error).removeprefix("llm model: ").rpartition("; ")[0]
            cure = f"; run: turnbridge judge pull {self._name}"
            raise ModelError(cause + cure * (not is_local(self._models, "llm"))) from None
        # llama.cpp's threads spin while they wait for each other, so one without a core stalls all.
        threads = max(1, len(os.sched_getaffinity(0)) // 2)
        try:
            llm = Llama(
                str(weights),
                n_ctx=context,
                n_threads=threads,
                n_threads_batch=threads,
                use_mmap=False,  # the weights are repacked for the CPU, and would be resident twice
                verbose=False,
            )
        except ValueError:
            raise ModelError(f"llama.cpp cannot load {weights}") from None
        if "tokenizer.chat_template" not in llm.metadata:
            raise EngineError(f"{weights} has no chat template; name an instruction-tuned model")
        return llm


def choice_from(chance_of_x: float, chance_of_y: float) -> Choice | None:
    either = chance_of_x + chance_of_y
    if not either >= _LEAST_SENSE:  # a broken model gives NaN
        return None
    if abs(chance_of_x / either - 0.5) <= _TIE_MARGIN:
        return "tie"
    return "X" if chance_of_x > chance_of_y else "Y"


def _prompt(llm: Llama, request: str) -> list[int]:
    eos, bos = (
        llm.detokenize([token], special=True).decode() if token >= 0 else ""
        for token in (llm.token_eos(), llm.token_bos())
    )
    template = Jinja2ChatFormatter(llm.metadata["tokenizer.chat_template"], eos, bos)
    # Some templates refuse a system message. Without "<", a call cannot spell a template's marker.
    chat: Any = [{"role": "user", "content": f"{questions().role}\n\n{request.replace('<', ' ')}"}]
    prompt = template(messages=chat).prompt + questions().reply_start
    return llm.tokenize(prompt.encode(), add_bos=False, special=True)
