"""Speaks SQL Server's protocol as far as the login, and answers each login with an error.

No real server gives Azure SQL's errors on demand. The driver that connects is the real one.
"""

import socketserver
import ssl
import struct
import subprocess
from contextlib import suppress

REPLY, PRELOGIN = 0x04, 0x12
ENCRYPTION_ON, ENCRYPTION_NOT_SUPPORTED = 1, 2


def make_certificate(folder, name):
    """A self-signed certificate for that host name, and its key."""
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    options = f"-x509 -newkey rsa:2048 -nodes -days 1 -subj /CN={name}"
    options += f" -addext subjectAltName=DNS:{name}"
    command = ["openssl", "req", *options.split(), "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


class Stub(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, certificate, errors):
        super().__init__(("127.0.0.1", 0), _Login)
        self.certificate, self.errors = certificate, errors
        self.connections = self.logins = 0


class _Login(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.connections += 1
        with suppress(OSError, struct.error):
            self._receive()
            encryption = ENCRYPTION_ON if self.server.certificate else ENCRYPTION_NOT_SUPPORTED
            options = struct.pack(">BHHBHHB", 0, 11, 6, 1, 17, 1, 0xFF)
            self.request.sendall(_packet(REPLY, options + bytes([16, 0, 0, 0, 0, 0, encryption])))
            if self.server.certificate:
                self._refuse_over_tls()
            elif self._receive():
                self.server.logins += 1

    def _refuse_over_tls(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        context.load_cert_chain(*self.server.certificate)
        incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        tls = context.wrap_bio(incoming, outgoing, server_side=True)
        while not tls.version():  # the handshake travels inside the protocol's own packets
            incoming.write(self._receive())
            with suppress(ssl.SSLWantReadError):
                tls.do_handshake()
            if outgoing.pending:
                self.request.sendall(_packet(PRELOGIN, outgoing.read()))
        incoming.write(self.request.recv(65536))
        if tls.read():
            error = self.server.errors[min(self.server.logins, len(self.server.errors) - 1)]
            self.server.logins += 1
            tls.write(_packet(REPLY, _error_tokens(*error)))
            self.request.sendall(outgoing.read())

    def _receive(self):
        with self.request.makefile("rb", buffering=0) as stream:
            _, _, length = struct.unpack(">BBH4x", stream.read(8))
            return stream.read(length - 8)


def _packet(kind, payload):
    return struct.pack(">BBHHBB", kind, 1, len(payload) + 8, 0, 1, 0) + payload


def _error_tokens(number, message):
    error = struct.pack("<IBBH", number, 1, 14, len(message)) + message.encode("utf-16-le")
    error += struct.pack("<BBI", 0, 0, 1)
    return struct.pack("<BH", 0xAA, len(error)) + error + struct.pack("<BHHQ", 0xFD, 2, 0, 0)
