"""Input past a limit is refused with its reason, in little memory, and blocks nothing."""

import gzip
import os
import resource

import pytest
from harness import flights

MEMORY = 1 << 30


def packed(start, unit, megabytes):
    """A gzip of a long repetition, made without holding it."""
    return gzip.compress(start) + gzip.compress(unit * ((1 << 20) // len(unit))) * megabytes


@pytest.mark.slow
def test_oversized_input_is_refused_under_a_memory_cap(bare_home):
    refusals = {
        "flights/bomb.csv.gz": (packed(b"", b"\0", 2000), "times its packed size"),
        "flights/line.csv.gz": (packed(b"FL_DATE,ORIGIN\n", b"x", 200), "4,000,000 bytes"),
        "flights/wide.csv": (b"FL_DATE,ORIGIN" + b",x" * 100_000, "fields"),
        "telemetry/line.csv.gz": (packed(b"", b"1,", 200), "4,000,000 bytes"),
        "devices/any/deep.json.gz": (packed(b"", b"[", 100), "deep"),
        "devices/any/deep.xml.gz": (packed(b"", b"<a>", 200), "deep"),
        "devices/any/large.json.gz": (packed(b'[{"a":1},{"a":"', b"x", 200), "128 MB"),
        "devices/any/record.xml.gz": (packed(b"<a><b>", b"<c/>", 200), "MB"),
    }
    for name, (content, _) in refusals.items():
        bare_home.drop(name, content)
    huge = bare_home.drop("flights/huge.csv", "")
    os.truncate(huge, 17 << 30)
    bare_home.drop("flights/good.csv", flights(1))

    load = bare_home.start(
        "load", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    )
    output = load.communicate()[0]

    assert "huge.csv: over 16 GB" in output
    huge.unlink()
    loads = {f"{each.area}/{each.path}": each for each in bare_home.ledger().loads()}
    assert loads.pop("flights/good.csv").rows_loaded == 1
    assert loads.keys() == refusals.keys()
    for name, (_, reason) in refusals.items():
        assert loads[name].status == "quarantined"
        assert reason in loads[name].reason, name
