"""Do once the work that dbt repeats in every process, and whose result is always the same."""

import gc
import hashlib
import marshal
import os
import shutil
import sys
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
TEMPLATES = ROOT / ".pytest_cache" / "templates"

# dbt compiles the classes of each kind of node when it first meets one, so this has every kind.
PROJECT = {
    "dbt_project.yml": """{name: warm, profile: warm, on-run-start: select 1,
        flags: {send_anonymous_usage_stats: false}}""",
    "profiles.yml": "warm: {target: warm, outputs: {warm: {type: duckdb}}}",
    "seeds/given.csv": "n\n1\n",
    "seeds/given.yml": "seeds: [{name: given, config: {column_types: {n: integer}}}]",
    "models/made.sql": "select n from {{ ref('given') }}",
    "models/given.yml": """sources:
      - name: outside
        config: {freshness: {warn_after: {count: 1, period: day}}, loaded_at_field: n}
        tables: [{name: rows, columns: [{name: n}]}]""",
    "models/made.yml": """models:
      - name: made
        config: {materialized: table, contract: {enforced: true}}
        columns: [{name: n, data_type: integer, data_tests: [unique]}]""",
    "models/unit.yml": """unit_tests:
      - name: same
        model: made
        overrides: {vars: {n: 1}}
        given: [{input: ref('given'), rows: []}]
        expect: {rows: []}""",
    "models/board.yml": """exposures:
      - {name: board, type: dashboard, owner: {name: us}, depends_on: [ref('made')]}""",
    "snapshots/seen.sql": """{% snapshot seen %}
        {{ config(unique_key='n', strategy='check', check_cols=['n']) }} select 1 as n
        {% endsnapshot %}""",
    "tests/passes.sql": "select n from {{ ref('made') }} where n < 0",
}


def warm_up():
    """Build a small project, which fills dbt's caches for the forks of this process."""
    from dbt.adapters.duckdb import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    skip_repeated_work()
    threads = psutil.Process().num_threads()
    with tempfile.TemporaryDirectory() as folder:
        for name, text in PROJECT.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text)
        options = ["--project-dir", folder, "--profiles-dir", folder]
        options += ["--log-level", "none", "--log-level-file", "none", "--no-static-parser"]
        # Running a unit test would start the threads of dbt's static parser.
        built = dbtRunner().invoke(["build", *options, "--exclude-resource-type", "unit_test"])
        assert built.success, built.exception or built.result
        shutil.copytree(ROOT / "macros", Path(folder, "macros"))
        dbtRunner().invoke(["parse", *options])
    DuckDBConnectionManager.close_all_connections()
    gc.collect()
    assert psutil.Process().num_threads() <= threads, "A fork would wait for a missing thread."


def heed_excluded_unit_tests():
    """filemart ignores DBT_EXCLUDE_RESOURCE_TYPES. Homes of tests set it, to save time."""
    if os.environ.get("DBT_EXCLUDE_RESOURCE_TYPES") == "unit_test":
        import_module("filemart.build.flags").ALLOWED.add("exclude_resource_types")


@cache
def skip_repeated_work():
    """Have dbt keep the Jinja that it parses, and every process share what Jinja compiles."""
    import jinja2
    from dbt_common.behavior_flags import BehaviorFlagRendered
    from dbt_common.clients.jinja import MacroFuzzEnvironment
    from dbt_common.tests import enable_test_caching

    enable_test_caching()
    # To name an adapter in a warning, dbt reads the source of the whole stack for each flag.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "the adapter")
    TEMPLATES.mkdir(parents=True, exist_ok=True)
    versions = hashlib.sha256((ROOT / "constraints.txt").read_bytes()).hexdigest()

    def compile_once(environment, source, *arguments, **options):
        if arguments or options or not isinstance(source, str):
            return jinja2.Environment.compile(environment, source, *arguments, **options)
        kind = type(environment).__name__, environment.undefined.__qualname__
        key = repr((sys.version, versions, kind, source)).encode()
        path = TEMPLATES / hashlib.sha256(key).hexdigest()
        if path.exists():
            return marshal.loads(path.read_bytes())
        code = jinja2.Environment.compile(environment, source)
        with tempfile.NamedTemporaryFile(dir=TEMPLATES, delete=False) as draft:
            draft.write(marshal.dumps(code))
        os.replace(draft.name, path)
        return code

    MacroFuzzEnvironment.compile = compile_once
