"""One rule decides what is built again: a node's compiled code, its parents and the ledger."""

import json
import re

import pytest
from harness import flights

from filemart.project.files import digest
from filemart.workspace import Workspace

pytestmark = pytest.mark.slow

FILES = {
    "macros/mine.sql": "{% macro bonus() %}0{% endmacro %}\n{% macro unused() %}1{% endmacro %}",
    "models/staging/stg_minutes.sql": """
        select flight_date, weather_delay * {{ var('factor') }} + {{ bonus() }} as minutes
        from {{ live_rows(source('flights', 'on_time')) }}""",
    # As release 0.2.0 had them written, with a `changes` model that is no longer read.
    "models/days.sql": """
        {{ config(
            materialized='by_group',
            meta={'group': 'flight_date', 'changes': 'since_deleted'}
        ) }}
        select flight_date, sum(minutes) as minutes, random() as made
        from {{ ref('stg_minutes') }} group by flight_date""",
    # Its SQL changes with the data, as a pivot's does.
    "models/shares.sql": """
        {{ config(materialized='by_group', meta={'group': 'flight_date'}) }}
        {% set flights = ref('fct_flights') %}
        {% set total = run_query('select count(*) from ' ~ flights)[0][0] if execute %}
        select flight_date, 1 / {{ total }} as share from {{ flights }}""",
    "models/flights_and_loads.sql": """
        select count(*) as pairs
        from {{ ref('fct_flights') }} cross join {{ ref('stg_lake__loads') }}""",
}
ASIDE = "{{ config(schema='aside') }}"
HOOK = "filemart-on-run-start-0"
MINUTES = "select minutes from days order by flight_date"


@pytest.fixture
def home(made_once, tmp_path):
    def make(home):
        home.own_project("flights").write({**FILES, "notes.csv": "id\n1\n"})
        home.filemart("add", "notes", "notes.csv")
        home.edit("dbt_project.yml", "\nflags:", "\nvars: {factor: 1}\nflags:")
        home.drop("flights/a.csv", flights(1))
        home.filemart("run")

    return made_once("analyst's models", make).copy(tmp_path / "home")


def built(home):
    """Run, and return how many models that took."""
    found = re.search(r"Built (\d+) model", home.filemart("run"))
    return int(found[1]) if found else 0


def test_a_macro_or_a_var_rebuilds_the_models_that_use_it_and_no_others(home):
    home.edit("macros/mine.sql", "%}1{%", "%}2{%")
    assert built(home) == 0
    home.edit("macros/mine.sql", "%}0{%", "%}5{%")
    assert (built(home), home.rows(MINUTES)) == (2, [(15,)])
    home.edit("dbt_project.yml", "factor: 1", "factor: \"{{ env_var('PASSENGER_FACTOR', 2) }}\"")
    assert (built(home), home.rows(MINUTES)) == (2, [(25,)])
    home.env["PASSENGER_FACTOR"] = "3"
    assert (built(home), home.rows(MINUTES)) == (2, [(35,)])


def test_a_load_redoes_its_groups_and_reaches_a_model_of_all_loads(home):
    first_day = home.rows("select made from days")
    home.drop("flights/b.csv", flights(2, day="2024-06-02", weather=7))
    home.filemart("run")
    assert home.rows(MINUTES) == [(10,), (7,)]
    assert home.rows("select made from days where minutes = 10") == first_day
    assert home.rows("select share from shares") == [(0.5,), (0.5,)]

    home.drop("notes/a.csv", "id\n1\n")
    home.filemart("run")
    assert home.value("from flights_and_loads") == 2 * 3


def test_plain_dbt_costs_the_next_run_only_what_it_changed(home):
    home.dbt("run", "--select", "days")
    assert built(home) == 1

    home.dbt("run", "--select", "stg_minutes+", "--vars", "{factor: 100}")
    assert home.in_warehouse(MINUTES) == [(1000,)]
    assert (built(home), home.rows(MINUTES)) == (2, [(10,)])

    # Built on a parent that is behind the ledger, it must not pass for up to date.
    home.drop("flights/b.csv", flights(2, day="2024-06-02"))
    home.filemart("load")
    home.dbt("run", "--select", "stg_lake__entries", "fct_flights")
    home.in_warehouse("drop table days")
    home.filemart("run")
    assert home.rows(MINUTES) == [(10,), (10,)]
    assert home.value("select count(*) from fct_flights") == 2


