"""After any history, the marts equal a full refresh and every row read is loaded or rejected.
The marts of an earlier run can be built again, and a diff leads from each run to the next.

Each other module here writes one area's random files. FILEMART_TEST_HISTORIES sets how many
histories are played.
"""

import contextlib
import io
import os
import random
import runpy
import shutil
import sys
from pathlib import Path

import looking_back
import pytest
from harness import Home

from filemart.cli import main

AREAS = [
    runpy.run_path(str(path)) | {"name": path.stem.replace("alerts", "devices")}
    for path in sorted(Path(__file__).parent.glob("*.py"))
    if not path.name.startswith("test_")
]
HISTORIES = int(os.environ.get("FILEMART_TEST_HISTORIES", "3"))

# What an analyst changes under an incremental model, besides its SQL and its seeds.
EDITABLE = {
    "vars.yml": "vars: {factor: NUMBER}",
    "macros/bonus.sql": "{% macro bonus() %}NUMBER{% endmacro %}",
    "rates.csv": "rate\nNUMBER\n",
}
BY_LOAD = """
{{ config(materialized='by_group', meta={'group': 'load_id'}) }}
select load_id, rows_loaded * FACTOR as weight
from {{ ref('stg_lake__loads') }} where status = 'loaded'"""
ANALYSTS_MODELS = {
    "models/by_var.sql": BY_LOAD.replace("FACTOR", "{{ var('factor') }}"),
    "models/by_macro.sql": BY_LOAD.replace("FACTOR", "{{ bonus() }}"),
    "models/by_rate.sql": BY_LOAD.replace("FACTOR", "(from {{ source('finance', 'rates') }})"),
    "models/finance.yml": "sources: [{name: finance, tables: "
    "[{name: rates, config: {meta: {external_location: rates.csv}}}]}]",
}


# The ways in which an analyst edits a shipped staging model, whose own SQL is then `shipped`.
STAGING_EDITS = {
    "clean a key": "select * replace ({CLEANED} as {KEY}) from shipped",
    "filter": "from shipped where hash({KEY}, load_id) % 4 > 0",
    "join another source": """select shipped.*
        from shipped, (select count(*) as n from {{{{ live_rows({other}) }}}})
        where (load_id + n) % 3 > 0""",
    "window": "from shipped qualify dense_rank() over (order by load_id desc) % 3 > 0",
}
# The edits wait for the area's next file, so that one full refresh can both check the runs before
# them and be the first build with them.
FROM_NEXT_FILE = """with original as ({sql}), due as (select max(load_id) > {load} from original)
    from original where not (from due) union all from ({edited}) where (from due)"""
# An analyst's marts on that model: one that is updated in place, and a view that passes it on.
BY_KEY = """{{{{ config(materialized='by_group', meta={{'group': '{KEY}'}}) }}}}
    select {KEY}, count(*) as n, max(load_id) as newest
    from {{{{ ref('{STAGING}') }}}} group by {KEY}"""
PASSED_ON = "{{{{ config(materialized='view') }}}} select {KEY}, n from {{{{ ref('by_{KEY}') }}}}"


class QuickHome(Home):
    """Runs commands in this process, since starting dbt anew would take half of the time."""

    def filemart(self, *arguments, status=(0, 3)):
        output = io.StringIO()
        with (
            looking_back.inside(self),
            pytest.MonkeyPatch.context() as patch,
            contextlib.redirect_stdout(output),
            contextlib.redirect_stderr(output),
        ):
            patch.setattr(sys, "argv", ["filemart", *map(str, arguments)])
            with pytest.raises(SystemExit) as stop:
                main()
        assert stop.value.code in status, output.getvalue()


def edit(home, name, rng):
    (home.path / name).write_text(EDITABLE[name].replace("NUMBER", str(rng.randrange(1, 999))))


