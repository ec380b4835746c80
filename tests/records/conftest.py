import json
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bridge.config import Config
from bridge.records.delivery import courier
from tests.lab.mailbox import Mailbox


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(courier, "FIRST_RETRY_SECONDS", 0.02)


@pytest.fixture
def configure(tmp_path):
    def make(hold=0, **tables):
        return Config(data_folder=tmp_path / "data", messages={"hold_seconds": hold}, **tables)

    return make


@pytest.fixture
async def mailbox():
    async with Mailbox() as mailbox:
        yield mailbox


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.json = json.loads(self.body)
        self.server.requests.append(self)
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook():
    """An HTTP server that answers with its `statuses` in turn, and then with success."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        server.requests, server.statuses = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/hook?token=t0ken"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def tls(tmp_path):
    """A server's context. Its certificate is tmp_path/certificate.pem."""
    command = """openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2
        -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"""
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    return context
