"""A home that has spread one customer as widely as it can, for an erasure on any engine."""

import json

from harness import zipped

VALUES = ["Ashby", "ann@ashby", "Maidenhair", "SECRET-SKU", "77001234"]
WHERE = "email = 'ann@ashby.org'"
ANN, BO = "77001234,Ann Ashby,ann@ashby.org,", "2,Bo Birch,bo@birch.org,"
PEOPLE = "id,name,email,points\n"

SNAPSHOT = """{{% snapshot {name} %}}
{{{{ config(unique_key='id', strategy='check', check_cols=['name']) }}}}
select {columns} from {{{{ ref('fct_people') }}}}
{{% endsnapshot %}}"""


def order(number, email, *skus):
    return json.dumps({"n": number, "email": email, "items": [{"sku": e} for e in skus]}) + "\n"


def spread(home, *target, snapshots=("id, name, load_id, line_number",)):
    """In `people`, a snapshot source, and `orders`, which merges records with lists."""
    first = home.drop("people/2024-06-01.csv", f"{PEOPLE}77001234,Ann Maidenhair,old,1\n{BO}2\n")
    home.filemart("add", "people", first, "--mode", "snapshot", "--key", "id")
    orders = order(1, "ann@ashby.org", "SECRET-SKU") + order(2, "bo@birch.org", "tea")
    first = home.drop("orders/a.zip", zipped({"a.jsonl": orders, "b.jsonl": order(3, "c", "jam")}))
    home.filemart("add", "orders", first, "--key", "n")
    for number, columns in enumerate(snapshots):
        text = SNAPSHOT.format(name=f"snap_{number}", columns=columns)
        home.write({f"snapshots/snap_{number}.sql": text})
    home.filemart("run", *target)
    home.drop("people/2024-06-02.csv", f"{PEOPLE}{ANN}3\n{BO}4\n")
    # This one is quarantined.
    home.drop("people/2024-06-03.csv", f"{PEOPLE}{BO}5\n5,Di,d,5\n6,Ed,e,Ann Ashby\n")
    home.drop("orders/c.jsonl", order(4, "d", "bun") + order(None, "ann@ashby.org", "SECRET-SKU"))
    home.filemart("run", *target, status=3)


def assert_the_others_count(home):
    assert home.rows("select name, points from fct_people") == [("Bo Birch", 4)]
    assert home.rows("select points from fct_people_history order by 1") == [(2,), (4,)]
    assert home.rows("select n, sku from fct_orders__items order by 1") == [
        (2, "tea"),
        (3, "jam"),
        (4, "bun"),
    ]
