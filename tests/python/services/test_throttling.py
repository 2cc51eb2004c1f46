"""`send`, against a small AMQP server on loopback that refuses messages as Service Bus does."""

import threading
import time
from collections import Counter

import pytest
from harness import free_port

pytestmark = pytest.mark.slow
proton = pytest.importorskip("proton")

from proton.handlers import MessagingHandler  # noqa: E402
from proton.reactor import Container  # noqa: E402

WAIT = 3
BUSY = proton.Condition(
    "com.microsoft:server-busy",
    f"The namespace is being throttled. Error code : 50009. Please wait {WAIT} seconds.",
)


class Throttler(MessagingHandler):
    """Refuses every tenth message once. Or, at the first of those, closes the link."""

    def __init__(self, detaches):
        super().__init__(prefetch=100, auto_accept=False)
        self.detaches, self.port, self.listens = detaches, free_port(), threading.Event()
        self.accepted, self.refused_at, self.waits, self.links = Counter(), {}, [], 0

    def on_start(self, event):
        self.acceptor = event.container.listen(f"127.0.0.1:{self.port}")
        self.listens.set()

    def on_link_opening(self, event):
        self.links += 1
        event.link.target.copy(event.link.remote_target)

    def on_connection_closing(self, event):
        if len(self.accepted) == 50:
            self.acceptor.close()

    def on_message(self, event):
        number, delivery = event.message.properties["light"], event.delivery
        if event.link.state & proton.Endpoint.LOCAL_CLOSED:
            return
        if number in self.refused_at:
            self.waits.append(time.monotonic() - self.refused_at[number])
        elif number % 10 == 5 and not (self.detaches and self.refused_at):
            self.refused_at[number] = time.monotonic()
            if self.detaches:
                event.link.condition = BUSY
                event.link.close()
            else:
                delivery.local.condition = BUSY
                self.reject(delivery)
            return
        self.accepted[number] += 1
        self.accept(delivery)


@pytest.mark.parametrize(("detaches", "links"), [(False, 1), (True, 2)])
def test_a_throttled_sender_waits_and_resends_only_what_was_refused(bare_home, detaches, links):
    broker = Throttler(detaches)
    threading.Thread(target=Container(broker).run, daemon=True).start()
    broker.listens.wait()
    bare_home.env["FILEMART_AMQP_URL"] = f"amqp://127.0.0.1:{broker.port}"
    lines = "".join(f"L:{number}\n" for number in range(50))
    output = bare_home.filemart("send", "--address", "telemetry", "--device", "d", stdin=lines)
    assert "Sent 50 messages." in output
    assert output.count("is throttling") == 1
    assert (broker.accepted, broker.links) == (Counter(range(50)), links)
    assert min(broker.waits) >= WAIT