def edit_staging(home, rng, area, other):
    """Cleaning the key is always among the edits, since no other moves a row to another group."""
    [path] = home.path.glob(f"models/staging/*/{area['STAGING']}.sql")
    edited, (first, *others) = "from original", STAGING_EDITS.values()
    for sql in (first, *rng.sample(others, rng.randint(1, 2))):
        edited = f"with shipped as ({edited}) {sql.format(**area, other=other['RAW'])}"
    last_load = max(load.load_id for load in home.ledger().loads())
    path.write_text(FROM_NEXT_FILE.format(sql=path.read_text(), edited=edited, load=last_load))


def play_step(home, rng, areas, dropped):
    area = rng.choice(areas)
    standing = home.ledger().loads(status=["loaded", "quarantined"])
    step = rng.choice(
        ["new"] * 5 + ["again", "renamed", "withdraw", "withdraw", "reload", "seed", "edit"]
    )
    if step == "again" and dropped:
        home.drop(*rng.choice(dropped))
    elif step == "renamed" and dropped:
        name, content = rng.choice(dropped)
        home.drop(Path(name).with_name(f"copy of {Path(name).name}"), content)
    elif step == "withdraw" and standing:
        home.filemart("withdraw", rng.choice(standing).load_id)
    elif step == "reload" and standing:
        home.filemart("reload", *rng.choice([[], [rng.choice(standing).load_id]]))
    elif step == "seed" and "edit_seed" in area:
        area["edit_seed"](rng, home.path)
    elif step == "edit":
        edit(home, rng.choice(list(EDITABLE)), rng)
    else:
        dropped.append(area["random_file"](rng))
        path = home.drop(*dropped[-1])
        if rng.random() < 0.2:
            os.utime(path, (0, 0))  # late: older than all that came before it
    if rng.random() < 0.7:
        home.filemart("load")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(HISTORIES))
def test_incremental_equals_rebuilt_and_no_row_vanishes(seed, tmp_path):
    # Two at a time, so that their files collide often. The first histories build each area once,
    # and later ones try other pairs.
    rng, dropped = random.Random(seed), []
    lap, first = divmod(2 * seed, len(AREAS))
    areas = [AREAS[first], AREAS[(first + 1 + lap % (len(AREAS) - 1)) % len(AREAS)]]
    home = QuickHome(tmp_path / "home").own_project(",".join({area["name"] for area in areas}))
    home.write(ANALYSTS_MODELS)
    for area in areas:
        home.write({f"models/by_{area['KEY']}.sql": BY_KEY.format(**area)})
        home.write({f"models/of_{area['KEY']}.sql": PASSED_ON.format(**area)})
    for name in EDITABLE:
        edit(home, name, rng)

    def play(steps):
        for _ in range(steps):
            play_step(home, rng, areas, dropped)

    def run(*options):
        home.filemart("run", *options)
        return looking_back.Published.now(home)

    play(10)
    first = run()
    play(8)
    unedited = run()
    looking_back.assert_leads_to(looking_back.diff(home), first.marts, unedited.marts)

    edit_staging(home, rng, *areas)
    edit_staging(home, rng, *reversed(areas))
    looking_back.assert_same(run("--full-refresh").marts, unedited.marts)
    edit(home, list(EDITABLE)[seed % len(EDITABLE)], rng)
    for area in areas * 2:  # only files, since a reload or a seed's edit rebuilds tables anyway
        home.drop(*area["random_file"](rng))
    edited = run()
    looking_back.assert_leads_to(looking_back.diff(home), unedited.marts, edited.marts)

    assert home.value("select sum(rows_loaded) from fct_file_loads") > 0
    assert not home.rows("""
        from fct_file_loads as loads
        where status = 'loaded' and rows_read <> rows_loaded
            + (select count(*) from fct_rejected_rows where load_id = loads.load_id)""")
    for load in home.ledger().loads():
        places = ("archive", "quarantine")
        assert any((home.path / place / load.original_path).exists() for place in places)

    # The past is built from nothing, so this is the full refresh of the edited project too.
    play(4)
    home.filemart("load")
    looking_back.forget_published_files(home)
    edited.restore_project()
    looking_back.assert_same(looking_back.as_of(home, edited.position), edited.marts)
    shutil.rmtree(home.path)
