"""What needs no SQL Server: certificates, retries, settings, and the tables that it would get."""

import os
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pytest
import yaml
from engines.tds_stub import Stub, make_certificate
from harness import ROOT

pytestmark = pytest.mark.slow
pytest.importorskip("mssql_python")

from filemart.build.engines import Mart  # noqa: E402
from filemart.build.engines.server import connection, serving  # noqa: E402
from filemart.build.engines.sqlserver import SqlServer, settings, types  # noqa: E402
from loaders.errors import FilemartError, UsageError  # noqa: E402

PASSWORD = "hunter2;}'{{"
WAKING = (40613, "Database 'filemart' on server 'stub' is not currently available.")
BUSY = (40501, "The service is currently busy.")
DENIED = (18456, "Login failed for user 'analyst'.")


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    return {name: make_certificate(folder, name) for name in ("localhost", "other.example")}


@pytest.fixture
def given(monkeypatch):
    """Sets FILEMART_SQLSERVER_ variables, in place of those of the live suite."""
    for name in [name for name in os.environ if name.startswith("FILEMART_SQLSERVER_")]:
        monkeypatch.delenv(name)

    def set_variables(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"FILEMART_SQLSERVER_{name}", str(value))

    return set_variables


@pytest.fixture
def serve(certificates, given, monkeypatch):
    monkeypatch.setattr(connection, "RETRY_DELAYS", (0, 0, 0))

    def start(*errors, name="localhost", is_trusted=True):
        stub = stack.enter_context(Stub(certificates.get(name), errors))
        threading.Thread(target=stub.serve_forever, args=[0.01], daemon=True).start()
        stack.callback(stub.shutdown)
        given(HOST="localhost", PORT=stub.server_address[1], USER="analyst", PASSWORD=PASSWORD)
        if name and is_trusted:
            monkeypatch.setenv("SSL_CERT_FILE", str(certificates[name][0]))
        return stub

    with ExitStack() as stack:
        yield start


def failure():
    with pytest.raises(FilemartError) as raised:
        SqlServer().retrying(lambda: None)
    assert "hunter2" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(
    "server",
    [{"is_trusted": False}, {"name": "other.example"}, {"name": None}],
    ids=["unknown_authority", "another_host", "no_encryption"],
)
def test_the_password_goes_to_no_unverified_server(serve, server):
    stub = serve(DENIED, **server)
    assert ("TRUST_CERTIFICATE" if stub.certificate else "Encryption not supported") in failure()
    assert (stub.connections > 0, stub.logins) == (True, 0)


def test_dbt_verifies_the_server_too_and_logs_no_password(serve, tmp_path):
    stub = serve(DENIED, is_trusted=False)
    command = [Path(sys.executable).with_name("dbt"), "debug", "--connection", "-t", "sqlserver"]
    command += ["--log-path", tmp_path / "logs"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert "certificate verify failed" in output
    assert (stub.connections > 0, stub.logins) == (True, 0)
    assert "hunter2" not in output + (tmp_path / "logs/dbt.log").read_text()


def test_a_test_servers_certificate_can_be_trusted(serve, monkeypatch):
    stub = serve(DENIED, is_trusted=False)
    monkeypatch.setenv("FILEMART_SQLSERVER_TRUST_CERTIFICATE", "True")
    assert "Login failed for user 'analyst'. Check the FILEMART_SQLSERVER_" in failure()
    assert stub.logins == 1


def test_transient_errors_are_retried_and_others_are_not(serve):
    stub = serve(WAKING, BUSY, DENIED)
    assert "Login failed" in failure()
    assert stub.logins == 3


def test_retries_end(serve):
    stub = serve(BUSY)
    assert "currently busy" in failure()
    assert stub.logins == 4


def test_a_panic_of_the_driver_is_an_error(serve, given):
    serve(is_trusted=False)
    given(TRUST_CERTIFICATE="true")
    with closing(SqlServer()) as server, pytest.raises(FilemartError) as raised:
        server.retrying(lambda: server.bulk_copy("mart", [pa.record_batch({"id": [1]})]))
    assert "bulk copy into mart failed" in str(raised.value)
    assert type(raised.value.__cause__.__cause__).__name__ == "PanicException"


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"HOST": ""}, "HOST"),
        ({"PASSWORD": ""}, "PASSWORD"),
        ({"PORT": "x"}, "PORT"),
        ({"TRUST_CERTIFICATE": "1"}, "TRUST_CERTIFICATE"),
        ({"HOST": "db\\PLANT", "PORT": "1444"}, "PORT"),
        ({"AUTHENTICATION": "entra"}, "AUTHENTICATION"),
        ({"AUTHENTICATION": "ActiveDirectoryPassword"}, "AUTHENTICATION"),
        ({"AUTHENTICATION": "windows"}, "USER and FILEMART_SQLSERVER_PASSWORD"),
        ({"AUTHENTICATION": "ActiveDirectoryServicePrincipal", "PASSWORD": ""}, "PASSWORD"),
    ],
)
def test_a_wrong_setting_is_named(given, wrong, named):
    given(**{"HOST": "db", "USER": "analyst", "PASSWORD": PASSWORD} | wrong)
    with pytest.raises(UsageError, match=f"FILEMART_SQLSERVER_{named}"):
        SqlServer()


