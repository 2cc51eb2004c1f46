"""The two sides of a message broker: send and receive."""

import os
from contextlib import closing
from typing import Annotated

import typer

from filemart.api.watch import stop_on_signal
from filemart.broker.open_file import OpenFile, recover
from filemart.broker.settings import broker_settings
from filemart.cli.app import app
from filemart.cli.output import complain, count, say, short
from filemart.lake.storage import open_storage
from filemart.notify.channels import open_channels
from filemart.notify.notifier import RETRY_SECONDS, Notifier
from filemart.workspace import Workspace
from loaders.errors import FilemartError, UsageError, needs_extra


@app.command()
def send(
    address: Annotated[str, typer.Option(help="The topic, such as /exchange/telemetry.")],
    device: Annotated[str, typer.Option(help="This device's id.")],
    serial: Annotated[
        str | None, typer.Option(metavar="PORT", help="Read this port, not standard input.")
    ] = None,
    baud: Annotated[int, typer.Option(min=1, help="The serial port's speed.")] = 9600,
) -> None:
    """Send a device's lines, such as T:24_M:21_L:980, to the broker of FILEMART_AMQP_URL."""
    with needs_extra("amqp"):
        from filemart.broker.device import serial_port, standard_input
        from filemart.broker.messages import MAX_ID_LENGTH, is_id
        from filemart.broker.send import Sender
    _check(address)
    if not is_id(device):
        raise UsageError(f"--device must be 1 to {MAX_ID_LENGTH} printable characters.")
    broker = broker_settings(os.environ)
    lines = serial_port(serial, baud, complain) if serial else standard_input()
    sender = Sender(device, stop_on_signal(), complain)
    try:
        sender.run(broker, address, lines)
    finally:
        if unsent := sender.read - sender.sent:
            complain(f"{count(unsent, 'message')} of {sender.read:,} may not have arrived.")
    skipped = f" and skipped {count(sender.garbled, 'garbled line')}" if sender.garbled else ""
    say(f"Sent {count(sender.sent, 'message')}{skipped}.")
    raise typer.Exit(3 if sender.garbled else 0)


@app.command()
def receive(
    address: Annotated[str, typer.Option(help="The subscription, such as /amq/queue/all.")],
    max_lines: Annotated[
        int, typer.Option(min=1, help="Start a new file after so many lines.")
    ] = 1_000_000,
    max_seconds: Annotated[
        float, typer.Option(min=0, help="Start a new file so long after its first line.")
    ] = 10,
    idle_exit: Annotated[
        float | None,
        typer.Option(min=0, metavar="SECONDS", help="Stop once no message has come for so long."),
    ] = None,
    notify: Annotated[
        bool, typer.Option("--notify", help="Send each type-99 message to FILEMART_NOTIFY.")
    ] = False,
) -> None:
    """Write a subscription's messages into landing/telemetry/, until SIGTERM or Ctrl-C."""
    workspace = Workspace.here()
    with needs_extra("amqp"):
        from filemart.broker.receive import Worker
    _check(address)
    broker, storage, stop = broker_settings(os.environ), open_storage(workspace), stop_on_signal()
    channels = open_channels() if notify else []
    if notify and not channels:
        raise UsageError("--notify needs channels. Set FILEMART_NOTIFY to Apprise URLs.")
    notifier = Notifier(storage, channels, _not_sent) if notify else None
    if recovered := recover(storage):
        say(f"Landed {count(recovered, 'file')} that other workers had open.")
    with closing(OpenFile(storage, max_lines, max_seconds)) as file:
        worker = Worker(file, notifier, stop)
        worker.run(broker, address, idle_exit, complain)
    alerts = f", with {count(worker.alerts, 'alert')}," if notifier else ""
    place = short(storage.url("landing/telemetry"))
    say(f"Received {count(worker.stored, 'message')}{alerts} into {place}.")
    if notifier and notifier.unsent:
        raise FilemartError(
            f"Not sent yet: {count(notifier.unsent, 'alert')}. The next start, or run, tries again."
        )


def _not_sent(cause: str) -> None:
    complain(f"{cause} Its alerts are kept, and tried in {RETRY_SECONDS:.0f} s.")


def _check(address: str) -> None:
    if "://" in address or not address.strip() or not address.isprintable():
        raise UsageError(
            "--address names a topic or subscription, such as /amq/queue/all. "
            "The broker's URL goes in FILEMART_AMQP_URL."
        )
