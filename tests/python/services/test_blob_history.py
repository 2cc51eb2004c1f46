"""The past of a lake on Azurite."""

import pytest
from harness import flights


@pytest.mark.slow
def test_the_past_is_built_from_blob_storage(blob_home, storage_of):
    home, storage = blob_home.own_project("flights"), storage_of(blob_home)
    for number in (11, 22):
        storage.put(f"landing/flights/{number}.csv", flights(number).encode())
        home.filemart("load")
    output = home.filemart("query", "--json", "--as-of", 1, "select flight_number from fct_flights")
    assert output == '{"flight_number": 11}\n'
