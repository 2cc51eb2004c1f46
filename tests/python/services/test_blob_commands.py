"""The commands, with the lake on Azurite."""

import base64
import random
import re
import sys
import threading
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from urllib.parse import parse_qs, unquote

import pytest
from automation.documents import document
from harness import ROOT, Home, Rows, flights, free_port
from services.azurite import ACCOUNT, KEY, connection_string, endpoint

from loaders.errors import UsageError

pytestmark = pytest.mark.slow


def sas(container, permission="rcwdl"):
    from azure.storage.blob import generate_container_sas

    expiry = datetime.now(UTC) + timedelta(hours=1)
    return generate_container_sas(
        ACCOUNT, container.container_name, KEY, permission=permission, expiry=expiry
    )


def use_sas(home, token, port):
    del home.env["AZURE_STORAGE_CONNECTION_STRING"]
    home.env |= {"AZURE_STORAGE_SAS_TOKEN": token, "AZURE_STORAGE_SERVICE_ENDPOINT": endpoint(port)}


def assert_no_trace_of(token, home, output):
    # The longest stretch that reads the same however it is escaped.
    secret = max(re.split(r"\W", parse_qs(token)["sig"][0]), key=len)
    assert secret not in output
    for path in filter(Path.is_file, home.path.rglob("*")):
        assert secret.encode() not in path.read_bytes(), path


def loads(home):
    found, _ = document(home, "status", "--all")
    return sorted((each["path"], each["status"], each["rows_loaded"]) for each in found["loads"])


def flight_marts(home):
    """Less the columns that tell when, and after which other files, each file was loaded."""
    names = [path.stem for path in ROOT.glob("models/marts/flights/*.sql")]
    kept = "columns(lambda name: not regexp_matches(name, 'load_id|loaded_at'))"
    return {name: Rows(home.rows(f"select {kept} from {name}")) for name in names}


def plain_dbt(home, *arguments, status=0):
    """On the home's project, with the plugin that Blob Storage needs."""
    plugged = "type: duckdb\n      plugins: [{module: filemart.build.blob_plugin}]"
    profile = (ROOT / "profiles.yml").read_text().replace("type: duckdb", plugged)
    home.write({"warehouse/profiles.yml": profile})
    places = ["--profiles-dir", "warehouse"]
    return home.call([Path(sys.executable).with_name("dbt"), *arguments, *places], status)


def test_the_demo_gives_the_marts_of_a_folder(blob_home, azurite, container, demo):
    token = sas(container)
    use_sas(blob_home, f"?{token}", azurite.port)
    before = set(blob_home.own_project("flights").path.iterdir())
    output = blob_home.filemart("demo", "--no-dashboards")
    expected, marts = flight_marts(demo), flight_marts(blob_home)
    assert expected["fct_flights"]
    assert [name for name, rows in expected.items() if marts[name] != rows] == []
    folders = {name.split("/")[2] for name in container.list_blob_names()}
    assert folders - {"quarantine"} == {"lake", "archive"}
    assert {path.name for path in set(blob_home.path.iterdir()) - before} == {
        "own_files",
        "published",
    }

    output += plain_dbt(blob_home, "build", "--select", "+fct_rejected_rows")
    assert_no_trace_of(token, blob_home, output)


def test_two_racing_loaders_commit_each_file_once(blob_home, storage_of, proxy, tmp_path):
    storage = storage_of(blob_home)
    for number in range(1, 31):
        storage.put(f"landing/flights/{number}.csv", flights(number).encode())

    # Both have read every file, and ask for the same place in the ledger at the same moment.
    together, commits = threading.Barrier(2), []

    def hold_the_first_commits(request):
        if request.command == "PUT" and "ledger" in request.path and len(commits) < 2:
            commits.append(request.path)
            together.wait(120)

    proxy.fault = hold_the_first_commits
    machines = [blob_home, Home(tmp_path / "other")]
    for machine in machines:
        machine.env = blob_home.env | {
            "AZURE_STORAGE_CONNECTION_STRING": connection_string(proxy.port)
        }
    for loader in [machine.start("load") for machine in machines]:
        output, _ = loader.communicate(timeout=300)
        assert loader.returncode == 0, output

    assert commits[0] == commits[1]
    assert loads(blob_home) == sorted((f"{number}.csv", "loaded", 1) for number in range(1, 31))
    assert (len(list(storage.list("landing"))), len(list(storage.list("archive/flights")))) == (
        0,
        30,
    )


def test_local_files_are_uploaded_reloaded_and_withdrawn(blob_home, container, storage_of):
    storage = storage_of(blob_home)
    name = container.container_name
    blob_home.env["FILEMART_STORAGE"] = f"abfss://{name}@{ACCOUNT}.dfs.example.test/site a/marts/"
    (blob_home.path / "june.csv").write_text(flights(1))
    (blob_home.path / "bad.csv").write_text("not,a\nflight,file\n")
    blob_home.filemart("load", "flights", "june.csv", "bad.csv", status=3)
    assert (blob_home.path / "june.csv").exists()
    assert [file.key.rpartition("/")[2] for file in storage.list("quarantine")] == ["bad.csv"]
    assert "Loaded 1 row" in blob_home.filemart("reload", "june.csv")
    blob_home.filemart("withdraw", "june.csv")
    assert re.search(r"june.csv\s+withdrawn", blob_home.filemart("status", "--all"))


