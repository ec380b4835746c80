import os
import socket
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bridge.records.calls.shipping import lane


@pytest.fixture(autouse=True, scope="module")
def no_way_to_aws():
    """Neither the developer's own credentials and proxy, nor a metadata service."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("AWS_") or name.lower().endswith("_proxy"):
                patch.delenv(name)
        for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
            patch.setenv(name, os.devnull)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(lane, "FIRST_RETRY_SECONDS", 0.02)
    monkeypatch.setattr(lane, "LONGEST_RETRY_SECONDS", 0.2)


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # boto3 waits for "100 Continue"

    def receive(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.at = time.monotonic()
        self.server.requests.append(self)
        self.send_response(self.server.answer(self))
        self.send_header("Content-Length", "0")
        self.send_header("Connection", "close")
        self.end_headers()

    do_GET = do_POST = do_PUT = receive  # noqa: N815

    def log_message(self, *_):
        pass


@contextmanager
def receiver():
    """An HTTP server that keeps its `requests`, and asks `answer` for each one's status."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Request) as server:
        server.requests, server.answer = [], lambda _: 200
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def hook():
    with receiver() as server:
        yield server


collector = fake_store = hook


@pytest.fixture
def silent():
    """A socket that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        yield server
