"""Small comparisons in which A is plainly the better agent, and a judge to serve on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO

import numpy as np
import soundfile

from bridge.harness.heard import Comparison, Difference, HeardCall, Pair, Side, Utterance

QUALITIES = ("rhythm", "listening", "affirmation", "continuity", "repetition", "closing")
STOCK = "I understand. How can I help you today?"
CALLER_HERTZ, A_HERTZ, B_HERTZ = 300, 700, 1100
A_SECONDS, B_SECONDS = 2, 3


def tones(agent_hertz, seconds, rate=8000):
    times = np.arange(int(seconds * rate))[:, None] / rate
    wav = BytesIO()
    samples = 0.3 * np.sin(2 * np.pi * times * [CALLER_HERTZ, agent_hertz])
    soundfile.write(wav, samples, rate, format="WAV")
    return wav.getvalue()


def call(reply, gap, wav, **more):
    utterances = (
        Utterance("caller", 0.5, 1.0, "When do you open?"),
        Utterance("agent", 1.0 + gap, 2.0 + gap, reply),
    )
    fields = {"counts": {"long silences": float(gap > 1.5)}, "gaps": (gap,), "failures": ()}
    return HeardCall(utterances, wav=wav, **fields | more)


def comparison(pairs=6):
    good = call("We open at nine.", 0.5, tones(A_HERTZ, A_SECONDS))
    bad = call(STOCK, 3.0, tones(B_HERTZ, B_SECONDS), failures=("never said nine",))
    return Comparison(
        Side("new.toml", "acme/Writer-2B-Instruct"),
        Side("old.toml"),
        tuple(Pair(f"scenario {at // 3}", at % 3 + 1, good, bad) for at in range(pairs)),
        (
            Difference("long silences", "Over 1.5 s.", "per call", 0, 1, "A is better"),
            Difference("median gap", "Until the reply.", "ms", 500, None, "within the noise"),
        ),
        "The calls alternated.",
    )


def better_call(prompt):
    return "X" if STOCK in prompt.partition("Call Y:")[2] else "Y"


def completion(content):
    return 200, json.dumps({"choices": [{"message": {"content": content}}]})


def choosing(choose):
    def answer(body):
        return completion(
            json.dumps(dict.fromkeys(QUALITIES, choose(body["messages"][0]["content"])))
        )

    return answer


@contextmanager
def endpoint(answer):
    """Gives its URL and the requests that it has had. `answer` returns a status and a text."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((self.path, self.headers["Authorization"], body))
            status, text = answer(body)
            self.send_response(status)
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
