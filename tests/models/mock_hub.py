"""As much of the Hugging Face hub as a pull uses, on loopback, with faults to order."""

import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

COMMIT = "c" * 40


class MockHub(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos: dict[str, dict[str, bytes]] = {}
        self.requests: list[str] = []
        self.downloads: list[tuple[str, int]] = []  # each file sent, and from which byte
        self.garbled: set[str] = set()
        self.held: set[str] = set()  # these stop just short of their end until `release` is set
        self.release = threading.Event()


class _Handler(BaseHTTPRequestHandler):
    server: MockHub

    def do_GET(self) -> None:
        path = unquote(urlsplit(self.path).path)
        self.server.requests.append(path)
        repo, _, file = path.removeprefix("/api/models")[1:].partition(f"/resolve/{COMMIT}/")
        files = self.server.repos.get(repo)
        if files is None:
            self.send_error(403)
        elif file:
            self._send_file(file, files[file])
        else:
            siblings = [{"rfilename": name} for name in files]
            listing = json.dumps({"id": repo, "sha": COMMIT, "siblings": siblings}).encode()
            self._send_headers(200, len(listing))
            self.wfile.write(listing)

    def do_HEAD(self) -> None:
        self.do_GET()

    def _send_file(self, name: str, content: bytes) -> None:
        start = int(self.headers.get("Range", "0").removeprefix("bytes=").rstrip("-"))
        etag = hashlib.sha256(content).hexdigest()
        self._send_headers(206 if start else 200, len(content) - start, ETag=f'"{etag}"')
        if self.command == "HEAD":
            return
        self.server.downloads.append((name, start))
        body = bytes(len(content) - start) if name in self.server.garbled else content[start:]
        with suppress(ConnectionError):  # the client was killed
            self.wfile.write(body[:-1])
            if name in self.server.held:
                self.server.release.wait()
            self.wfile.write(body[-1:])

    def _send_headers(self, status: int, length: int, **more: str) -> None:
        self.send_response(status)
        for name, value in {"Content-Length": str(length), **more}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass
