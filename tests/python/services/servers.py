"""What the throwaway servers share. Each listens on loopback and keeps its files in one folder."""

import socket
import subprocess
from contextlib import suppress

from harness import wait_for


def serve(command, port, folder, env=None):
    """Start a server, and return its process once it listens."""
    log = folder / "output.log"
    with log.open("a") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )

    def listens():
        assert process.poll() is None, log.read_text()
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    try:
        wait_for(listens)
    except BaseException:
        process.kill()
        raise
    return process
