"""The language model, on llama.cpp, with each agent's fixed prefix read once and kept."""

import codecs
from collections.abc import Generator, Mapping, Sequence
from pathlib import Path
from typing import Any

import llama_cpp
from llama_cpp import Llama
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from bridge.commands import Message
from bridge.errors import EngineError

_CONTEXT_TOKENS = 1536
_MOST_REPLY_TOKENS = 60
_TOKENS_PER_STEP = 8  # a waiting caller's recognition may have to wait for one step


class Writer:
    def __init__(
        self, model: Path, threads: int, prefixes: Mapping[str, Sequence[Message]]
    ) -> None:
        self._llm = Llama(
            str(model),
            n_ctx=_CONTEXT_TOKENS,
            n_batch=64,
            n_threads=threads,
            n_threads_batch=threads,
            use_mmap=False,  # the weights are repacked for the CPU, and would be resident twice
            verbose=False,
        )
        if "tokenizer.chat_template" not in self._llm.metadata:
            raise EngineError(f"{model} has no chat template; name an instruction-tuned model")
        self._vocabulary = llama_cpp.llama_model_get_vocab(self._llm.model)
        self._template = Jinja2ChatFormatter(
            self._llm.metadata["tokenizer.chat_template"],
            eos_token=self._token_text(self._llm.token_eos()),
            bos_token=self._token_text(self._llm.token_bos()),
        )
        self._prefixes = prefixes
        self._states = {}
        for name, prefix in prefixes.items():
            for _ in self._read(self._tokens([*prefix, Message("user", "")])):
                pass
            self._states[name] = self._llm.save_state()
            self._current = name

    def write(
        self, agent_name: str, messages: Sequence[Message]
    ) -> Generator[str | None, None, None]:
        if agent_name != self._current:
            self._llm.load_state(self._states[agent_name])
            self._current = agent_name
        prompt = self._tokens([*self._prefixes[agent_name], *messages])
        if len(prompt) + _MOST_REPLY_TOKENS > _CONTEXT_TOKENS:
            raise EngineError(f"a prompt of {len(prompt)} tokens does not fit its context")
        yield from self._read(prompt[:-1])
        decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        for count, token in enumerate(self._llm.generate(prompt, temp=0)):
            if llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
                return
            if count == _MOST_REPLY_TOKENS:
                raise EngineError(f"its reply ran past {_MOST_REPLY_TOKENS} tokens")
            yield decoder.decode(self._llm.detokenize([token]))

    def _read(self, tokens: list[int]) -> Generator[None, None, None]:
        """Bring the cache up to `tokens`, keeping the start that it already holds."""
        llm = self._llm
        llm.n_tokens = llm.longest_token_prefix(llm.input_ids[: llm.n_tokens].tolist(), tokens)
        for start in range(llm.n_tokens, len(tokens), _TOKENS_PER_STEP):
            llm.eval(tokens[start : start + _TOKENS_PER_STEP])
            yield

    def _tokens(self, messages: Sequence[Message]) -> list[int]:
        # Without "<", a caller's or a document's words cannot spell one of the template's markers.
        chat: Any = [{"role": role, "content": text.replace("<", " ")} for role, text in messages]
        prompt = self._template(messages=chat).prompt
        return self._llm.tokenize(prompt.encode(), add_bos=False, special=True)

    def _token_text(self, token: int) -> str:
        return self._llm.detokenize([token], special=True).decode() if token >= 0 else ""
