"""Azurite, the Blob Storage emulator, and a proxy that makes it misbehave as the service may."""

import base64
import http.client
import os
import secrets
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import free_port
from services.servers import serve

PROGRAM = shutil.which("azurite-blob")
ACCOUNT = "filemart"
PREFIX = "site a/marts/"  # of a home in its container
KEY = base64.b64encode(b"a key that must never be printed").decode()


class Azurite:
    def __init__(self, folder):
        self.port = free_port()
        options = [
            "--skipApiVersionCheck",
            "--disableTelemetry",
            "--inMemoryPersistence",
            "--silent",
        ]
        self.process = serve(
            [PROGRAM, "--blobHost", "127.0.0.1", "--blobPort", self.port, *options],
            self.port,
            folder,
            {**os.environ, "AZURITE_ACCOUNTS": f"{ACCOUNT}:{KEY}"},
        )

    def new_container(self):
        """The SDK's client for an empty container."""
        from azure.storage.blob import BlobServiceClient

        service = BlobServiceClient.from_connection_string(connection_string(self.port))
        return service.create_container(f"test-{secrets.token_hex(6)}")

    def stop(self):
        self.process.kill()
        self.process.wait()


def endpoint(port):
    return f"http://127.0.0.1:{port}/{ACCOUNT}"


def connection_string(port, key=KEY):
    return f"AccountName={ACCOUNT};AccountKey={key};BlobEndpoint={endpoint(port)}"


class Proxy(ThreadingHTTPServer):
    """Passes requests on, unless `fault(request)` names a fault.

    The faults are "busy", "down", "lose the answer" and "cut the answer".
    `amend(request, headers)` may change the headers of an answer.
    """

    def __init__(self, upstream_port):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.upstream_port, self.port = upstream_port, self.server_address[1]
        self.fault = lambda request: None
        self.amend = lambda request, headers: None
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()


class _Relay(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = self.server.fault(self)
        if fault == "busy":
            self.answer(503, {"x-ms-error-code": "ServerBusy", "Content-Length": "0"}, b"")
        elif fault != "down":
            upstream = http.client.HTTPConnection("127.0.0.1", self.server.upstream_port)
            upstream.request(self.command, self.path, body or None, dict(self.headers))
            response = upstream.getresponse()
            content = response.read()
            upstream.close()
            headers = {name.lower(): value for name, value in response.getheaders()}
            headers.pop("transfer-encoding", None)
            self.server.amend(self, headers)
            if fault == "cut the answer":
                content = content[: len(content) // 2]
            if fault != "lose the answer":
                self.answer(response.status, headers | {"connection": "close"}, content)

    do_GET = do_HEAD = do_PUT = do_DELETE = relay  # noqa: N815

    def answer(self, status, headers, content):
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
