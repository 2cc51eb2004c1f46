"""`send` and `receive`, on RabbitMQ."""

import os
import signal
import socket
import subprocess
from contextlib import closing

import pytest
from harness import free_port, read_until, wait_for
from services.rabbitmq import ALERT, ALL, PASSWORD, TOPIC

from filemart.broker.open_file import OPEN_FILES
from filemart.broker.settings import broker_settings
from loaders.errors import FilemartError
from loaders.formats.tabular.rows import cells_of

pytestmark = pytest.mark.slow
SEND = ("send", "--address", TOPIC, "--device", "007")
RECEIVE = ("receive", "--address", ALL)
UNTIL_QUIET = ("--idle-exit", 2)


def lines(start, stop):
    return "".join(f"T:24_M:21_L:{number}\n" for number in range(start, stop))


def landed(storage):
    rows = []
    for file in storage.list("landing/telemetry"):
        with storage.open(file.key) as stream:
            rows += [cells_of(line, ",") for line in stream.read().decode().splitlines()]
    return rows


def open_bytes(storage):
    return sum(file.size for file in storage.list(OPEN_FILES))


def finish(process, status=0):
    output, _ = process.communicate(timeout=300)
    assert "Traceback" not in output, output
    assert process.returncode == status, output
    return output


def feed(sender, text):
    """Return once it has read the text, which it shows by refusing the next line."""
    print(f"{text}garbled", file=sender.stdin, flush=True)
    read_until(sender, "Skipped")


def test_20000_messages_count_once_after_a_kill_and_a_restart(
    home_with, rabbitmq, storage_of, start
):
    home = home_with("telemetry")
    home.env["FILEMART_AMQP_URL"] = rabbitmq.new_url()
    storage = storage_of(home)
    sender = start(home, *SEND, stdin=subprocess.PIPE)
    killed = start(home, *RECEIVE, "--max-seconds", 3600)
    sender.stdin.write(lines(0, 12_000))
    wait_for(lambda: open_bytes(storage) > 100_000)
    killed.kill()
    assert not landed(storage)

    survivor = start(home, *RECEIVE, "--max-lines", 3000, "--max-seconds", 3600)
    read_until(survivor, "Landed 1 file")
    wait_for(lambda: open_bytes(storage))
    switched_off = start(home, *SEND, stdin=subprocess.PIPE)
    feed(switched_off, "")
    sender.stdin.write(lines(12_000, 16_000))
    rabbitmq.shut_down()
    try:
        sender.stdin.write(lines(16_000, 20_000))
        feed(switched_off, "T:1\n")
        switched_off.terminate()
        assert "1 message of 1 may not have arrived" in finish(switched_off, status=1)
    finally:
        rabbitmq.start()
    assert "Sent 20,000 messages." in finish(sender)
    read_until(survivor, "Connected again")
    home.filemart(*RECEIVE, *UNTIL_QUIET)
    survivor.terminate()
    finish(survivor)
    # What the survivor held unsettled has gone back to the queue.
    home.filemart(*RECEIVE, *UNTIL_QUIET)

    home.filemart("run")
    lights = home.rows("select light from fct_telemetry_readings order by light")
    assert lights == [(number,) for number in range(20_000)]
    assert home.rows("select device_id, avg_temperature from agg_device_temperature") == [
        ("007", 24)
    ]


def test_workers_share_a_subscription_on_blob_storage(site, blob_home, storage_of, start):
    storage = storage_of(blob_home)
    workers = []
    for _ in range(2):
        before = set(storage.list(OPEN_FILES))
        workers.append(start(site, *RECEIVE, "--max-lines", 700, "--max-seconds", 1))
        wait_for(lambda before=before: set(storage.list(OPEN_FILES)) - before)
    site.filemart(*SEND, stdin=lines(0, 3000))
    wait_for(lambda: len(landed(storage)) >= 3000)
    for worker in workers:
        worker.terminate()
        assert "Received 0 " not in finish(worker)
    assert sorted(int(row[3]) for row in landed(storage)) == list(range(3000))
    assert not list(storage.list(OPEN_FILES))


