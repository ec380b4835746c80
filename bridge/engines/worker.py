"""A worker process: holds one engine and runs its jobs one step at a time.

A job is a method of the engine. If that is a generator, each `yield` ends a step, which is where
the scheduler can give the cores to someone else or never come back.
"""

import os
import pickle
import pkgutil
import signal
import socket
import sys
from collections.abc import Generator
from typing import Any, NoReturn

from bridge.engines.messages import Failure, Finished, Load, Progress, Reply, Start, pack


def _step(job: Generator[Any, None, Any]) -> Reply:
    try:
        return Progress(next(job))
    except StopIteration as end:
        return Finished(end.value)


def _run(engine: object, start: Start) -> Generator[Any, None, Any]:
    result = getattr(engine, start.method)(*start.arguments)
    return (yield from result) if isinstance(result, Generator) else result


def serve(channel: socket.socket) -> NoReturn:
    requests = channel.makefile("rb")
    engine = None
    while True:
        request = pickle.load(requests)
        reply: Reply
        try:
            if isinstance(request, Load):
                os.nice(request.niceness)
                engine = pkgutil.resolve_name(request.factory)(*request.arguments)
                reply = Finished(None)
            elif isinstance(request, Start) and request.cuts_in:
                reply = _step(_run(engine, request))
            else:
                if isinstance(request, Start):
                    job = _run(engine, request)
                reply = _step(job)
        except Exception as error:  # noqa: BLE001 - one job's fault must not end the others
            reply = Failure(str(error) or type(error).__name__)
        channel.sendall(pack(reply))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends us
    try:
        serve(socket.socket(fileno=int(sys.argv[1])))
    except (EOFError, ConnectionError):
        os._exit(0)  # the server has gone; native libraries can hang in an orderly exit
