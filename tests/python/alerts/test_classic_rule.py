"""The shipped rule, from files to mail: value1 comes as XML and value2 as CSV."""

import shutil
from datetime import datetime, timedelta

import pytest


def at(minute):
    return datetime(2026, 1, 1, 10) + timedelta(minutes=minute)


def drop_value1(home, device, first, last, value=0.6):
    records = "".join(
        f'<reading timestamp="{at(minute).isoformat()}Z" value1="{value}"/>'
        for minute in range(first, last + 1)
    )
    home.drop(f"devices/meter/{device}/{first}.xml", f"<readings>{records}</readings>")


def drop_value2(home, device, first, last, value=1.6):
    rows = "".join(f"{device},{at(minute)},{value}\n" for minute in range(first, last + 1))
    home.drop(f"devices/gauge/{device}-{first}.csv", f"device_id,timestamp,value2\n{rows}")


def alerts(home):
    return home.rows("select device_id, fired_at, ended_at, status from fct_alerts order by all")


@pytest.mark.slow
def test_it_fires_at_the_right_minute_and_no_rebuild_or_late_file_repeats_its_mail(
    home_with, mailbox
):
    home = home_with("devices")
    home.env["FILEMART_NOTIFY"] = mailbox.url
    drop_value1(home, "xml-first", 0, 70)
    drop_value2(home, "csv-first", 7, 70)
    drop_value1(home, "missed", 0, 45)  # held from 30 to 45
    home.filemart("run")
    assert alerts(home) == []

    drop_value2(home, "xml-first", 7, 70)
    drop_value1(home, "csv-first", 0, 70)
    drop_value2(home, "missed", 16, 70)  # held from 46
    assert "Alerts not sent: URL 1 of FILEMART_NOTIFY" in home.filemart("run", status=1)
    unchanged = ("xml-first", at(37), None, "firing")
    assert alerts(home) == [("csv-first", at(37), None, "firing"), unchanged]

    mailbox.start()
    assert "The marts are up to date" in home.filemart("run")
    home.filemart("run")
    [mail] = mailbox.messages
    assert mail["Subject"] == "filemart alerts: 2 firing"
    assert "classic (critical) on xml-first, since 2026-01-01 10:37:00 UTC" in mail.get_content()

    drop_value2(home, "csv-first", 2, 6)
    shutil.rmtree(home.path / "warehouse")
    shutil.rmtree(home.path / "published")
    home.filemart("run", "--full-refresh")
    assert alerts(home) == [("csv-first", at(32), None, "firing"), unchanged]
    assert len(mailbox.messages) == 1

    drop_value1(home, "csv-first", 71, 75)
    drop_value2(home, "csv-first", 71, 75, value=1.5)
    home.filemart("run")
    assert alerts(home) == [("csv-first", at(32), at(71), "recovered"), unchanged]
    assert [mail["Subject"] for mail in mailbox.messages[1:]] == ["filemart alerts: 1 recovered"]


def test_the_demos_alerts_reach_no_channel(demo, tmp_path, mailbox):
    assert (demo.path / "sent.json").read_text() == "[]"
    home = demo.copy(tmp_path / "home")
    home.env["FILEMART_NOTIFY"] = mailbox.start().url
    home.filemart("run")
    assert home.value("select count(*) from fct_alerts where rule_id = 'classic'") > 0
    assert mailbox.messages == []
