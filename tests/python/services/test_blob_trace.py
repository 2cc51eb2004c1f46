"""`filemart trace`, with the lake on Azurite."""

import pytest
from harness import flights

pytestmark = pytest.mark.slow


def test_trace_reads_the_container_and_names_the_original_in_it(blob_home, storage_of):
    home = blob_home.own_project("flights")
    storage = storage_of(home)
    storage.put("landing/flights/a.csv", flights(1, weather=5).encode())
    storage.put("landing/flights/b.csv", flights(1, weather=7).encode())
    home.filemart("run")
    output = " ".join(home.filemart("trace", "fct_flights").split())
    assert "counts 2 flights/b.csv 2 replaced 1 flights/a.csv 2" in output
    assert f"Load 2 is kept as {storage.url('archive/flights')}/" in output
