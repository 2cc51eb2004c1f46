import json
import pickle
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import webhooks
import yaml
from engines import parity, server_history, sqlserver

SERVERS = ["postgres", pytest.param("sqlserver", marks=pytest.mark.sqlserver)]

# Compiling and describing each query costs Spark more than running it on so few rows.
SPARK_DEFAULTS = """
spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m
spark.sql.ui.explainMode simple
spark.sql.codegen.wholeStage false
spark.sql.codegen.factoryMode NO_CODEGEN
spark.sql.adaptive.enabled false
spark.sql.shuffle.partitions 2
"""


def keep_tests_of(area, home):
    """The tests of the others would take half as long again, and their marts are compared."""
    for path in home.path.glob("models/**/*.yml"):
        if path.parent.name != area:
            described = yaml.safe_load(path.read_text())
            described.pop("unit_tests", None)
            for model in described.get("models", []):
                model.pop("data_tests", None)
            path.write_text(yaml.dump(described, sort_keys=False))


@pytest.fixture(scope="session")
def on_duckdb(made_once):
    return made_once("parity", parity.fill)


@pytest.fixture(scope="session")
def on_spark(made_once, on_duckdb):
    """The same lake built on Spark. What it sent to a webhook is in sent.json."""
    pytest.importorskip("pyspark")

    def build(home):
        parity.unbuilt_copy(on_duckdb, home.path)
        keep_tests_of("telemetry", home)
        (home.path / "spark-defaults.conf").write_text(SPARK_DEFAULTS)

        with webhooks.serving() as server:
            home.env["FILEMART_NOTIFY"] = f"json://{server.address}"
            home.env["SPARK_CONF_DIR"] = str(home.path)
            home.env["TZ"] = "America/New_York"  # no result may depend on the machine's zone
            del home.env["DBT_EXCLUDE_RESOURCE_TYPES"]
            home.filemart("run", "--target", "spark", status=3)
        (home.path / "sent.json").write_text(json.dumps(server.posts))

    return made_once("parity-spark", build)


@contextmanager
def new_database(request, kind):
    server = request.getfixturevalue("postgres_server") if kind == "postgres" else sqlserver
    with server.new_database() as database:
        yield database


@pytest.fixture(params=SERVERS)
def database(request, monkeypatch):
    """An empty database on each kind of server. filemart uses it in this process."""
    with new_database(request, request.param) as database:
        for name, value in database.env.items():
            monkeypatch.setenv(name, value)
        yield database


@pytest.fixture
def small(database, small_project):
    """That project, pointed at that database."""
    small_project.env |= database.env
    return small_project


@pytest.fixture
def small_project(made_once, tmp_path):
    """One added source with a file to load, and a table made from it. It builds in seconds."""

    def make(home):
        home.own_project("none").write({"a.csv": parity.readings(1)})
        home.filemart("add", "readings", "a.csv", "--key", "id")
        select = "select device, max(degrees) as degrees from {{ ref('fct_readings') }}"
        home.write({"models/agg_devices.sql": f"{select} group by device"})
        home.drop("readings/a.csv", parity.readings(1))

    return made_once("readings", make).copy(tmp_path / "small")


def on_server(request, kind):
    """The same lake and its further history on a server: what each step served, by its name."""
    if kind == "sqlserver":
        sqlserver.skip_if_absent()

    def play(home):
        on_duckdb = request.getfixturevalue("on_duckdb")
        parity.unbuilt_copy(on_duckdb, home.path)
        with new_database(request, kind) as database:
            steps = dict(server_history.steps(home, database, on_duckdb))
            steps["password"] = home.env[f"FILEMART_{kind.upper()}_PASSWORD"]
        (home.path / "steps.pickle").write_bytes(pickle.dumps(steps))

    home = request.getfixturevalue("made_once")(f"parity-{kind}", play)
    return SimpleNamespace(home=home, **pickle.loads((home.path / "steps.pickle").read_bytes()))


@pytest.fixture(scope="session", params=SERVERS)
def history(request):
    return on_server(request, request.param)


@pytest.fixture(scope="session", params=["duckdb", "spark", *SERVERS])
def marts(request):
    """What each engine at hand made of that lake."""
    if request.param in ("duckdb", "spark"):
        return parity.published(request.getfixturevalue(f"on_{request.param}"))
    return on_server(request, request.param).first.published
