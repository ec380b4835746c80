"""A model behind an OpenAI-compatible endpoint as a judge, named as URL#MODEL[#KEY_VARIABLE]."""

import json
import os
import re
import ssl
import time
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from typing import Any

import httpx2

from bridge.errors import ConfigError, EngineError
from bridge.harness.report.dossier import Choice, Judgement, Scores
from bridge.harness.report.questions import questions

_TIMEOUT = httpx2.Timeout(300, connect=10)  # a model on a CPU may think for minutes
_RETRY_SECONDS = (1.0, 5.0, 20.0)
_LONGEST_RETRY_SECONDS = 60
_QUOTED_CHARACTERS = 200
_CHOICES: dict[str, Choice] = {"x": "X", "y": "Y", "tie": "tie"}
_FORM = "expected a judge such as https://host/v1#MODEL or https://host/v1#MODEL#KEY_VARIABLE"


class EndpointJudge:
    def __init__(self, name: str) -> None:
        # No mistake repeats the name, as a key may have been pasted into it.
        parts = re.fullmatch(r"([^#]+)#([^#]+)(?:#([A-Z_][A-Z0-9_]*))?", name)
        if not parts:
            raise ConfigError(_FORM)
        address, self._model, variable = parts.groups()
        try:
            url = httpx2.URL(address)
        except httpx2.InvalidURL:
            raise ConfigError(_FORM) from None
        if not url.host or url.userinfo:
            raise ConfigError(f"{_FORM}, with no password in it")
        base = url.path.rstrip("/").removesuffix("/chat/completions")
        self._url = url.copy_with(path=f"{base}/chat/completions")
        # Only a key that is named is sent, so that one provider never gets another's.
        self._key = os.environ.get(variable, "").strip() if variable else ""
        if variable and not re.fullmatch(r"[!-~]+", self._key):
            raise ConfigError(f"judge {self._model}: its key's variable is unset or holds no key")
        self._options = {"temperature": 0}

    def blank_judgement(self) -> Judgement:
        name = f"{self._model} at {self._url.netloc.decode()}"
        return Judgement(judge=name, kind="endpoint", model=self._model)

    def check(self) -> None:
        self._reply("Reply with the word OK.")

    def score(self, calls: str) -> Scores:
        asked = questions()
        listed = "\n".join(f"{name}: {question}" for name, question in asked.qualities.items())
        request = asked.all_questions.format(questions=listed, names=", ".join(asked.qualities))
        return scores_in(self._reply(f"{asked.role}\n\n{calls}\n\n{request}"))

    def close(self) -> None:
        """No connection is kept."""

    def _reply(self, request: str) -> str:
        response = self._post_patiently(request)
        if response.status_code == HTTPStatus.BAD_REQUEST and self._options:
            self._options = {}  # reasoning models refuse a temperature
            response = self._post_patiently(request)
        if not response.is_success:
            raise EngineError(f"it answered {response.status_code}: {self._quote(response)}")
        try:
            return str(response.json()["choices"][0]["message"]["content"])
        except (ValueError, LookupError, TypeError):
            raise EngineError(f"expected a chat completion, got: {self._quote(response)}") from None

    def _post_patiently(self, request: str) -> httpx2.Response:
        for seconds in _RETRY_SECONDS:
            response = self._post(request)
            if response.status_code != HTTPStatus.TOO_MANY_REQUESTS and response.status_code < 500:
                return response
            asked = response.headers.get("Retry-After", "")
            time.sleep(min(int(asked), _LONGEST_RETRY_SECONDS) if asked.isdecimal() else seconds)
        return self._post(request)

    def _post(self, request: str) -> httpx2.Response:
        messages = [{"role": "user", "content": request}]
        try:
            return httpx2.post(
                self._url,
                json={"model": self._model, "messages": messages, **self._options},
                headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
                timeout=_TIMEOUT,
                follow_redirects=False,
                trust_env=False,
                verify=_trusted_authorities(),
            )
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise EngineError(f"cannot connect: {error}") from None
        except httpx2.HTTPError as error:
            raise EngineError(f"it gave no answer ({type(error).__name__})") from None

    def _quote(self, response: httpx2.Response) -> str:
        """For the terminal and the report. A refusal may repeat the key."""
        text = response.text.replace(self._key, "[key]") if self._key else response.text
        return "".join(c if c.isprintable() else " " for c in text[:_QUOTED_CHARACTERS])


@cache
def _trusted_authorities() -> ssl.SSLContext:
    return ssl.create_default_context()


def scores_in(reply: str) -> Scores:
    """From the last object that names a quality, as models wrap theirs in thoughts and fences."""
    qualities = questions().qualities
    given: dict[str, Any] = {}
    for candidate in re.findall(r"\{[^{}]*\}", reply):
        with suppress(ValueError, RecursionError):
            found = {name.lower(): value for name, value in json.loads(candidate).items()}
            given = found if found.keys() & qualities.keys() else given
    words = {quality: str(given.get(quality)).strip().lower() for quality in qualities}
    return {quality: _CHOICES.get(word.removeprefix("call ")) for quality, word in words.items()}
