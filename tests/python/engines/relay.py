"""A link to a database server that a test can cut."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


@contextmanager
def flaky_link(database, cut_once_when):
    """A relay to the server. Like a failover, it drops every open connection, once."""
    was_cut = threading.Event()

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            is_safe = was_cut.is_set()
            with socket.create_connection(database.address) as server, suppress(OSError):
                other = {server: self.request, self.request: server}
                while is_safe or not was_cut.is_set():
                    for ready in select.select(list(other), [], [], 0.1)[0]:
                        if not (received := ready.recv(65536)):
                            return
                        # A login is shorter, and dbt would retry that by itself.
                        is_statement = ready is self.request and len(received) > 2000
                        if is_statement and not is_safe and cut_once_when():
                            was_cut.set()
                        else:
                            other[ready].sendall(received)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield database.at(relay.server_address[1])
        relay.shutdown()