def test_nothing_is_settled_while_the_storage_is_away(site, blob_home, storage_of, proxy):
    storage, direct = storage_of(blob_home), dict(site.env)
    site.filemart(*SEND, stdin=lines(0, 5))
    setting = "AZURE_STORAGE_CONNECTION_STRING"
    site.env[setting] = direct[setting].replace(f":{proxy.upstream_port}/", f":{proxy.port}/")
    proxy.fault = lambda request: "down" if "appendblock" in request.path else None
    assert "cannot be reached" in site.filemart(*RECEIVE, status=1)
    site.env = direct
    site.filemart(*RECEIVE, *UNTIL_QUIET)
    assert [row[3] for row in landed(storage)] == list("01234")


def test_garbled_lines_are_skipped_and_unreadable_messages_rejected(site, storage_of):
    from proton import Message

    from filemart.broker.link import BrokerLink

    with closing(BrokerLink(broker_settings(site.env), TOPIC, sends=True)) as other:
        bodies = (b"\xff\x00", b"x" * (2 << 20))
        deliveries = [other.link.send(Message(body, subject="x")) for body in bodies]
        wait_for(lambda: other.pump() or all(each.settled for each in deliveries))
    output = site.filemart(*SEND, stdin="\ufeffL:1_T:2_M:3_fw:1.10\r\n\nT:2\x1b_M\nT:5", status=3)
    assert "Skipped line 3" in output
    assert "Sent 2 messages and skipped 1 garbled line." in output

    assert "Received 4 messages" in site.filemart(*RECEIVE, *UNTIL_QUIET)
    rows = landed(storage_of(site))
    assert [row[1:5] + row[6:] for row in rows[2:]] == [
        ["007", "2", "1", "3", '{"fw": "1.10"}'],
        ["007", "5", "", "", ""],
    ]
    site.filemart("load", status=3)
    assert [(load.rows_loaded, load.rows_rejected) for load in site.ledger().loads()] == [(2, 2)]
    assert "Received 0 messages" in site.filemart(*RECEIVE, "--idle-exit", 1)


def test_dotnet_messages_that_waited_out_an_outage_soon_land_with_their_own_times(
    site, storage_of, start
):
    from proton import Message, decimal128, float32, symbol, timestamp

    from filemart.broker.link import BrokerLink

    values = [float32(24.1), decimal128(bytes.fromhex("303e" + "00" * 13 + "f2"))]
    stamp = {symbol("x-opt-enqueued-time"): timestamp(1_700_009_000_000)}
    with closing(BrokerLink(broker_settings(site.env), TOPIC, sends=True)) as other:
        sent = [
            other.link.send(
                Message(b"", id=f"m{hour}", subject="x", properties={"did": "d", "T": value},
                        creation_time=1_699_999_200 + 3600 * hour, annotations=stamp)
            )
            for hour, value in enumerate(values)
        ]  # fmt: skip
        wait_for(lambda: other.pump() or all(each.settled for each in sent))
    start(site, *RECEIVE)
    storage = storage_of(site)
    wait_for(lambda: len(landed(storage)) == 2)
    assert [(row[2], row[5]) for row in landed(storage)] == [
        ("24.1", "2023-11-14 22:00:00.000"),
        ("24.2", "2023-11-14 23:00:00.000"),
    ]


def test_only_type_99_is_notified_and_a_channel_that_is_down_misses_nothing(site, webhook, mailbox):
    site.env["FILEMART_NOTIFY"] = f"{mailbox.url} json://{webhook.address}"
    site.filemart(*SEND, stdin="T:99\nT:1_type:99\nT:2_type:9\nT:3_type:990\ntype:99_T:4\n")
    notifier = ("receive", "--address", ALERT, "--notify", *UNTIL_QUIET)
    output = site.filemart(*notifier, status=1)
    assert "Received 2 messages, with 2 alerts" in output
    assert "Not sent yet: 2 alerts" in output

    mailbox.start()
    site.filemart(*notifier)
    mails = [mail.get_body().get_content() for mail in mailbox.messages]
    for texts in (mails, [post["message"] for post in webhook.posts]):
        assert len(texts) == 2
        for text, temperature in zip(texts, (1, 4), strict=True):
            assert "did: 007" in text
            assert f"temperature: {temperature}.0" in text
    assert "Received 5 messages" in site.filemart(*RECEIVE, *UNTIL_QUIET)


