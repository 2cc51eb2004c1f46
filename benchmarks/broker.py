"""`receive` against a bare Proton consumer, each emptying the same queue of one RabbitMQ."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.measure import ROOT, Figure, Measured, measure

MESSAGES = 100_000

# It decodes and accepts each message, with as much credit as the worker has, and stores nothing.
BARE_CONSUMER = """
import sys
from proton.handlers import MessagingHandler
from proton.reactor import Container

url, user, password, virtual_host, address, wanted = sys.argv[1:]

class Consumer(MessagingHandler):
    left = int(wanted)

    def on_start(self, event):
        connection = event.container.connect(
            url, user=user, password=password, virtual_host=virtual_host, allow_insecure_mechs=True
        )
        event.container.create_receiver(connection, address)

    def on_message(self, event):
        self.left -= 1
        if not self.left:
            event.connection.close()

Container(Consumer(prefetch=1000)).run()
"""


def run(folder: Path) -> Iterator[Figure]:
    sys.path.insert(0, str(ROOT / "tests" / "python"))
    from services import azurite, rabbitmq

    from filemart.broker.settings import broker_settings

    lines = folder / "lines.txt"
    lines.write_text("".join(f"T:{n % 40}.5_M:21_L:{n % 1000}\n" for n in range(MESSAGES)))
    filemart = (sys.executable, "-m", "filemart")

    def filled_queue() -> dict[str, str]:
        env = {"FILEMART_AMQP_URL": server.new_url(), "FILEMART_HOME": ".", "FILEMART_STORAGE": ""}
        send = (*filemart, "send", "--address", rabbitmq.TOPIC, "--device", "0001")
        measure("sh", "-c", '"$@" < "$0"', lines, *send, cwd=folder, env=env)
        return env

    def receive(storage: dict[str, str]) -> Measured:
        command = (*filemart, "receive", "--address", rabbitmq.ALL, "--idle-exit", 0)
        return measure(*command, cwd=folder, env=filled_queue() | storage)

    def against_bare(where: str, ours: Measured, lines_landed: int) -> Figure:
        if lines_landed != MESSAGES:
            sys.exit(f"receive landed {lines_landed:,} of {MESSAGES:,} messages {where}")
        what = f"`receive` {MESSAGES:,} messages {where}"
        return Figure(what, ours, "A bare Proton consumer", bare)

    with ExitStack() as servers:
        server = rabbitmq.RabbitMQ(folder, virtual_hosts=3)
        servers.callback(server.stop)
        broker = broker_settings(filled_queue())
        sign_in = (broker, broker.user, broker.password, f"vhost:{broker.virtual_host}")
        bare = measure(
            sys.executable, "-c", BARE_CONSUMER, *sign_in, rabbitmq.ALL, MESSAGES, cwd=folder
        )

        ours = receive({})
        files = [path.read_bytes() for path in folder.glob("landing/telemetry/*")]
        yield against_bare("into a folder", ours, b"".join(files).count(b"\n"))

        emulator = azurite.Azurite(folder)
        servers.callback(emulator.stop)
        container = emulator.new_container()
        ours = receive(
            {
                "FILEMART_STORAGE": f"az://{container.container_name}",
                "AZURE_STORAGE_CONNECTION_STRING": azurite.connection_string(emulator.port),
            }
        )
        files = [container.download_blob(name).readall() for name in container.list_blob_names()]
        yield against_bare("into Azurite", ours, b"".join(files).count(b"\n"))
