import json
import shlex

import pytest
from harness import zipped
from saved_tables import workbook
from tracing.tracer import tracer_of

FLIGHT = "FL_DATE,OP_UNIQUE_CARRIER,OP_CARRIER_FL_NUM,ORIGIN,DEST,"


def flights(columns, *rows):
    """Each row is a flight's number and its values in these columns."""
    lines = (f"2024-01-05,AA,{number},JFK,LAX,{values}\n" for number, values in rows)
    return f"{FLIGHT}{columns}\n{''.join(lines)}"


def orders(*rows, sku="a"):
    records = ({"id": id, "state": state, "items": [{"sku": sku}]} for id, state in rows)
    return "".join(f"{json.dumps(each)}\n" for each in records)


# In the order of their arrival. Those named `wrong` are withdrawn.
FILES = {
    "flights/delays.csv": flights("ARR_DELAY,WEATHER_DELAY", (1, "90,77"), (2, "300,300")),
    "flights/tails.zip": zipped({"2024/tails.csv": flights("TAIL_NUM", (1, "N123AA"))}),
    "flights/again.csv": flights("ARR_DELAY,WEATHER_DELAY", (1, "90,77"), (2, "300,300")),
    "flights/first.csv": flights("ARR_DELAY", (3, 5), (4, 1)),
    "flights/corrected.csv": flights("ARR_DELAY", (4, 1), (3, 7), (5, 0), (6, "soon")),
    "flights/wrong.csv": flights("ARR_DELAY", (3, 999)),
    "flights/twins.csv": flights("CRS_DEP_TIME", (7, "0800"), (7, "1500")),
    "flights/twin.csv": flights("CRS_DEP_TIME,TAIL_NUM", (7, "1500,N7")),
    "orders/monday.jsonl": orders(("a1", "new"), ("b2", "new"), ("c3", "new")),
    "orders/opened.jsonl": orders(("d4", "new"), ("e5", "new")),
    "orders/closed.jsonl": orders(("d4", "gone"), ("e5", "gone")),
    "orders/reopened.jsonl": orders(("e5", "back")),
    "orders/tuesday.jsonl": orders(("b2", "new"), ("A1", "paid")) + orders(("c3", "new"), sku="z"),
    "orders/wrong.jsonl": orders(("a1", "lost")),
    "stock/2024-06-01.csv": "sku,price\ncup,4\npot,21\n",
    "stock/2024-06-03.csv": "sku,price\npot,18\ncup,4\n",
    "stock/2024-06-02.csv": "sku,price\njug,9\ncup,4\npot,21\n",
    "sales/first.csv": "month,shop,sum\n1,a,10\n1,b,20\n2,a,30\n2,b,40\n",
    "sales/restated.csv": "month,shop,sum\n2,b,40\n2,a,31\n",
    "plans/two.csv": "shop,q1,q2\na,1,2\n",
    "plans/three.csv": "shop,q1,q2,q3\na,1,9,3\n",
    "visits/log.csv": "page,ms\nhome,1\nhome,1\nshop,2\n",
    "visits/longer.csv": "page,ms\nhome,1\nhome,1\nshop,2\ncart,3\n",
    "visits/book.xlsx": workbook(
        North=[["page", "ms"], ["n", 1], ["shop", 2]], South=[["page", "ms"], ["s", 5]]
    ),
}
SOURCES = {
    "orders": ("monday.jsonl", "--key id --clean id='lower(id)' --deleted-when state=\"'gone'\""),
    "stock": ("2024-06-01.csv", "--key sku --mode snapshot"),
    "visits": ("log.csv", "--overlap skip"),
    "plans": ("two.csv", "--unpivot quarter=^q --overlap skip"),
    "sales": ("first.csv", "--mode replace --per month --key shop"),
}
MODELS = {
    "fct_late": "select flight_number, load_id, line_number from {{ ref('fct_flights') }}",
    "fct_staged": "select state, load_id, line_number from {{ ref('stg_orders__rows') }}",
    "fct_told": "select 1 as load_id",
    "fct_mistold": "select 1 as load_id",
    "order_count": "select count(*) as orders from {{ ref('stg_orders__rows') }}",
    "names": "select * from {{ ref('stg_flights__carriers') }}",
}
KEY_OF_SOME_ROWS = """
models:
  - name: fct_late
    data_tests:
      - unique_and_not_null:
          arguments: {columns: [flight_number]}
          config: {where: flight_number < 7}
"""
MACROS = """
{% macro trace_fct_told() %}
    select traced_row, load_id, line_number, 'counts' as role, arr_delay as note
    from traced join {{ ref('stg_flights__on_time') }} using (load_id) where arr_delay > 100
{% endmacro %}
{% macro trace_fct_mistold() %} select traced_row, no_such_column from traced {% endmacro %}
"""


@pytest.fixture(scope="session")
def traced_home(made_once):
    """Flights, a source in each mode and an analyst's marts, in one build."""

    def make(home):
        home.own_project("flights")
        for name, content in FILES.items():
            home.drop(name, content)
        for name, (sample, options) in SOURCES.items():
            home.filemart("add", name, f"landing/{name}/{sample}", *shlex.split(options))
        home.write({f"models/marts/{name}.sql": sql for name, sql in MODELS.items()})
        home.write({"macros/own.sql": MACROS, "models/marts/fct_late.yml": KEY_OF_SOME_ROWS})
        home.filemart("load", status=3)
        home.filemart("withdraw", "wrong.csv")
        home.filemart("withdraw", "wrong.jsonl")
        home.filemart("run", status=None)

    return made_once("traced", make)


@pytest.fixture(scope="session")
def trace(traced_home):
    with tracer_of(traced_home) as tracer:
        yield tracer