def target_of_profile():
    """The sqlserver target, as dbt reads it."""
    from dbt.config.renderer import ProfileRenderer
    from dbt_common.context import set_invocation_context

    set_invocation_context(os.environ)
    profile = yaml.safe_load((ROOT / "profiles.yml").read_text())["filemart"]["outputs"]
    fields = ProfileRenderer({}).render_data(profile["sqlserver"])
    return settings.SQLServerCredentials.from_dict(
        settings.SQLServerCredentials.translate_aliases(fields)
    )


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"USER": "u", "PASSWORD": "p"}, "SERVER=db,1433;Database=filemart;UID=u;PWD=p;"),
        ({"USER": "u", "PASSWORD": "p", "HOST": "db\\PLANT"}, "SERVER=db\\PLANT;"),
        (
            {"AUTHENTICATION": "ActiveDirectoryServicePrincipal", "USER": "id", "PASSWORD": "key"},
            ";Authentication=ActiveDirectoryServicePrincipal;UID=id;PWD=key;",
        ),
        ({"AUTHENTICATION": "Windows"}, ";Database=filemart;Trusted_Connection=yes;encrypt=Yes;"),
        ({"AUTHENTICATION": "ActiveDirectoryMSI"}, ";Authentication=ActiveDirectoryMSI;encrypt"),
        ({"AUTHENTICATION": "ActiveDirectoryDefault"}, ";Authentication=ActiveDirectoryDefault;"),
    ],
)
def test_dbt_and_publish_sign_in_alike(given, values, expected):
    """Nothing connects."""
    given(**{"HOST": "db"} | values)
    login = settings.login_of(settings.target_of_variables())
    assert login == settings.login_of(target_of_profile())
    assert expected in login.connection_string
    assert "PWD" not in repr(login)


def served_table(mart, columns):
    return serving.served_table(SimpleNamespace(served_schema="dbo"), mart, columns)


def test_a_hosts_target_asks_for_windows_authentication_as_dbt_does():
    """Nothing connects."""

    def login(**fields):
        target = settings.SQLServerCredentials(host="db", database="shop", **fields)
        return settings.login_of(target, is_hosted=True)

    assert ";Trusted_Connection=yes;" in login(windows_login=True).connection_string
    with pytest.raises(UsageError, match="Set the target's windows_login"):
        login(authentication="windows")


def test_a_marts_key_is_clustered():
    mart = Mart("delays", "delays", {"OriginCityName": "varchar(50)"}, ("OriginCityName",))
    columns = pa.schema({"OriginCityName": pa.string(), "WeatherDelay": pa.float64()})
    assert types.definition(served_table(mart, columns)) == (
        '("OriginCityName" nvarchar(50) collate Latin1_General_100_BIN2 not null, '
        '"WeatherDelay" float null, primary key clustered ("OriginCityName"))'
    )


def checked(**columns):
    rows = pa.record_batch({"code": ["a"], "well": ["b"], "log": ["c"], "mean": [1.5]} | columns)
    mart = Mart("mart", "mart", {"code": "varchar(4)"}, ("well", "log"))
    return types.checked(served_table(mart, rows.schema), rows)


def test_text_that_just_fits_is_kept():
    columns = {"code": ["東京🚀"], "well": ["ж" * 449], "log": ["c"], "mean": [1.5]}
    assert checked(**columns).to_pydict() == columns


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"code": ["abc🚀"]}, "mart.code holds 4 characters .* has 5"),
        ({"well": ["x" * 451]}, "mart.well holds 450 characters"),
        ({"well": ["x" * 300], "log": ["x" * 151]}, "key of mart .* well and log have 451"),
        ({"mean": [float("inf")]}, "mart.mean has a NaN or an infinity"),
    ],
)
def test_what_sql_server_cannot_hold_is_refused_by_column(columns, message):
    with pytest.raises(FilemartError, match=message):
        checked(**columns)
