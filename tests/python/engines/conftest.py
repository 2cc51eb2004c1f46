import json
from types import SimpleNamespace

import pytest
import webhooks
import yaml
from engines import live, parity

# Compiling and describing each query costs Spark more than running it on so few rows.
SPARK_DEFAULTS = """
spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m
spark.sql.ui.explainMode simple
spark.sql.codegen.wholeStage false
spark.sql.codegen.factoryMode NO_CODEGEN
spark.sql.adaptive.enabled false
spark.sql.shuffle.partitions 2
"""


def keep_unit_tests_of(area, home):
    for path in home.path.glob("models/**/*.yml"):
        described = yaml.safe_load(path.read_text())
        if path.parent.name != area and described.pop("unit_tests", None):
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
        keep_unit_tests_of("telemetry", home)  # all of them would take half as long again
        (home.path / "spark-defaults.conf").write_text(SPARK_DEFAULTS)

        with webhooks.serving() as server:
            home.env["FILEMART_NOTIFY"] = f"json://{server.address}"
            home.env["SPARK_CONF_DIR"] = str(home.path)
            home.env["TZ"] = "America/New_York"  # no result may depend on the machine's zone
            del home.env["DBT_EXCLUDE_RESOURCE_TYPES"]
            home.filemart("run", "--target", "spark", status=3)
        (home.path / "sent.json").write_text(json.dumps(server.posts))

    return made_once("parity-spark", build)


@pytest.fixture(scope="session")
def sqlserver(request, tmp_path_factory):
    """The same lake built on SQL Server: its home and database, and what the first build gave."""
    with live.new_database() as database:
        folder = tmp_path_factory.mktemp("sqlserver")
        home = parity.unbuilt_copy(request.getfixturevalue("on_duckdb"), folder)
        home.env["FILEMART_SQLSERVER_DATABASE"] = database.name
        unit_tests_left_out = home.env.pop("DBT_EXCLUDE_RESOURCE_TYPES")
        home.filemart("run", "--target", "sqlserver", status=3)
        home.env["DBT_EXCLUDE_RESOURCE_TYPES"] = unit_tests_left_out
        marts = parity.published(home)
        yield SimpleNamespace(
            home=home, database=database, published=marts, served=database.served(marts)
        )


@pytest.fixture(
    scope="session",
    params=["duckdb", "spark", pytest.param("sqlserver", marks=pytest.mark.sqlserver)],
)
def marts(request):
    """What each engine at hand made of that lake."""
    if request.param == "sqlserver":
        return request.getfixturevalue("sqlserver").published
    return parity.published(request.getfixturevalue(f"on_{request.param}"))


@pytest.fixture
def database(monkeypatch):
    """An empty database, which filemart uses in this process and in homes made after it."""
    with live.new_database() as database:
        monkeypatch.setenv("FILEMART_SQLSERVER_DATABASE", database.name)
        yield database