def test_a_serial_port_is_read_again_after_it_was_unplugged(site, storage_of, start):
    port, storage = site.path / "ttyUSB0", storage_of(site)

    def plug_in():
        board, computer = os.openpty()
        port.unlink(missing_ok=True)
        port.symlink_to(os.ttyname(computer))
        return board, computer

    def print_until_landed(board, light):
        def has_landed():
            os.write(board, b"\r\nT:24_L:%d\r\n" % light)
            return any(row[3] == str(light) for row in landed(storage))

        wait_for(has_landed)

    ends = plug_in()
    start(site, *RECEIVE, "--max-seconds", 0)
    sender = start(site, *SEND, "--serial", port)
    print_until_landed(ends[0], 111)
    os.write(ends[0], b"T:24_L:11")
    unplugged, ends = ends, plug_in()
    for end in unplugged:
        os.close(end)
    read_until(sender, "is back")
    print_until_landed(ends[0], 222)
    sender.send_signal(signal.SIGINT)
    assert sender.wait(60) in (0, 3)  # the port may have been opened in mid-line
    assert "11" not in {row[3] for row in landed(storage)}
    for end in ends:
        os.close(end)


def test_tls_verifies_the_peer(site, rabbitmq):
    plain = site.env["FILEMART_AMQP_URL"]
    secure = plain.replace("amqp:", "amqps:").replace(f":{rabbitmq.port}", f":{rabbitmq.tls_port}")
    site.env["FILEMART_AMQP_URL"] = secure.replace("127.0.0.1", "localhost")
    assert "is not trusted" in site.filemart(*SEND, status=1)
    site.env["SSL_CERT_FILE"] = str(rabbitmq.authority)
    site.filemart(*SEND, stdin=lines(0, 1500))
    assert "Received 1,500 messages" in site.filemart(*RECEIVE, *UNTIL_QUIET)
    site.env["FILEMART_AMQP_URL"] = secure
    assert "not valid for '127.0.0.1'" in site.filemart(*SEND, status=1)


def test_each_wrong_setting_is_named_without_the_password(site, rabbitmq):
    url, port = site.env["FILEMART_AMQP_URL"], f":{rabbitmq.port}"
    for setting, command, expected in [
        (url.replace(PASSWORD, f"{PASSWORD}x"), RECEIVE, "refused the user or password"),
        (url.replace(port, f":{free_port()}"), SEND, "cannot be reached (Connection refused)"),
        (url.replace(port, f":{rabbitmq.tls_port}"), SEND, "amqps:// for TLS"),
        (url, ("receive", "--address", "/amq/queue/none"), "did not open /amq/queue/none"),
        (url, (*SEND, "--address", "/exchange/none"), "did not open /exchange/none"),
        (url, (*SEND, "--address", "/amq/queue/none"), "did not open /amq/queue/none"),
        (url, (*SEND, "--address", url), "goes in FILEMART_AMQP_URL"),
        (url, (*SEND, "--serial", "none"), "Check --serial"),
        (url, (*RECEIVE, "--notify"), "Set FILEMART_NOTIFY"),
    ]:
        site.env["FILEMART_AMQP_URL"] = setting
        output = site.filemart(*command, status=(1, 2))
        assert expected in output
        assert len(output.splitlines()) == 1
        assert "print+this" not in output


def test_a_server_that_never_answers_is_given_up_on(monkeypatch):
    link = pytest.importorskip("filemart.broker.link")
    monkeypatch.setattr(link, "ANSWER_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"amqp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(FilemartError, match="did not let filemart sign in"):
            link.BrokerLink(broker_settings({"FILEMART_AMQP_URL": url}), ALL, sends=False)
