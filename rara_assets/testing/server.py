"""The loopback HTTP server that every provider's stand-in builds on."""

import gzip
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass(frozen=True)
class Request:
    path: str
    query: dict[str, str]
    headers: dict[str, str]  # names in lower case
    arrived_at: float  # time.monotonic()


@dataclass(frozen=True)
class Reply:
    body: bytes
    status: int = 200
    content_type: str = "application/json"
    headers: dict[str, str] = field(default_factory=dict)
    gzip: bool = False  # if the client accepts it
    hang_up_after: int | None = None  # bytes of the body to send before the connection drops
    drip_seconds: float = 0  # the pause before each byte of the body


class StandIn(ABC):
    """Serves on a free loopback port inside a `with` block, and keeps every request."""

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.latency_seconds = 0.0
        self.provider_time: datetime | None = None  # for the Date header; by default, this machine's time
        self._scripted: list[tuple[str, Reply]] = []
        self._forced: Reply | None = None
        self._lock = threading.Lock()

    @abstractmethod
    def answer(self, request: Request) -> Reply:
        """Return the provider's reply. Calls never overlap."""

    def reply_next(self, reply: Reply, *, path: str = "", times: int = 1) -> None:
        """Give this reply, in place of the right one, to the next requests whose path contains `path`."""
        with self._lock:
            self._scripted += [(path, reply)] * times

    @contextmanager
    def replying(self, reply: Reply) -> Iterator[None]:
        """Give this reply to every request inside the block."""
        self._forced = reply
        try:
            yield
        finally:
            self._forced = None

    def busiest(self, seconds: float) -> int:
        """Count the most requests that arrived within any span of this length."""
        times = sorted(request.arrived_at for request in self.requests)
        most = first = 0
        for last, arrived_at in enumerate(times):
            while arrived_at - times[first] >= seconds:
                first += 1
            most = max(most, last - first + 1)
        return most

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> Self:
        self._server = _Server(self)
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _reply_to(self, request: Request) -> Reply:
        with self._lock:
            self.requests.append(request)
            for index, (path, _) in enumerate(self._scripted):
                if path in request.path:
                    return self._scripted.pop(index)[1]
            return self._forced or self.answer(request)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, stand_in: StandIn) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.stand_in = stand_in


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True  # a killed client is part of many tests

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(unquote(url.path), dict(parse_qsl(url.query)), headers, time.monotonic())
        reply = self.server.stand_in._reply_to(request)
        time.sleep(self.server.stand_in.latency_seconds)

        body = reply.body
        self.send_response(reply.status)
        if reply.gzip and "gzip" in headers.get("accept-encoding", ""):
            body = gzip.compress(body, compresslevel=1)
            self.send_header("Content-Encoding", "gzip")
        for name, value in {"Content-Type": reply.content_type, **reply.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        body = body[: reply.hang_up_after]
        for piece in [bytes([byte]) for byte in body] if reply.drip_seconds else [body]:
            time.sleep(reply.drip_seconds)
            self.wfile.write(piece)
        if reply.hang_up_after is not None:
            self.close_connection = True

    def date_time_string(self, timestamp: float | None = None) -> str:
        stated = self.server.stand_in.provider_time
        return super().date_time_string(stated.timestamp() if stated else timestamp)

    def log_message(self, format: str, *args: object) -> None:
        pass  # a request line may hold a key


@dataclass
class RateLimit:
    """At most `requests` in any span of `seconds`, over all connections. Refused requests count too."""

    requests: int
    seconds: float
    exceeded: int = 0  # requests that went over

    def remaining(self, log: list[Request]) -> int:
        """Return what the log's last request leaves of the allowance; below zero if it went over."""
        since = log[-1].arrived_at - self.seconds
        left = self.requests - sum(request.arrived_at > since for request in log[-self.requests - 1 :])
        self.exceeded += left < 0
        return left