def test_a_run_builds_what_any_kind_of_change_reaches_and_nothing_else(home_with):
    home = home_with("none")

    def write(number):
        files = {
            "vars.yml": f"vars: {{factor: {number}}}",
            "macros/bonus.sql": f"{{% macro bonus() %}}{number}{{% endmacro %}}",
            "seeds/edited.csv": f"n\n{number}\n",
            "seeds/same.csv": "n\n1\n",
            "rates.csv": "n\n1\n",
            "models/outside.yml": "sources: [{name: finance, tables: "
            "[{name: rates, config: {meta: {external_location: rates.csv}}}]}]",
        }
        models = {
            "by_sql": f"select {number} as n from {{{{ ref('same') }}}}",
            "by_var": "select {{ var('factor') }} as n from {{ ref('same') }}",
            "by_macro": "select {{ bonus() }} as n from {{ ref('same') }}",
            "by_seed": "{{ config(materialized='view') }} from {{ ref('edited') }}",
            "by_parent": "from {{ ref('by_seed') }}",
            "by_name": f"{{{{ config(alias='n{number}') }}}} from {{{{ ref('same') }}}}",
            "by_source": "from {{ source('finance', 'rates') }}",
            "by_no_input": "select 1 as n",
            "untouched": "from {{ ref('same') }}, {{ ref('stg_lake__loads') }}",
        }
        home.write(files | {f"models/{name}.sql": sql for name, sql in models.items()})
        return set(models)

    write(1)
    home.filemart("run")
    stale = write(2) - {"untouched"} | {"edited"}
    home.filemart("run")
    results = json.loads((home.path / "warehouse/target/default/run_results.json").read_text())
    assert {each["unique_id"].split(".")[2] for each in results["results"]} - {HOOK} == stale


def test_a_source_outside_the_lake_is_never_taken_for_unchanged(home):
    (home.path / "models/rates.yml").write_text(
        "sources: [{name: finance, tables: [{name: rates, "
        "config: {meta: {external_location: rates.csv}}}]}]"
    )
    home.edit(
        "models/staging/stg_minutes.sql", "{{ bonus() }}", "(from {{ source('finance', 'rates') }})"
    )
    for rate in (1, 2):
        (home.path / "rates.csv").write_text(f"rate\n{rate}\n")
        assert (built(home), home.rows(MINUTES)) == (2, [(10 + rate,)])


def test_a_table_that_was_left_aside_or_emptied_is_built_again(home):
    days = (home.path / "models/days.sql").rename(home.path / "days.sql")
    home.edit("models/marts/flights/fct_flights.sql", "\nselect", f"\n{ASIDE}select")
    home.drop("flights/b.csv", flights(2, day="2024-06-02", weather=7))
    home.filemart("run")

    days.rename(home.path / "models/days.sql")
    home.edit("models/marts/flights/fct_flights.sql", ASIDE, "")
    home.dbt("seed", "--empty", "--select", "carriers")
    home.filemart("run")
    assert home.rows(MINUTES) == [(10,), (7,)]
    assert home.value("select count(*) from fct_flights") == 2
    assert home.value("select carrier_name from agg_carrier_months") == "American Airlines"


def test_an_edit_in_another_package_is_a_change_of_the_project(bare_home, monkeypatch):
    monkeypatch.chdir(bare_home.own_project("none").path)
    macro = bare_home.path / "dbt_packages/shared/macros/rate.sql"
    macro.parent.mkdir(parents=True)
    macro.write_text("{% macro rate() %}1{% endmacro %}")
    before = digest(Workspace.here())
    bare_home.edit(macro, "1", "2")
    assert digest(Workspace.here()) != before


def test_a_backlog_that_is_most_of_a_table_has_it_built_whole(home_with):
    home = home_with("telemetry")
    home.drop(
        "telemetry/a.csv", "".join(f"m{n},p,20,5,5,2024-03-14 10:00\n" for n in range(100_001))
    )
    home.filemart("run")
    log = (home.path / "warehouse/logs/dbt.log").read_text()
    assert re.search(r"fct_telemetry_readings \.* \[OK 100001 ", log)
    assert home.value("select count(*) from fct_telemetry_readings") == 100_001
    assert home.in_warehouse("from duckdb_tables() where table_name like '%groups'") == []