def test_trace_and_the_past_read_the_container(blob_home, storage_of):
    home, storage = blob_home.own_project("flights"), storage_of(blob_home)
    for name, minutes in [("a", 5), ("b", 7)]:
        storage.put(f"landing/flights/{name}.csv", flights(1, weather=minutes).encode())
        home.filemart("load")
    home.filemart("run")

    output = " ".join(home.filemart("trace", "fct_flights").split())
    assert "counts 2 flights/b.csv 2 replaced 1 flights/a.csv 2" in output
    assert f"Load 2 is kept as {storage.url('archive/flights')}/" in output
    sql = "select weather_delay_minutes as minutes from fct_flights"
    assert home.filemart("query", "--json", "--as-of", 1, sql) == '{"minutes": 5.0}\n'


def test_storage_that_goes_away_in_mid_load_loses_nothing(blob_home, container, storage_of, proxy):
    storage, token = storage_of(blob_home), sas(container)
    for number in (1, 2):
        storage.put(f"landing/flights/{number}.csv", flights(number).encode())
    use_sas(blob_home, token, proxy.port)
    proxy.fault = lambda request: (
        "lose the answer" if request.command == "PUT" and "ledger" in request.path else None
    )
    output = blob_home.filemart("load", status=1)
    assert f"127.0.0.1:{proxy.port} cannot be reached" in output
    assert_no_trace_of(token, blob_home, output)
    assert len(list(storage.list("landing"))) == 2

    proxy.fault = lambda request: None
    blob_home.filemart("load")
    assert loads(blob_home) == [("1.csv", "loaded", 1), ("2.csv", "loaded", 1)]
    assert not list(storage.list("landing"))


@pytest.mark.parametrize("reads_before", [0, 1])
def test_storage_that_goes_away_in_mid_build_publishes_nothing(
    blob_home, container, storage_of, proxy, reads_before
):
    """The first read is of the part's footer, as dbt connects. The second is a model's."""
    blob_home.own_project("telemetry")
    rng = random.Random(5)  # the part must be larger than the 2 MB that DuckDB reads at once
    rows = (f"{rng.randbytes(120).hex()},d,1,2,3,2024-06-01 00:00:00\n" for _ in range(20_000))
    storage_of(blob_home).put("landing/telemetry/1.csv", "".join(rows).encode())
    token = sas(container)
    use_sas(blob_home, token, proxy.port)
    reads = count(1)

    def fail_reads(request):
        is_read = request.command == "GET" and "parts/telemetry" in unquote(request.path)
        return "down" if is_read and next(reads) > reads_before else None

    proxy.fault = fail_reads
    output = blob_home.filemart("run", status=1)
    assert "cannot be reached" in output
    assert len(output.splitlines()) < 10, output
    assert not (blob_home.path / "published" / "marts.duckdb").exists()
    assert_no_trace_of(token, blob_home, output)


def test_wrong_credentials_and_a_wrong_container_are_named(blob_home, azurite, container):
    wrong = base64.b64encode(b"not the key of this account").decode()
    right = dict(blob_home.env)
    for key in (wrong, wrong[:-3]):
        blob_home.env["AZURE_STORAGE_CONNECTION_STRING"] = connection_string(azurite.port, key)
        output = blob_home.filemart("status", status=1)
        assert "credentials" in output
        assert key not in output

    blob_home.env = right | {"FILEMART_STORAGE": "az://misspelt/marts"}
    assert "no such container" in blob_home.filemart("run", status=1)


@pytest.mark.parametrize(
    ("address", "secret", "expected"),
    [
        ("az://lake", "hunter2", "malformed"),
        ("az://lake", "BlobEndpoint={endpoint};AccountName=hunter2", "no key or signature"),
        ("abfs://lake@other.dfs.example.test", "{right}", "names the account other"),
    ],
)
def test_an_unusable_connection_string_is_refused(blob_home, storage_of, address, secret, expected):
    port = free_port()
    secret = secret.format(endpoint=endpoint(port), right=connection_string(port))
    blob_home.env |= {"FILEMART_STORAGE": address, "AZURE_STORAGE_CONNECTION_STRING": secret}
    with pytest.raises(UsageError, match=expected) as refusal:
        storage_of(blob_home)
    assert "hunter2" not in str(refusal.value)


def test_with_no_credentials_filemart_and_plain_dbt_say_so(bare_home):
    bare_home.own_project("none").env["FILEMART_STORAGE"] = "az://lake/marts"
    assert "no credentials" in bare_home.filemart("run", status=2)
    assert "filemart.build.blob_plugin" in bare_home.dbt("run", "-s", "agg_areas", status=(1, 2))
    assert "no credentials" in plain_dbt(bare_home, "build", status=2)
