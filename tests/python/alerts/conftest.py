"""A real SMTP server and a real HTTP server, on loopback."""

import email
import email.policy
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from aiosmtpd.controller import Controller


class Mailbox:
    """Its port is known, and refuses connections, before it is started."""

    def __init__(self):
        self._reserved = socket.socket()
        self._reserved.bind(("127.0.0.1", 0))
        self.port = self._reserved.getsockname()[1]
        self.url = f"mailto://127.0.0.1:{self.port}?from=filemart@example.com&to=ops@example.com"
        self.messages, self.refused, self._server = [], set(), None

    def start(self):
        self._reserved.close()
        self._server = Controller(self, hostname="127.0.0.1", port=self.port)
        self._server.start()
        return self

    def stop(self):
        self._reserved.close()
        if self._server:
            self._server.stop()

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.refused & set(envelope.rcpt_tos):
            return "550 No such user"
        self.messages.append(
            email.message_from_bytes(envelope.content, policy=email.policy.default)
        )
        return "250 OK"


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.posts.append(payload)
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def mailbox():
    box = Mailbox()
    yield box
    box.stop()


@pytest.fixture
def webhook():
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.posts, server.status = [], 200
        server.address = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
